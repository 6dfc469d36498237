"""The record of what was read and what was left out."""

from collections import Counter
from dataclasses import dataclass, field

from ...errors import CbowError

_NAMES_SHOWN = 20


class NoProseError(CbowError):
    """A file that can be left out. The message completes "It is ..."."""


@dataclass
class Tally:
    sources: int = 0
    joined_lines: int = 0
    columns: dict[str, bool] = field(default_factory=dict)  # whether each was read
    skipped: Counter[str] = field(default_factory=Counter)  # parts of files, by a plural noun
    left_out: dict[str, list[str]] = field(default_factory=dict)  # the names of whole files, by the reason
    notes: dict[str, None] = field(default_factory=dict)

    def add(self, other: "Tally") -> None:
        self.sources += 1
        self.joined_lines += other.joined_lines
        self.columns |= {name: is_read or self.columns.get(name, False) for name, is_read in other.columns.items()}
        self.skipped += other.skipped
        self.notes |= other.notes

    def lines(self, documents: int, tokens: int) -> list[str]:
        lines = [f"Read {_count(tokens, 'token')} in {_count(documents, 'document')}"]
        lines[0] += f" from {_count(self.sources, 'file')}." if self.sources > 1 else "."
        if read := [name for name, is_read in self.columns.items() if is_read]:
            unread = [name for name in self.columns if name not in read]
            lines.append(f"Columns read: {_listed(read)}." + f" Not read: {_listed(unread)}." * bool(unread))
        if self.joined_lines:
            lines.append(f"Joined {_count(self.joined_lines, 'wrapped line')}.")
        return [*lines, *self.omissions(), *self.notes]

    def omissions(self) -> list[str]:
        parts = ", ".join(f"{what} ({count:,})" for what, count in self.skipped.items())
        return [f"Left out: {parts}."] * bool(parts) + [
            f"Left out {_count(len(names), 'file')} that {'is' if len(names) == 1 else 'are'} {why}: {_listed(names)}."
            for why, names in self.left_out.items()
        ]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _listed(names: list[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    shown = ", ".join(name[:100] for name in names[:_NAMES_SHOWN]) + f" and {rest:,} more" * (rest > 0)
    return shown.encode(errors="replace").decode()  # a file's name need not be UTF-8
