"""Optional pretrained models. Nothing heavy is imported until one is named."""

from functools import cache
from typing import TYPE_CHECKING

from ..errors import CbowError
from ..languages import Language

if TYPE_CHECKING:
    from .masked import MaskedLanguageModel
    from .sentences import SentenceEncoder


def by_kind(name: str | None) -> tuple[str | None, str | None]:
    """The name as a sentence encoder and as a masked language model. It is at most one of them."""
    if name is None:
        return None, None
    from .loading import find_model

    return (name, None) if find_model(name).is_sentence_encoder else (None, name)


@cache
def sentence_encoder(name: str | None, language: Language) -> "SentenceEncoder | None":
    if name is None:
        return None
    if not by_kind(name)[0]:
        example = language.sentence_encoder
        raise CbowError(f"{name} is a masked language model. Templates need a sentence encoder, such as {example}.")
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
