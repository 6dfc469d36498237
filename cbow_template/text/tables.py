"""CSV and TSV files as spreadsheets and scripts save them."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..errors import CbowError
from .files import MAX_ROW_CHARACTERS, numbered_lines, read_pieces, split_lines
from .tokens import normalise

_DELIMITERS = "\t,;"
_LINES_ABOVE_HEADER = 20

Row = tuple[int, list[str]]  # a line number and its cells
Lines = Callable[[], Iterator[str]]


def column_name(cell: str) -> str:
    return cell.strip().casefold()


def find_header(lines: Lines, is_header: Callable[[list[str]], bool]) -> tuple[int, str, list[str]] | None:
    """The header's line number, delimiter and names. Titles may stand above it."""
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    found = []
    for number, line in enumerate(islice(lines(), _LINES_ABOVE_HEADER), 1):
        splits = [(number, d, list(map(column_name, next(csv.reader([line], delimiter=d))))) for d in _DELIMITERS]
        if matches := [split for split in splits if is_header(split[2])]:
            found.append(max(matches, key=lambda split: len(split[2])))
    # A title can be a column's name on its own, so a wider header below it wins.
    return next((header for header in found if len(header[2]) > 1), found[0] if found else None)


def read_rows(lines: Lines, path: Path, header_line: int, delimiter: str, width: int) -> Iterator[Row]:
    """The rows below the header that hold anything, each `width` cells wide."""
    if width == 1 or delimiter == "\t":
        # Such files are often written with no quoting, and then a quotation mark is only text.
        is_quoted = False
        with suppress(CbowError):
            is_quoted = all(_rows(lines, path, header_line, delimiter, width, True))
        return _rows(lines, path, header_line, "\n" if width == 1 and not is_quoted else delimiter, width, is_quoted)
    return _rows(lines, path, header_line, delimiter, width, True)


def _rows(lines: Lines, path: Path, header_line: int, delimiter: str, width: int, is_quoted: bool) -> Iterator[Row]:
    body = islice(lines(), header_line, None)
    reader = csv.reader((line + "\n" for line in body), delimiter=delimiter, strict=True) if is_quoted else None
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
