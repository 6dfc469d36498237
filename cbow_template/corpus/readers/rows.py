"""The text of a table's rows, whatever format they came in."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ... import languages
from ...config.schema import CorpusConfig
from ...errors import CbowError
from ...text.tables import column_name
from .markup import cell_text
from .tally import Tally

# The first group that a table has any of must name exactly one of its columns.
_TEXT_COLUMNS = (
    {"text"},
    {"content", "body", "sentence", "article", "document", "文本", "正文", "内容"},
    {"contents", "passage", "paragraph", "abstract", "message", "review", "comment", "tokens", "摘要", "评论"},
)
_TITLE_COLUMNS = {"title", "headline", "标题"}
_ROWS_AHEAD = 20


class Columns:
    def __init__(self, config: CorpusConfig) -> None:
        named = config.text_column
        names = named if isinstance(named, list | tuple) else [named]
        self.named = [str(name) for name in names if name not in (None, "")]

    def are_among(self, names: Iterable[str]) -> bool:
        return bool(self._text(list(names)))

    def _text(self, names: list[str]) -> list[str]:
        if not self.named:
            found = ([name for name in names if column_name(name) in group] for group in _TEXT_COLUMNS)
            return next(filter(None, found), [])
        whole = [name for name in names if column_name(name) == column_name(",".join(self.named))]
        wanted = [column_name(part) for name in self.named for part in name.split(",")]
        return whole or [name for part in wanted for name in names if column_name(name) == part]

    def choose(self, names: Iterable[str], place: str) -> list[str]:
        """Those that were named, in that order; or any title, and then the text."""
        names = list(names)
        text = self._text(names) or ([] if self.named else names)
        if not text or len(set(text)) < len(text) or (len(text) > 1 and not self.named):
            raise unclear_column(place, ", ".join(names))
        titles = [name for name in names if column_name(name) in _TITLE_COLUMNS and name not in text]
        return text if self.named else [*titles, *text]

    def check(self, place: str, seen: Iterable[str]) -> None:
        """A misspelt name among several would otherwise go unnoticed."""
        known = {part for name in seen for part in map(column_name, name.split(","))}
        if absent := [part for name in self.named for part in name.split(",") if column_name(part) not in known]:
            raise CbowError(f"{place} has no column {absent[0]}. Check corpus.text_column. Found: {', '.join(seen)}")


def unclear_column(place: str, columns: str) -> CbowError:
    return CbowError(f"{place}: which column holds the text? Name it with corpus.text_column. Found: {columns[:200]}")


def row_texts(rows: Iterable[tuple[int, Any]], source: str, config: CorpusConfig, tally: Tally) -> Iterator[str]:
    """Each row has its line number, or 0. It is a mapping from columns to cells, or one bare cell."""
    columns, space = Columns(config), languages.load(config.language).space
    rows = iter(rows)
    first = list(islice(rows, _ROWS_AHEAD))  # the very first may lack its text
    model = next((each for each in first if isinstance(each[1], dict) and columns.are_among(each[1])), None)
    chosen = columns.choose(model[1], _place(source, model[0])) if model else []
    keys: tuple[str, ...] = ()
    total = elsewhere = 0
    for line, row in chain(first, rows):
        total += 1
        if not isinstance(row, dict):
            cells = [row]
        else:
            if row and tuple(row) != keys:
                keys = tuple(row)
                if not chosen or _has_own_text(row, chosen, columns):
                    chosen = columns.choose(keys, _place(source, line))
                tally.columns |= {key: key in chosen or tally.columns.get(key, False) for key in keys}
            cells = list(map(row.get, chosen)) or [None]
        if set(map(type, cells)) != {str}:
            cells[:-1] = cells[:-1] if columns.named else map(_as_title, cells[:-1])
            cells = [_as_text(cell, _place(source, line), space) for cell in cells]
        if not cells[-1] and row and isinstance(row, dict) and (chosen[-1] not in row or _has_prose(row, chosen)):
            elsewhere += 1
        if not any(map(str.strip, cells if columns.named else cells[-1:])):
            tally.skipped["rows with no text"] += 1
        yield "\n\n".join([cell_text(cell, tally) for cell in cells if cell])
    if tally.columns:
        columns.check(source, tally.columns)
    if 2 * elsewhere >= total > 0 and not columns.named:
        raise CbowError(
            f"{source}: {elsewhere:,} of {total:,} rows have no text in the column {chosen[-1]}. Name every column "
            f"to read, as in corpus.text_column=[a,b]. Found: {', '.join(tally.columns)[:200]}"
        )


def _place(source: str, line: int) -> str:
    return f"{source}, line {line}" if line else source


def _has_own_text(row: dict[str, Any], chosen: list[str], columns: Columns) -> bool:
    """Rows may spell their columns differently, but an abstract does not stand in for a missing text."""
    if columns.named:
        return columns.are_among(row)
    return chosen[-1] in row or any(column_name(key) in _TEXT_COLUMNS[0] | _TEXT_COLUMNS[1] for key in row)


def _has_prose(row: dict[str, Any], chosen: list[str]) -> bool:
    return any(isinstance(cell, str) and cell.count(" ") > 5 for key, cell in row.items() if key not in chosen)


def _as_title(value: Any) -> Any:
    """A spreadsheet saves the title "1984" as a number. Nobody asked for a title that is no text at all."""
    return str(value) if isinstance(value, int) else value if isinstance(value, str) else None


def _as_text(value: Any, place: str, space: str) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list):
        parts = [_as_text(item, place, space) for item in value]
        size = sum(len(part.encode(errors="replace")) for part in parts)
        are_words = size < 12 * len(parts) and sum(" " in part.strip() for part in parts) <= len(parts) / 4
        return (space if are_words else "\n").join(parts)
    if isinstance(value, float) and value != value:  # how pandas writes an empty cell
        return ""
    raise CbowError(f"{place}: found {value!r:.60} where text should be. Check corpus.text_column.")
