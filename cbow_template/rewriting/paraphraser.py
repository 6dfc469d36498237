"""Whole queries and sentences in other words: read, propose, judge, and keep the best."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Protocol

import numpy as np

from ..arrays import Array
from ..arrays.vectors import sigmoid
from ..errors import CbowError
from ..languages.grammar import FORMS_OF
from ..languages.sentence import Sentence
from ..substitutes.evidence import Evidence
from ..substitutes.substituter import Substituter
from ..substitutes.target import WordQuery
from ..templates.finder import Finder
from ..text.edits import apply
from .changes import Change, Proposer
from .judge import Judge

THRESHOLD = 0.75  # of the best rewrite. At 0.5, too many of those shown were wrong.
_SURE = 0.85  # of any other: a doubtful rewrite adds little to a good one
_SECOND_LOOKS = 10  # of a sentence's changes, by a pretrained model


class Verifier(Protocol):
    def entailment(self, premises: list[str], hypotheses: list[str]) -> Array: ...


@dataclass(frozen=True)
class Rewrite:
    text: str
    score: float  # the probability that it is grammatical and means the same
    template: str  # the predicate that was put in, if one was
    swapped: bool  # the subject and the object changed places
    substitutes: dict[str, str]  # other words, and what took their place


class Paraphraser:
    def __init__(self, finder: Finder, evidence: Evidence, masked: Substituter | None = None) -> None:
        """`masked` is a substituter with a pretrained model, which takes a second look at changed words."""
        self.analyser, self.judge = evidence.analyser, Judge(evidence)
        self.proposer, self._masked = Proposer(finder, self.analyser), masked

    def rewrite(
        self, sentences: list[Sentence], count: int, rejected: bool = False, verifier: Verifier | None = None
    ) -> Iterator[list[Rewrite]]:
        proposed = self.proposer.propose(sentences)
        scores = iter(self.judge.scores([change for row in proposed for change in row.values()]).tolist())
        for sentence, row in zip(sentences, proposed, strict=True):
            ranked = _best_first(list(zip(row.values(), islice(scores, len(row)), strict=True)))
            if self._masked:
                ranked = _best_first(
                    [(change, _second_look(change, score, self._masked)) for change, score in ranked[:_SECOND_LOOKS]]
                )
            if any(score > _SURE and not change.is_reordering for change, score in ranked):
                ranked = [pair for pair in ranked if not pair[0].is_reordering]
            likely = [pair for pair in ranked if rejected or pair[1] > THRESHOLD]
            rewrites = [_rewrite([change], score) for change, score in likely] + list(_combined(likely))
            rewrites.sort(key=lambda rewrite: -rewrite.score)
            if verifier and rewrites:
                rewrites = _verified(sentence.text, rewrites[: count + _SECOND_LOOKS], verifier)
            yield _kept(rewrites, rejected)[:count]


def _best_first(scored: list[tuple[Change, float]]) -> list[tuple[Change, float]]:
    return sorted(scored, key=lambda pair: -pair[1])


def _kept(rewrites: list[Rewrite], rejected: bool) -> list[Rewrite]:
    return [
        rewrite for rank, rewrite in enumerate(rewrites) if rejected or rewrite.score > (_SURE if rank else THRESHOLD)
    ]


def _rewrite(changes: list[Change], score: float) -> Rewrite:
    text = changes[0].sentence.text
    template, substitutes = "", {}
    for change in changes:
        own = change.edits[0]
        if change.construction:
            template = change.construction.template
        elif change.site.template:
            template = change.template.text if change.template else change.wording.lemma
        else:
            substitutes[text[own.start : own.end]] = own.text
    return Rewrite(
        text=apply(text, [edit for change in changes for edit in change.edits]),
        score=round(score, 4),
        template=template,
        swapped=any(change.wording.is_swapped for change in changes),
        substitutes=substitutes,
    )


def _combined(ranked: list[tuple[Change, float]]) -> Iterator[Rewrite]:
    """The best new predicate with the best new word. Both must be right."""
    plain = [pair for pair in ranked if not pair[0].construction and not pair[0].wording.is_swapped]
    predicate = next((pair for pair in plain if pair[0].site.template), None)
    if predicate:
        taken = range(predicate[0].site.span.start - 1, predicate[0].site.span.stop + 1)
        for change, score in plain:
            if not change.site.template and change.site.span[0] not in taken and change.site.span[-1] not in taken:
                yield _rewrite([predicate[0], change], predicate[1] * score)
                return


def _second_look(change: Change, score: float, masked: Substituter) -> float:
    site = change.site
    if change.construction or change.wording.is_swapped or site.kind not in FORMS_OF:
        return score
    start, end = change.sentence.offsets(site.span)
    query = WordQuery(change.sentence.text, start=start, end=end, candidates=[change.wording.lemma])
    try:
        table, margins = masked.judge(query, with_generated=False)
    except CbowError:  # the model has no view of a phrase that is no word
        return score
    return float(np.sqrt(score * sigmoid(margins[table.given[0]])))


def _verified(text: str, rewrites: list[Rewrite], verifier: Verifier) -> list[Rewrite]:
    """Each sentence must follow from the other. Entailment models overlook bad grammar, so they only lower a score."""
    texts, same = [rewrite.text for rewrite in rewrites], [text] * len(rewrites)
    both_ways = np.sqrt(verifier.entailment(same + texts, texts + same).reshape(2, -1).prod(0)).tolist()
    checked = [
        replace(rewrite, score=round(min(rewrite.score, limit), 4))
        for rewrite, limit in zip(rewrites, both_ways, strict=True)
    ]
    return sorted(checked, key=lambda rewrite: -rewrite.score)
