"""Each language's table of close words: which can stand for which, and in what grammatical frame.

A line of `close_words.txt` reads `word/frames (cues): sure | usual | loose`, under a heading for its part of speech.
A sure word keeps the meaning in nearly every use of the first, a usual one in most, and a loose one in some. Frames and
cues are optional, and limit the line to those `Frame`s and to sentences with one of those lemmas nearby. A cue with a
minus must be absent, `cue_` must come just before the word and `_cue` just after it, START_ is the sentence's start,
and NAME is a name as the object. In a word, an underscore stands for a space.
"""

from collections.abc import Iterator, Set
from enum import IntEnum, StrEnum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from ..text.tokens import Kind

_HEADINGS = {
    "[noun]": Kind.WORD,
    "[verb]": Kind.VERB,
    "[adjective]": Kind.ADJECTIVE,
    "[adverb]": Kind.ADVERB,
    "[other]": Kind.FUNCTION,
}


class Frame(StrEnum):
    """What follows a verb. A passive has its object before it."""

    ANY = ""
    OBJECT = "o"
    INTRANSITIVE = "i"
    INFINITIVE = "t"
    GERUND = "g"
    CLAUSE = "c"
    OBJECT_AND_INFINITIVE = "v"
    TWO_OBJECTS = "d"
    OTHER = "?"  # such as the adjective of "go bankrupt"


class Closeness(IntEnum):
    UNLISTED = 0
    ELSEWHERE = 1  # listed, but for another frame or other cues
    LOOSE = 2
    USUAL = 3
    CUED = 4  # sure beside a word that is there
    SURE = 5


class Listing(NamedTuple):
    closeness: Closeness
    rank: int  # in its line


UNLISTED = Listing(Closeness.UNLISTED, 0)


class _Line(NamedTuple):
    frames: str
    cues: set[str]
    vetoes: set[str]
    words: dict[str, Listing]


class CloseWords:
    """A line is parsed when its word is first looked up, so that a query starts quickly."""

    def __init__(self, path: Path) -> None:
        self._texts: dict[tuple[str, Kind], list[str]] = {}
        kind = Kind.WORD
        for line in path.read_text("utf-8").splitlines():
            if line in _HEADINGS:
                kind = _HEADINGS[line]
            elif not line.startswith("#"):
                lemma = line.partition(":")[0].partition(" ")[0].partition("/")[0]
                self._texts.setdefault((lemma.replace("_", " "), kind), []).append(line)
        self._lines = lru_cache(1 << 14)(lambda key: list(map(_parse, self._texts.get(key, ()))))

    def __contains__(self, key: tuple[str, Kind]) -> bool:
        return key in self._texts

    def __iter__(self) -> Iterator[tuple[str, Kind]]:
        return iter(self._texts)

    def of(
        self, lemma: str, kind: Kind, frame: Frame = Frame.ANY, nearby: Set[str] = frozenset()
    ) -> dict[str, Listing]:
        """`nearby` holds the lemmas of the words around it."""
        found: dict[str, Listing] = {}
        for line in self._lines((lemma, kind)):
            is_cued = (not line.cues or not line.cues.isdisjoint(nearby)) and line.vetoes.isdisjoint(nearby)
            fits = is_cued and (not line.frames or frame.value in line.frames)
            for word, listing in line.words.items():
                listing = listing if fits else Listing(Closeness.ELSEWHERE, listing.rank)
                if word not in found or listing.closeness > found[word].closeness:
                    found[word] = listing
        return found

    def listing(self, lemma: str, kind: Kind) -> Set[str]:
        """The words whose lines offer this one."""
        return self._backward.get((lemma, kind), frozenset())

    @cached_property
    def _backward(self) -> dict[tuple[str, Kind], set[str]]:
        found: dict[tuple[str, Kind], set[str]] = {}
        for (lemma, kind), lines in self._texts.items():
            for word in " ".join(line.partition(":")[2] for line in lines).split():
                found.setdefault((word.replace("_", " "), kind), set()).add(lemma)
        return found


def _parse(line: str) -> _Line:
    opening, _, listed = line.partition(":")
    opening, _, cues = opening.partition(" (")
    nearby = set(cues.rstrip(")").split())
    wanted = {cue for cue in nearby if cue[0] != "-"}
    levels = (Closeness.CUED if wanted else Closeness.SURE, Closeness.USUAL, Closeness.LOOSE)
    words = [(word, level) for level, part in zip(levels, listed.split("|"), strict=False) for word in part.split()]
    return _Line(
        frames=opening.partition("/")[2],
        cues=wanted,
        vetoes={cue[1:] for cue in nearby - wanted},
        words={word.replace("_", " "): Listing(level, rank) for rank, (word, level) in enumerate(words)},
    )
