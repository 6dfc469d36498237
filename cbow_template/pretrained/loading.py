"""Find a model, on Hugging Face or in a folder, and tell which kind it is."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch

from ..errors import CbowError, missing_extra
from ..languages import Language

try:
    import transformers
    from transformers.utils import cached_file
except ImportError as error:
    raise missing_extra("Support for pretrained encoders", "encoder") from error

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Found(NamedTuple):
    name: str
    is_sentence_encoder: bool
    stamp: str  # changes when the model does


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except CbowError:
        raise
    except Exception as error:  # the libraries pass on whatever their HTTP and file layers raise
        reason = str(error).strip().partition("\n")[0][:300]
        raise CbowError(f"Cannot load the encoder {name}. Give a Hugging Face name or a folder. {reason}") from error


@cache
def find_model(name: str) -> Found:
    folder = Path(name).expanduser()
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
    with suppress(OSError):
        if cached_file(name, "modules.json"):
            return Found(name, True, stamp)
    architectures = config.architectures or []
    if not any(kind.endswith(("ForMaskedLM", "ForPreTraining")) for kind in architectures):
        found = ", ".join(architectures) or config.model_type
        raise CbowError(f"{name} is a {found}, which is neither a sentence encoder nor a masked language model.")
    return Found(name, False, stamp)


def check_language(tokenizer: Any, name: str, language: Language) -> None:
    text = language.plain_text
    pieces = tokenizer.encode(text, add_special_tokens=False)
    if tokenizer.unk_token_id in pieces or len(pieces) > len(text.split() if language.space else text) + 1:
        raise CbowError(f"The vocabulary of {name} does not suit this run, which has corpus.language={language.code}.")


def placement() -> tuple[str, torch.dtype]:
    """Half-width floats, wherever the hardware multiplies them."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return "cpu", torch.bfloat16 if capabilities.get("avx512_bf16") else torch.float32
