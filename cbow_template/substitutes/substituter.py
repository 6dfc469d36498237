"""Validated substitutes for a word in its sentence."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..arrays.vectors import sigmoid
from ..config.paths import user_path
from ..errors import CbowError
from ..text.edits import apply
from .candidates import Source
from .evidence import Evidence
from .examiner import Examiner, MaskedModel, Table, look_closer
from .head import Validator
from .target import WordQuery

log = logging.getLogger(__name__)

_SOURCE_NAMES = [
    [str(s.name).lower().replace("_", " ") for s in Source if flags & s] for flags in range(2 * Source.GIVEN)
]


@dataclass(frozen=True)
class Substitute:
    text: str  # inflected and capitalised to fit; a given candidate stays as it was given
    lemma: str
    score: float  # between 0 and 1, and accepted above 0.5
    accepted: bool
    sentence: str
    sources: list[str]
    features: dict[str, float]


class Substituter:
    def __init__(self, examiner: Examiner, validator: Validator) -> None:
        self.examiner, self.validator = examiner, validator

    @classmethod
    def load(cls, evidence: Evidence, preset: str, head: str | None, model: MaskedModel | None) -> "Substituter":
        language = evidence.lexicon.language
        if preset not in ("default", "paper") or (preset == "paper" and model):
            raise CbowError("The preset must be default or paper, and paper takes no encoder.")
        variant = "-paper" if preset == "paper" else "-encoder" if model else ""
        validator = Validator.read(user_path(head) if head else language.weights / f"validator{variant}.json")
        if validator.language != language.code:
            raise CbowError(
                f"{head} was fitted for corpus.language={validator.language}, and this run has {language.code}."
            )
        if "F_DS" in validator.head.features and not evidence.dependencies:
            run = evidence.lexicon.store.path.parent
            raise CbowError(
                f"This validator needs dependency triples for F_DS. Add them with: cbow-template parse {run}"
            )
        if model and not validator.second:
            raise CbowError(
                f"{head} was fitted with no encoder. Fit one with: cbow-template fit encoder={model.name} ..."
            )
        if model and Path(str(validator.encoder)).name != Path(model.name).name:
            log.info(
                "The weights were fitted with %s. To fit them for this model: cbow-template fit encoder=%s ...",
                validator.encoder,
                model.name,
            )
        return cls(Examiner(evidence, preset == "paper", model), validator)

    def judge(self, query: WordQuery, with_generated: bool = True) -> tuple[Table, Array]:
        """The candidates, and the margin of each."""
        table = self.examiner.examine(query)
        if not table.lemmas:
            return table, np.zeros(0)
        margins = self.validator.head.margins(table.names, table.values)
        if table.gap and self.validator.second and (with_generated or len(table.given)):
            table = look_closer(table, margins, with_generated)
            margins = self.validator.second.margins(table.names, table.values)
        return table, margins

    def substitute(self, query: WordQuery, count: int, rejected: bool = False) -> list[Substitute]:
        table, margins = self.judge(query, query.candidates is None)
        if query.candidates is None:
            rows = np.argsort(-margins, kind="stable")
            rows = rows if rejected else rows[margins[rows] > 0]
            found: list[tuple[int, str | None]] = [(row, None) for row in distinct(table, rows, count)]
        else:
            found = sorted(zip(table.given.tolist(), query.candidates, strict=True), key=lambda pair: -margins[pair[0]])
        answers = []
        values = table.values[[row for row, _ in found]].astype(np.float64).round(3).tolist()
        for (row, given), features in zip(found, values, strict=True):
            edits = table.target.edits(table.lemmas[row])
            answers.append(
                Substitute(
                    given or edits[0].text,
                    table.lemmas[row],
                    round(float(sigmoid(margins[row])), 4),
                    bool(margins[row] > 0),
                    apply(query.sentence, edits),
                    list(_SOURCE_NAMES[table.sources[row]]),
                    dict(zip(table.names, features, strict=True)),
                )
            )
        return answers


def distinct(table: Table, rows: Array, count: int) -> list[int]:
    """The first rows that are generated, with one row for each lemma."""
    found: dict[str, int] = {}
    for row in rows[table.is_generated[rows]].tolist():
        if len(found) == count:
            break
        found.setdefault(table.lemmas[row], row)
    return list(found.values())
