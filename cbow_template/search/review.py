"""Rules as a table for a spreadsheet, and the reviewed copy read back."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import CbowError
from ..languages import Language
from ..text.tables import header_among, read_table
from .analysis import analyse, engine_words
from .rules import Rule, says_something

COLUMNS = ("keep", "term", "synonym", "kind", "score", "count", "new", "note", "example")
_VERDICTS = {
    **dict.fromkeys(["yes", "y", "true", "1", "keep", "ok", "是"], True),
    **dict.fromkeys(["no", "n", "false", "0", "reject", "rejected", "drop", "否"], False),
}
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
# A spreadsheet takes these for formulas, truth values, errors, numbers, dates or times.
_NOT_TEXT = re.compile(
    rf"""[-=+@'\#＝＋－＠] | (?:true|false)$ | (?=.*\d)(?:[\W\d_年月日]|(?:{_MONTH}|[ap]m?|[etz])(?![a-z]))+$""",
    re.VERBOSE | re.IGNORECASE,
)
_TURNED_INTO_DATE = re.compile(rf"\d\d?[-.] ?{_MONTH}|{_MONTH}-\d\d|\d+[-/.]\d+[-/.]\d+|\d\.\d+E\+\d+", re.IGNORECASE)

Wording = tuple[tuple[str, ...], tuple[str, ...]]


class Verdict(NamedTuple):
    rule: Rule
    keep: bool
    note: str


class Review:
    """What a person decided. It is matched by the words of a rule, so it outlives the run that it was made for."""

    def __init__(self, path: Path | None, language: Language) -> None:
        self._language, self.is_given = language, path is not None
        self._verdicts: dict[Wording, Verdict] = {}
        for number, verdict in _read(path, language) if path else ():
            earlier = self._verdicts.setdefault(self._wording(verdict.rule.term, verdict.rule.synonym), verdict)
            if earlier.keep != verdict.keep:
                raise CbowError(f"{path}, line {number}: an earlier row has the same rule, and the opposite in keep.")
        self._rejected = {self._stems(v.rule.term, v.rule.synonym) for v in self._verdicts.values() if not v.keep}

    def allows(self, term: str, synonym: str) -> bool:
        """A new rule is out too if it is a rejected one in another form, or the other way round."""
        if verdict := self._verdicts.get(self._wording(term, synonym)):
            return verdict.keep
        return not self._rejected or self._stems(term, synonym) not in self._rejected

    def is_new(self, rule: Rule) -> bool:
        return self.is_given and self._wording(rule.term, rule.synonym) not in self._verdicts

    def apply(self, rules: Iterable[Rule]) -> list[Rule]:
        """Each once: those that are not rejected, and then the kept ones that the run did not find."""
        kept: dict[Wording, Rule] = {}
        for rule in [*rules, *(verdict.rule for verdict in self._verdicts.values())]:
            if self.allows(rule.term, rule.synonym):
                kept.setdefault(self._wording(rule.term, rule.synonym), rule)
        return list(kept.values())

    def table(self, rules: list[Rule]) -> bytes:
        """It holds the rejected rules too, so that it can take the reviewed file's place."""
        # Both directions of a pair, and their plurals, stand together.
        groups: dict[frozenset[tuple[str, ...]], list[Rule]] = {}
        for rule in sorted(rules, key=lambda rule: not self.is_new(rule)):
            groups.setdefault(self._stems(rule.term, rule.synonym), []).append(rule)
        rejected = [verdict.rule for verdict in self._verdicts.values() if not verdict.keep]
        rows: list[Iterable[str]] = [COLUMNS]
        for rule in [*(rule for group in groups.values() for rule in group), *rejected]:
            _, keep, note = self._verdicts.get(self._wording(rule.term, rule.synonym), Verdict(rule, True, ""))
            measures = ("", "") if rule.score is None else (f"{rule.score:.3f}", str(rule.count))
            term, synonym, kind, note, example = map(as_text, (rule.term, rule.synonym, rule.kind, note, rule.example))
            is_new = "new" if self.is_new(rule) else ""
            rows.append(["yes" if keep else "no", term, synonym, kind, *measures, is_new, note, example])
        text = "".join("\t".join(map(_quoted, row)) + "\n" for row in rows)
        return text.encode("utf-8-sig")  # without the mark, Excel reads it in the system's code page

    def _wording(self, term: str, synonym: str) -> Wording:
        first, second = (tuple(engine_words(self._language.fold(text), self._language)) for text in (term, synonym))
        return first, second

    def _stems(self, term: str, synonym: str) -> frozenset[tuple[str, ...]]:
        return frozenset(tuple(analyse(self._language.fold(text), self._language)) for text in (term, synonym))


def as_text(cell: str) -> str:
    """With an apostrophe before anything that a spreadsheet would compute or convert."""
    cell = " ".join(cell.split())
    return f"'{cell}" if _NOT_TEXT.match(cell) else cell


def _quoted(cell: str) -> str:
    """LibreOffice also splits at commas and semicolons by default, and what follows one could be a formula."""
    return '"' + cell.replace('"', '""') + '"' if re.search('[",;]', cell) else cell


def _as_typed(cell: str) -> str:
    """Some spreadsheets keep the apostrophe when they save, and others drop it."""
    return " ".join((cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell, 1) else cell).split())


def _read(path: Path, language: Language) -> Iterable[tuple[int, Verdict]]:
    header_among(path, [COLUMNS[:3]])
    for number, cells in read_table(path, ("term", "synonym"), ("keep", "kind", "score", "note")):
        term, synonym, keep, kind, score, note = map(_as_typed, cells)
        where = f"{path}, line {number}"
        # A row that the reviewer added needs no verdict. One that we wrote had one, which was then cleared.
        is_kept = _VERDICTS.get(keep.lower(), None if keep or score else True)
        if is_kept is None:
            raise CbowError(f"{where}: keep must be yes or no, not {keep!r}.")
        for cell, text in [(cells[0], term), (cells[1], synonym)] if is_kept else ():
            if not score and _TURNED_INTO_DATE.fullmatch(cell):
                raise CbowError(
                    f"{where}: {cell!r} looks like a date or a number that the spreadsheet made. "
                    "Type the term again with two apostrophes before it."
                )
            if not says_something(text, language):
                raise CbowError(f"{where}: an engine would drop all of {text!r}, and then refuse the file.")
        yield number, Verdict(Rule(term, synonym, kind or "added"), is_kept, note)
