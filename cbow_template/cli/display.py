"""Answers as aligned tables, for people."""

import re
import shutil
import unicodedata
from collections.abc import Sequence
from typing import Any

from ..errors import CbowError
from ..evaluation.measures import Score

_COLUMNS = {
    "nearest": ("score", "count", "text", "swapped", "example"),
    "paraphrase": ("score", "text"),
    "substitute": ("score", "text", "accepted", "sources", "sentence"),
    "synonyms": ("score", "count", "text", "kind", "ambiguous", "example"),
    "expand": ("weight", "text", "source"),
    "search": ("count", "text", "example"),
    "pairs": ("count", "x", "template", "y", "example"),
    "between": ("count", "x", "template", "y", "example"),
}
_NOTHING = {"substitute": "No substitute was accepted. --all shows the rejected candidates."}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_MIN_LAST_COLUMN = 40


def plain(text: str) -> str:
    """A corpus must not be able to send commands to the terminal."""
    return _CONTROL.sub(" ", text)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
    return plain(value if isinstance(value, str) else ", ".join(value))


def table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    is_number = [type(value) in (int, float) for value in rows[0]]
    room = max(shutil.get_terminal_size((120, 0)).columns - sum(widths[:-1]) - 2 * len(widths), _MIN_LAST_COLUMN)
    lines = []
    for row in cells:
        if header[-1] == "example" and _width(row[-1]) > room:
            row[-1] = row[-1][: (room - 1) * len(row[-1]) // _width(row[-1])] + "…"
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (gap + cell if right else cell + gap for cell, gap, right in zip(row, gaps, is_number, strict=True))
        lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)


def answer(found: Any, command: str) -> str:
    if isinstance(found, CbowError):
        return f"Error: {plain(str(found))}"
    if isinstance(found, float):
        return _cell(found)
    if not found:
        return _NOTHING.get(command, "Nothing found.")
    return table(_COLUMNS[command], [[getattr(item, name) for name in _COLUMNS[command]] for item in found])


def scores(found: Sequence[Score]) -> str:
    rows = [(s.data, s.measure, s.value, f"{s.low:.3f} to {s.high:.3f}", s.items, s.unanswered) for s in found]
    return table(("data", "measure", "value", "95% interval", "items", "unanswered"), rows)


def sweep(runs: dict[str, dict[str, Any]]) -> str:
    """From the metrics of each run, by its folder."""
    quality = dict.fromkeys(name for metrics in runs.values() for name in metrics if name.startswith("quality/"))
    names = ["heldout_loss", *quality, "train_seconds"]
    rows = [[folder, *(float(metrics.get(name, "nan")) for name in names)] for folder, metrics in runs.items()]
    return table(["run", *(name.removeprefix("quality/") for name in names)], rows)
