"""Put a substitute into its sentence, and change nothing else but an "a" or "an" before it."""

from typing import NamedTuple

from ..lexicon.inflection import article, inflect
from .target import Target


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply(text: str, edits: list[Edit]) -> str:
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def cased_like(text: str, model: str) -> str:
    if len(model) > 1 and model.isupper():
        return text.upper()
    return text[:1].upper() + text[1:] if model[:1].isupper() else text


class Wording:
    """Writes new words as the sentence around them is written."""

    def __init__(self, sentence: str, language: str) -> None:
        self._sentence, self._language, self._convert = sentence, language, None
        if language == "zh":
            from ..text import chinese

            self._convert = chinese.traditional if chinese.is_traditional(sentence) else None

    def replace(self, start: int, end: int, text: str) -> Edit:
        return Edit(start, end, self._convert(text) if self._convert else cased_like(text, self._sentence[start:end]))

    def substitute(self, target: Target, lemma: str) -> list[Edit]:
        """The word's own edit comes first."""
        token, before = target.token, target.tokens[target.place - 1]
        edits = [self.replace(token.start, token.end, inflect(lemma, target.reading.kind, target.reading.form))]
        if self._language == "en" and target.place and before.word in ("a", "an"):
            typed, wanted = self._sentence[before.start : before.end], article(edits[0].text)
            is_shouted = typed.isupper() and edits[0].text.isupper()
            edits.append(Edit(before.start, before.end, wanted.upper() if is_shouted else cased_like(wanted, typed)))
        return edits
