"""Labelled pairs of templates: those in a language's `labels` folder, and those of public sets."""

import math
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ..batching import attempt
from ..errors import CbowError
from ..evaluation.template_scores import LABELLED, RATED, TRAPS, Gold
from ..templates.inventory import Inventory
from ..text.files import numbered_lines
from ..text.tables import read_table
from .folds import group_of

UNKNOWN = math.nan
# For each column of answers.tsv: the probability with X and Y in place, and with them exchanged.
_VERDICTS = {"same": (1, 0), "swapped": (0, 1), "doubtful": (0.5, UNKNOWN), "different": (0, 0)}


class Source(IntEnum):
    ANSWERS = 0  # what retrieval returned
    FAMILIES = 1  # written as traps
    TEACHER = 2
    LABELLED = 3  # public sets
    RATED = 4


class Pair(NamedTuple):
    first: str
    second: str
    straight: float  # the probability that the second can stand for the first
    crossed: float  # the same with X and Y exchanged
    source: Source
    group: int  # pairs of one group stay in one fold


def read_answers(path: Path) -> Iterator[Pair]:
    """A row holds a query, and its answers under their verdicts, with | between them."""
    for _, (query, *cells) in read_table(path, ("template",), list(_VERDICTS)):
        for cell, verdict in zip(cells, _VERDICTS.values(), strict=True):
            for answer in filter(None, cell.split("|")):
                yield Pair(query, answer, *verdict, Source.ANSWERS, group_of(query))


def read_families(path: Path) -> Iterator[Pair]:
    """A line holds meanings that are easily confused, with ; between them and | between the wordings of each.

    A ~ marks a wording whose X and Y are exchanged.
    """
    for number, line in numbered_lines(path):
        members = [
            (meaning, text.strip().removeprefix("~"), text.strip().startswith("~"))
            for meaning, wordings in enumerate(line.split(";"))
            for text in wordings.split("|")
        ]
        for place, both in enumerate(combinations(members, 2)):
            (our_meaning, ours, we_swap), (their_meaning, theirs, they_swap) = both[:: 1 if place % 2 else -1]
            verdict = "different" if our_meaning != their_meaning else "same" if we_swap == they_swap else "swapped"
            if ours != theirs:
                yield Pair(ours, theirs, *_VERDICTS[verdict], Source.FAMILIES, number)


def _pairs_of(gold: Gold) -> list[Pair]:
    """Public sets keep X and Y in order, so they say nothing of the other facing."""
    if gold.kind not in (LABELLED, RATED):
        return []
    source = Source.RATED if gold.kind == RATED else Source.LABELLED
    values = (gold.values - gold.values.min()) / max(gold.values.max() - gold.values.min(), 1e-9)
    return [
        Pair(first, second, value, UNKNOWN, source, group_of(first))
        for (first, second, _), value in zip(gold.rows, values.tolist(), strict=True)
    ]


def labelled_pairs(folder: Path, gold: list[Gold], inventory: Inventory) -> list[Pair]:
    ours = _reconciled([*read_answers(folder / "answers.tsv"), *read_families(folder / "families.txt")])
    return without_traps(ours, gold, inventory) + [pair for data in gold for pair in _pairs_of(data)]


def without_traps(pairs: list[Pair], gold: list[Gold], inventory: Inventory) -> list[Pair]:
    """Traps are for judging the result, so no pair that one of them lists is kept, in any tense."""

    @cache
    def key(text: str) -> str:
        shape = attempt(inventory.parse, text)
        return text if isinstance(shape, CbowError) else shape.key

    rows = (row for data in gold if data.kind == TRAPS for row in data.rows)
    traps = {frozenset((key(query), key(text))) for query, *cells in rows for text in "|".join(cells).split("|")}
    return [pair for pair in pairs if frozenset((key(pair.first), key(pair.second))) not in traps]


def _reconciled(pairs: list[Pair]) -> list[Pair]:
    """One verdict for each two texts. A word has many senses, so one family's synonyms outweigh another's contrast.

    An answer that a family also holds stays in both: users ask about labelled pairs too, and the head should see that.
    """
    first: dict[frozenset[str], Pair] = {}
    kept: dict[tuple[frozenset[str], Source], Pair] = {}
    for pair in sorted(pairs, key=lambda pair: (pair.source, pair.straight == pair.crossed == 0)):
        texts = frozenset((pair.first, pair.second))
        if first.setdefault(texts, pair).straight == pair.straight:
            kept.setdefault((texts, pair.source), pair)
    return list(kept.values())
