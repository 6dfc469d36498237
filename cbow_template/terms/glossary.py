"""A run's terms and their other names, for queries."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..corpus.store import Store
from ..corpus.wildcards import SearchIndex
from ..errors import CbowError
from ..languages import Language
from ..languages.query import tokenise
from ..storage.folders import Folder
from ..storage.ragged import Ragged
from ..text.tokens import Token
from .judged import judged_file
from .keys import has_capitals, key_of, keys_of
from .kinds import CONFIDENT, MIN_SCORE, Link
from .scorer import weights_file
from .verifying import verified_scores

if TYPE_CHECKING:
    from ..pretrained.entailment import Verifier

_VERSION = 6
_MAX_TOKENS = 10  # of a term inside a query
_IN_PHRASE = 0.85  # how often a synonym of a part makes a synonym of the whole, if the corpus has the result


@dataclass(frozen=True)
class Synonym:
    text: str
    score: float
    kind: str  # spelling, acronym (or its long form), alias or synonym
    count: int
    example: str  # the sentence that says so, or else one that uses the answer
    ambiguous: bool  # one of the two also stands for something else


class Mention(NamedTuple):
    """A known term among the tokens of a text."""

    start: int  # its first token
    end: int  # the token after its last
    synonyms: list[Synonym]  # never empty; the best comes first


@dataclass(frozen=True)
class Entry:
    text: str
    plural: str  # if the corpus has one
    count: int  # 0 for a term that only the thesaurus knows
    synonyms: list[Synonym]


def glossary_version(language: Language) -> int:
    """Scores are part of the index, so it is built again for new weights."""
    return zlib.crc32(weights_file(language).read_bytes() + judged_file(language).read_bytes(), _VERSION)


class Glossary:
    def __init__(self, store: Store, index: SearchIndex, folder: Folder) -> None:
        self._store, self._index, self.language = store, index, store.language
        self._folder, self._texts, self._counts = folder, folder.strings("texts"), folder.array("counts")
        self._answers = Ragged(folder, "answers", "term", "score", "link", "position", "is_ambiguous")
        self._synonyms = lru_cache(1 << 14)(self._read)

    @cached_property
    def _terms(self) -> dict[str, int]:
        """By key. That of an acronym which is also a word is in capitals."""
        keys = self._folder.strings("keys").tolist()
        plurals = zip(
            self._folder.strings("plural_keys").tolist(), self._folder.array("plural_terms").tolist(), strict=True
        )
        return dict(plurals) | dict(zip(keys, range(len(keys)), strict=True))

    def synonyms(self, text: str, count: int, verifier: "Verifier | None" = None) -> list[Synonym]:
        tokens = tokenise(text, self.language)
        found = self._of_term(text)
        while not found and len(tokens) > 1 and tokens[0].word in self.language.articles:
            tokens = tokens[1:]
            found = self._of_term(text[tokens[0].start :])
        if len(tokens) > 1:
            found += self._of_parts(text, tokens)
        if not found and key_of(text, self.language) not in self._terms:
            self._index.word_ids(self._store.query_words(text))  # names the words that the corpus lacks
        best: dict[tuple[str, ...], Synonym] = {}
        for answer in sorted(found, key=lambda answer: (-answer.score, -answer.count)):
            if (key := key_of(answer.text, self.language)) != key_of(text, self.language):
                best.setdefault(tuple(word.removesuffix("s") for word in key.split()), answer)  # one of each number
        return [found for found in self._checked(text, list(best.values()), verifier) if found.score >= MIN_SCORE][
            :count
        ]

    def find(self, text: str, tokens: Sequence[Token], threshold: float = CONFIDENT) -> list[Mention]:
        """The longest terms, from the left, that have synonyms which are confident and not ambiguous."""
        starts = [tokens[0].start, *(token.end for token in tokens)] if tokens else []
        keys = keys_of([text[a:b].replace("\n", " ") for a, b in zip(starts, starts[1:], strict=False)], self.language)
        mentions, start = [], 0
        while start < len(tokens):
            end = start + 1
            for length in range(min(_MAX_TOKENS, len(tokens) - start), 0, -1):
                key = "".join(keys[start : start + length]).strip()
                if (
                    length == 1
                    and key.upper() in self._terms
                    and has_capitals(text[tokens[start].start : tokens[start].end])
                ):
                    key = key.upper()
                if (term := self._terms.get(key)) is not None:
                    end = start + length
                    if sure := [s for s in self._synonyms(term) if s.score >= threshold and not s.ambiguous]:
                        mentions.append(Mention(start, end, sure))
                    break
            start = end
        return mentions

    def entries(self, threshold: float, verifier: "Verifier | None" = None) -> Iterator[Entry]:
        """Each term that has synonyms so sure, from the most frequent down."""
        offsets, scores = self._answers.offsets.tolist(), self._answers.columns[1].tolist()
        plurals = self._folder.strings("plurals")
        for term, (start, end) in enumerate(zip(offsets, offsets[1:], strict=False)):
            if start < end and scores[start] >= threshold:
                found = self._checked(self._texts[term], self._read(term, threshold), verifier)
                if sure := [answer for answer in found if answer.score >= threshold]:
                    yield Entry(self._texts[term], plurals[term], int(self._counts[term]), sure)

    def _checked(self, term: str, answers: list[Synonym], verifier: "Verifier | None") -> list[Synonym]:
        """Only plain synonyms are checked: a model knows neither a collection's acronyms nor its aliases."""
        doubted = [answer for answer in answers if answer.kind == "synonym"]
        if not verifier or not doubted:
            return answers
        pairs = [(term, answer.text) for answer in doubted]
        scores = verified_scores(verifier, pairs, np.array([answer.score for answer in doubted]))
        checked = [
            replace(answer, score=round(score, 4)) for answer, score in zip(doubted, scores.tolist(), strict=True)
        ]
        return sorted([*checked, *(a for a in answers if a.kind != "synonym")], key=lambda answer: -answer.score)

    def _read(self, term: int, threshold: float = 0.0) -> list[Synonym]:
        rows = zip(*(column.tolist() for column in self._answers[term]), strict=True)
        return [
            Synonym(
                text=self._texts[other],
                score=round(score, 4),
                kind=Link(link).name.lower(),
                count=max(int(self._counts[other]), 1),
                example=self._store.sentence(position),
                ambiguous=is_ambiguous,
            )
            for other, score, link, position, is_ambiguous in rows
            if score >= threshold
        ]

    def _of_term(self, text: str) -> list[Synonym]:
        key = key_of(text, self.language)
        word, acronym = self._terms.get(key), self._terms.get(key.upper()) if key.islower() else None
        if word is None and " " in key:  # the plural of a name, such as "African Americans"
            word = self._terms.get(key.removesuffix("s"))
        found = [] if word is None else list(self._synonyms(word))
        if acronym is None:
            return found
        if has_capitals(text.strip()) or key in self.language.function_words:
            return list(self._synonyms(acronym))
        # Typed in small letters, it is the acronym as far as the corpus mostly writes it so.
        uses = self._store.word_count[max(self._store.words.find(key), 0)]
        share = min(2 * self._counts[acronym] / max(uses, 1), 1)
        return found + [
            replace(s, score=round(float(s.score * share), 4)) for s in self._synonyms(acronym) if share > 0.2
        ]

    def _of_parts(self, text: str, tokens: list[Token]) -> Iterator[Synonym]:
        """Phrases of the corpus that differ from this one in a synonym: "movie director" for "film director"."""
        parts = {(m.start, m.end): m for skip in (0, 1) for m in self._inner_mentions(text, tokens, skip)}
        for start, end, synonyms in parts.values():
            replaced = key_of(text[tokens[start].start : tokens[end - 1].end], self.language)
            for part in synonyms:
                if replaced in key_of(part.text, self.language):  # a church building is a church, but not the Church
                    continue
                phrase = text[tokens[0].start : tokens[start].start] + part.text + text[tokens[end - 1].end :]
                if len(places := self._places(phrase)):
                    score = round(part.score * (_IN_PHRASE if part.kind == "synonym" else 1), 4)
                    shown = self._store.text(places[0], places[0] + len(self._store.query_words(phrase)))
                    yield replace(
                        part, text=shown, score=score, count=len(places), example=self._store.sentence(places[0])
                    )
                    if part.kind == "spelling":
                        yield from (replace(s, score=round(s.score * score, 4)) for s in self._of_term(phrase))

    def _inner_mentions(self, text: str, tokens: list[Token], skip: int) -> Iterator[Mention]:
        """Without its first or its last token, a phrase cannot be found as a whole."""
        for start, end, synonyms in self.find(text, tokens[skip : len(tokens) - 1 + skip]):
            yield Mention(start + skip, end + skip, synonyms)

    def _places(self, phrase: str) -> Sequence[int]:
        try:
            words = self._store.query_words(phrase)
            ids = self._index.word_ids(words)
        except CbowError:
            return []
        return list(self._index.find([ids[word] for word in words]).tolist())
