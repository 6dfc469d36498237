"""Optional pretrained models. Nothing heavy is imported until one is named."""

from functools import cache
from typing import TYPE_CHECKING

from ..errors import CbowError
from ..languages import Language

if TYPE_CHECKING:
    from .entailment import Verifier
    from .masked import MaskedLanguageModel
    from .sentences import SentenceEncoder


def by_kind(name: str | None) -> tuple[str | None, str | None]:
    """The name as a sentence encoder and as a masked language model. It is at most one of them."""
    if name is None:
        return None, None
    from .loading import ModelKind, find_model

    kind = find_model(name).kind
    if kind not in (ModelKind.SENTENCE_ENCODER, ModelKind.MASKED):
        raise CbowError(f"{name} is {kind.value}, which is neither a sentence encoder nor a masked language model.")
    return (name, None) if kind == ModelKind.SENTENCE_ENCODER else (None, name)


@cache
def sentence_encoder(name: str | None, language: Language) -> "SentenceEncoder | None":
    if name is None:
        return None
    if not by_kind(name)[0]:
        example = language.sentence_encoder
        raise CbowError(f"{name} is a masked language model. This needs a sentence encoder, such as {example}.")
    from .sentences import SentenceEncoder

    return SentenceEncoder(name, language)


@cache
def masked_model(name: str | None, language: Language) -> "MaskedLanguageModel | None":
    if name is None:
        return None
    if not by_kind(name)[1]:
        example = language.masked_model
        raise CbowError(f"{name} is a sentence encoder. Words need a masked language model, such as {example}.")
    from .masked import MaskedLanguageModel

    return MaskedLanguageModel(name, language)


@cache
def verifier(name: str | None, language: Language) -> "Verifier | None":
    if name is None:
        return None
    from .entailment import Verifier
    from .loading import ModelKind, find_model

    if (kind := find_model(name).kind) != ModelKind.CLASSIFIER:
        raise CbowError(f"{name} is {kind.value}. A verifier must be an entailment model, trained on MNLI or XNLI.")
    return Verifier(name, language)
