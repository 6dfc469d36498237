"""Optional pretrained models. Nothing heavy is imported until one is named."""

from functools import cache
from typing import TYPE_CHECKING

from ..errors import CbowError

if TYPE_CHECKING:
    from .masked import MaskedLanguageModel
    from .sentences import SentenceEncoder

RECOMMENDED_SENTENCE_ENCODER = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
RECOMMENDED_MASKED_MODEL = {"en": "google-bert/bert-base-uncased", "zh": "google-bert/bert-base-chinese"}


def by_kind(name: str | None) -> tuple[str | None, str | None]:
    """The name as a sentence encoder and as a masked language model. It is at most one of them."""
    if name is None:
        return None, None
    from .loading import find_model

    return (name, None) if find_model(name).is_sentence_encoder else (None, name)


@cache
def sentence_encoder(name: str | None, language: str) -> "SentenceEncoder | None":
    if name is None:
        return None
    if not by_kind(name)[0]:
        example = RECOMMENDED_SENTENCE_ENCODER[language]
        raise CbowError(f"{name} is a masked language model. Templates need a sentence encoder, such as {example}.")
    from .sentences import SentenceEncoder

    return SentenceEncoder(name, language)


@cache
def masked_model(name: str | None, language: str) -> "MaskedLanguageModel | None":
    if name is None:
        return None
    if not by_kind(name)[1]:
        example = RECOMMENDED_MASKED_MODEL[language]
        raise CbowError(f"{name} is a sentence encoder. Words need a masked language model, such as {example}.")
    from .masked import MaskedLanguageModel

    return MaskedLanguageModel(name, language)
