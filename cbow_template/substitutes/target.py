"""The word to replace: where it stands in its sentence, and how it is read there."""

import json
import math
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import CbowError
from ..languages import Language
from ..languages.grammar import TAGS, Form, Reading
from ..languages.query import check_query, tokenise
from ..text.edits import Edit
from ..text.tokens import Kind, Token, normalise_with_offsets
from .evidence import Evidence

MAX_WORD_CHARACTERS = 500
MAX_CANDIDATES = 5000
_TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}
_PRIOR_WEIGHT, _FAVOURITES_WEIGHT = 1.6, 3.0


class WordQuery(NamedTuple):
    """A word is chosen by its text, with `occurrence` from 1 if it is there twice, or by character offsets."""

    sentence: str
    word: str | None = None
    start: int | None = None
    end: int | None = None
    occurrence: int | None = None
    candidates: Sequence[str] | None = None  # to score these, in place of generated ones

    @classmethod
    def from_json(cls, line: str) -> "WordQuery":
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise CbowError(f'A line needs one JSON object with "sentence", "start" and "end", not {line[:60]!r}.')
        kinds = {"sentence": str, "word": str, "start": int, "end": int, "occurrence": int, "candidates": list}
        for name, kind in kinds.items():
            if type(row.get(name)) is not kind and (name == "sentence" or row.get(name) is not None):
                raise CbowError(f'"{name}" must be { {str: "a string", int: "a whole number", list: "a list"}[kind] }.')
        return cls(**{name: row[name] for name in kinds if name in row})


class Target(NamedTuple):
    language: Language
    sentence: str
    tokens: list[Token]  # the target is one of them, however a tokeniser would have cut it
    place: int
    rows: list[int]  # of the tokens' vectors; -1 for a rare word
    reading: Reading  # its entry is 0 if the word is unknown

    @property
    def token(self) -> Token:
        return self.tokens[self.place]

    def edits(self, lemma: str) -> list[Edit]:
        """Put a substitute in. Its own edit comes first, and then any that must agree with it."""
        language, token = self.language, self.token
        text = language.inflect(lemma, self.reading.kind, self.reading.form)
        own = language.replace(self.sentence, token.start, token.end, text)
        if not self.place:
            return [own]
        return [own, *language.agreeing_edits(self.sentence, self.tokens[self.place - 1], own.text)]

    def row(self, offset: int) -> int:
        """Of a neighbour. The sentence's edge is 0, and past it is nothing."""
        place = self.place + offset
        return self.rows[place] if 0 <= place < len(self.rows) else 0 if place in (-1, len(self.rows)) else -1


def find_span(query: WordQuery, language: Language) -> tuple[int, int]:
    sentence = query.sentence
    check_query(sentence)
    if query.start is not None and query.end is not None:
        if not 0 <= query.start < query.end <= len(sentence):
            raise CbowError(f"start={query.start} and end={query.end} must lie within the {len(sentence)} characters.")
        return query.start, query.end
    if not query.word:
        raise CbowError("Name the word to replace, or give both its start and its end.")
    wanted, tokens = [token.word for token in tokenise(query.word, language)], tokenise(sentence, language)
    words = [token.word for token in tokens]
    spans = [
        (tokens[i].start, tokens[i + len(wanted) - 1].end)
        for i in range(len(words))
        if words[i : i + len(wanted)] == wanted
    ]
    if not language.space and not spans:  # the segmenter may have cut the sentence elsewhere
        clean, offsets = normalise_with_offsets(sentence)
        clean, word = language.fold(clean), "".join(wanted)
        spans = [
            (offsets[i], offsets[i + len(word)]) for i in range(len(offsets) - len(word)) if clean.startswith(word, i)
        ]
    if not spans:
        raise CbowError(f"The sentence does not hold the word {query.word!r}.")
    occurrence = 1 if query.occurrence is None else query.occurrence
    if not 1 <= occurrence <= len(spans):
        raise CbowError(f"Occurrence {occurrence} was asked for, and the sentence has {len(spans)} of {query.word!r}.")
    return spans[occurrence - 1]


def as_word(text: str, language: Language) -> Token:
    """A word or a phrase as one token, as the lexicon would spell it."""
    if len(text) > MAX_WORD_CHARACTERS:
        raise CbowError(f"{text[:30]!r}... is over the limit of {MAX_WORD_CHARACTERS} characters for a word.")
    tokens = tokenise(text, language)
    word = "".join(
        language.space * (a.end < b.start) + b.word for a, b in zip([tokens[0], *tokens], tokens, strict=False)
    )
    return Token(word, max(token.kind for token in tokens), tokens[0].start, tokens[-1].end)


def find_target(sentence: str, start: int, end: int, evidence: Evidence, favourites: dict[str, float]) -> Target:
    """`favourites` are words that a pretrained model would put there, whose parts of speech are a clue."""
    lexicon = evidence.lexicon
    own = as_word(sentence[start:end], lexicon.language)
    if own.kind == Kind.MARK:
        raise CbowError(f"{sentence[start:end]!r} is not a word.")
    # A mark in the word's place makes the tokeniser cut exactly there.
    around = tokenise(f"{sentence[:start]}{' ' * (end - start - 1)}*{sentence[end:]}", lexicon.language)
    before, after = [token for token in around if token.end <= start], [token for token in around if token.start >= end]
    tokens = [*before, own._replace(start=start + own.start, end=start + own.end), *after]
    rows = [lexicon.word_ids.get(token.word, -1) for token in tokens]
    target = Target(lexicon.language, sentence, tokens, len(before), rows, Reading(0, own.kind, Form.BASE, 1))
    readings = lexicon.readings(own.word) or lexicon.language.guess_readings(own.word)
    return target._replace(reading=_likeliest(readings, target, evidence, favourites)) if readings else target


def _likeliest(readings: list[Reading], target: Target, evidence: Evidence, favourites: dict[str, float]) -> Reading:
    """Naive Bayes over the two neighbours."""
    if len(readings) == 1:
        return readings[0]
    sides = [(evidence.statistics.following, target.row(-1)), (evidence.statistics.preceding, target.row(1))]
    odds = [side.tags[row].tolist() for side, row in sides if row >= 0]
    if favourites:
        votes = [0.1] * len(TAGS)
        for word, log_probability in favourites.items():
            for reading in evidence.lexicon.readings(word) if word != target.token.word else ():
                if (tag := _TAG_NUMBERS.get((reading.kind, reading.form))) is not None:
                    votes[tag] += reading.probability**2 * math.exp((log_probability - max(favourites.values())) / 4)
        odds.append([_FAVOURITES_WEIGHT * math.log(vote) for vote in votes])

    def likelihood(reading: Reading) -> float:
        tag = _TAG_NUMBERS[reading.kind, reading.form]
        return _PRIOR_WEIGHT * math.log(reading.probability + 1e-9) + sum(side[tag] for side in odds)

    best = max(readings, key=likelihood)
    forms = {reading.form for reading in readings if reading.entry == best.entry}
    words = [token.word for token in target.tokens]
    before, after = words[: target.place], words[target.place + 1 :]
    return best._replace(form=target.language.form_in_context(best.form, forms, before, after))
