"""Find a model, on Hugging Face or in a folder, and tell which kind it is."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

import torch

from ..config.paths import user_path
from ..errors import CbowError, missing_extra
from ..languages import Language

try:
    import transformers
    from transformers.utils import cached_file
except ImportError as error:
    raise missing_extra("Support for pretrained encoders", "encoder") from error

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

_LEAST_SHARE = 0.05  # of a vocabulary, in the run's script: Chinese has 0.03 of DeBERTa's and 0.07 of XLM-R's


class ModelKind(Enum):
    SENTENCE_ENCODER = "a sentence encoder"
    MASKED = "a masked language model"
    CLASSIFIER = "a classifier"
    OTHER = "another kind of model"


class Found(NamedTuple):
    name: str
    kind: ModelKind
    stamp: str  # changes when the model does


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except CbowError:
        raise
    except Exception as error:  # the libraries pass on whatever their HTTP and file layers raise
        reason = str(error).strip().partition("\n")[0][:300]
        raise CbowError(f"Cannot load the model {name}. Give a Hugging Face name or a folder. {reason}") from error


@cache
def find_model(name: str) -> Found:
    folder = user_path(name)
    if folder.is_dir():
        name = str(folder)
    elif "/" not in name and name.startswith(("all-", "paraphrase-", "multi-qa-")):
        name = f"sentence-transformers/{name}"  # as that library reads a bare name
    with loading(name):
        config = transformers.AutoConfig.from_pretrained(name)
        files = sorted(folder.iterdir()) if folder.is_dir() else []
        stamp = repr(
            [cached_file(name, "config.json"), *((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in files)]
        )
    architectures = config.architectures or []
    # A cross-encoder may be saved with the files of a sentence encoder.
    if any(kind.endswith("ForSequenceClassification") for kind in architectures):
        return Found(name, ModelKind.CLASSIFIER, stamp)
    with suppress(OSError):
        if cached_file(name, "modules.json"):
            return Found(name, ModelKind.SENTENCE_ENCODER, stamp)
    is_masked = any(kind.endswith(("ForMaskedLM", "ForPreTraining")) for kind in architectures)
    return Found(name, ModelKind.MASKED if is_masked else ModelKind.OTHER, stamp)


def check_language(tokenizer: Any, name: str, language: Language) -> None:
    text = language.plain_text
    pieces = tokenizer.encode(text, add_special_tokens=False)
    is_shredded = len(pieces) > len(text.split() if language.space else text) + 1
    # An English model may know a few thousand Chinese characters, and nothing of what they mean.
    sample = tokenizer.convert_ids_to_tokens(list(range(0, len(tokenizer), 1 + len(tokenizer) // 4000)))
    share = sum(language.likeness(piece or "") > 0.5 for piece in sample) / len(sample)
    if tokenizer.unk_token_id in pieces or is_shredded or share < _LEAST_SHARE:
        raise CbowError(f"The vocabulary of {name} does not suit this run, which has corpus.language={language.code}.")


def placement() -> tuple[str, torch.dtype]:
    """Half-width floats, wherever the hardware multiplies them."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return "cpu", torch.bfloat16 if capabilities.get("avx512_bf16") else torch.float32
