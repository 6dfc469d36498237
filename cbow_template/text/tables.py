"""CSV and TSV files as spreadsheets and scripts save them."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..errors import CbowError
from .files import MAX_ROW_CHARACTERS, numbered_lines, read_pieces, split_lines
from .tokens import normalise

_DELIMITERS = "\t,;|"
_LINES_ABOVE_HEADER = 20

Row = tuple[int, list[str]]  # a line number and its cells
Header = tuple[int, str, list[str]]
Lines = Callable[[], Iterator[str]]


def column_name(cell: str) -> str:
    return cell.strip().casefold()


def find_header(lines: Lines, is_header: Callable[[list[str]], bool]) -> Header | None:
    """The header's line number, delimiter and names. Titles may stand above it, but no row of the table can."""
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    opening = list(islice(lines(), 2 * _LINES_ABOVE_HEADER))
    found = []
    for place, line in enumerate(opening[:_LINES_ABOVE_HEADER]):
        splits = [(place + 1, d, list(map(column_name, _cells(line, d)))) for d in _DELIMITERS]
        if matches := [split for split in splits if is_header(split[2])]:
            header = max(matches, key=lambda split: len(split[2]))
            if _has_only_titles_above(header, opening):
                found.append(header)
    # A title can be a column's name on its own, so a whole table below it wins.
    return next((header for header in found if _opens_table(header, opening)), found[0] if found else None)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _is_prose(line: str) -> bool:
    return ", " in line or "; " in line


def _has_only_titles_above(header: Header, opening: list[str]) -> bool:
    number, delimiter, names = header
    above = [line for line in opening[: number - 1] if line.strip()]
    if above and any(name.isdecimal() and len(name) != 4 for name in names):  # a row's id, where a year can be a name
        return False

    def is_title(line: str) -> bool:
        if len(names) == 1:
            return _is_prose(line) or all(sum(map(bool, _cells(line, d))) <= 1 for d in _DELIMITERS)
        cells = _cells(line.rstrip(delimiter), delimiter)
        is_narrower = len(cells) < len(names) or 2 * sum(map(bool, cells)) < len(names)
        return is_narrower or line.startswith("#") or (_is_prose(line) and not _is_prose(opening[number - 1]))

    return all(map(is_title, above))


def _opens_table(header: Header, opening: list[str]) -> bool:
    number, delimiter, names = header
    if len(names) == 1 or number == 1:
        return len(names) > 1
    widths = [len(row) for row in csv.reader(opening[number:], delimiter=delimiter) if row]
    return not _is_prose(opening[number - 1]) and widths.count(len(names)) > len(widths) / 2


def read_rows(lines: Lines, path: Path, header_line: int, delimiter: str, width: int) -> Iterator[Row]:
    """The rows below the header that hold anything, each `width` cells wide."""
    if width == 1 or delimiter in "\t|":
        # Such files are often written with no quoting, and then a quotation mark is only text.
        is_quoted = False
        with suppress(CbowError):
            is_quoted = all(_rows(lines, path, header_line, delimiter, width, True))
        return _rows(lines, path, header_line, "\n" if width == 1 and not is_quoted else delimiter, width, is_quoted)
    return _rows(lines, path, header_line, delimiter, width, True)


def _rows(lines: Lines, path: Path, header_line: int, delimiter: str, width: int, is_quoted: bool) -> Iterator[Row]:
    body = islice(lines(), header_line, None)
    ended = (line + "\n" for line in body)
    reader = csv.reader(ended, delimiter=delimiter, strict=True, skipinitialspace=True) if is_quoted else None
    number = header_line + 1
    try:
        for cells in reader or (line.split(delimiter) for line in body):
            if any(cell.strip() for cell in cells[width:]):
                raise csv.Error(f"{len(cells)} cells, but the header has {width}")
            if any(cell.strip() for cell in cells):
                yield number, cells[:width] + [""] * (width - len(cells))
            number = header_line + reader.line_num + 1 if reader else number + 1
    except csv.Error as error:
        raise CbowError(f"{path}, line {number}: {error}. Check the quotation marks in this row.") from None


def _utf8_lines(path: Path) -> Lines:
    return lambda: split_lines(read_pieces(path), path)


def header_among(path: Path, kinds: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    """The first of several sets of columns that the table has."""
    for columns in kinds:
        if find_header(_utf8_lines(path), set(columns).issubset):
            return columns
    wanted = "; or ".join(", ".join(columns) for columns in kinds)
    first = next(numbered_lines(path), (0, ""))[1]
    raise CbowError(f"{path} needs a header with the columns {wanted}. It starts: {first[:80]!r}")


def read_table(path: Path, columns: tuple[str, ...], optional: Sequence[str] = ()) -> list[Row]:
    """The named columns of a UTF-8 table, in the order asked for. Absent optional ones are empty."""
    header = find_header(_utf8_lines(path), set(header_among(path, [columns])).issubset)
    assert header
    header_line, delimiter, names = header
    rows = []
    for number, cells in read_rows(_utf8_lines(path), path, header_line, delimiter, len(names)):
        row = dict(zip(names, (normalise(cell).replace("\u00a0", " ") for cell in cells), strict=True))
        if empty := [column for column in columns if not row[column].strip()]:
            raise CbowError(f"{path}, line {number}: the column {empty[0]} is empty.")
        rows.append((number, [row.get(column, "").strip() for column in (*columns, *optional)]))
    if not rows:
        raise CbowError(f"{path} has no rows below its header.")
    return rows
