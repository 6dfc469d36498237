"""A reader for each kind of file. Each yields whole documents, except that plain text comes in parts."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...config.schema import CorpusConfig
from ...errors import CbowError
from ...storage.cache import cache_folder
from ...text import files, tables
from ...text.wrapping import Unwrapper, whole_sentences
from . import json_rows, markup
from .rows import Columns, row_texts, unclear_column
from .tally import NoProseError, Tally

_NOT_TEXT = frozenset(
    """.png .jpg .jpeg .gif .webp .bmp .tif .tiff .ico .svg .eps .ps .mp3 .mp4 .wav .mov .avi .woff .woff2 .ttf
    .pdf .doc .docx .rtf .odt .epub .xls .xlsx .ods .ppt .pptx .zip .tar .tgz .7z .rar .npy .pkl .bin""".split()
)
_CODE = frozenset(".css .scss .js .mjs .map .py .ipynb .java .cpp .sh .yml .yaml .toml .ini .lock".split())
_OPENING_BYTES = 4096
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_SPREAD_JSON = re.compile(r"\s*(?:\[ *\n|\{ *\n|\[\{.*, *\n)")


def format_of(path: Path) -> str:
    extension = files.extension(path)
    return ".xml" if extension.startswith(".xml-") else extension  # parts of a dump end in .xml-p1p41242


def is_code(path: Path) -> bool:
    return format_of(path) in _CODE


def may_be_text(path: Path) -> bool:
    return format_of(path) not in _NOT_TEXT


def is_one_document(path: Path) -> bool:
    return format_of(path) not in _READERS


def read_file(path: Path, config: CorpusConfig, tally: Tally) -> Iterator[str]:
    if not may_be_text(path):
        raise NoProseError("not in a format that can be read")
    return unwrapped(_READERS.get(format_of(path), _read_text)(path, config, tally), tally)


def unwrapped(texts: Iterator[str], tally: Tally) -> Iterator[str]:
    unwrap = Unwrapper()
    for text in texts:
        yield unwrap(_TERMINAL_CODE.sub("", text) if "\x1b" in text else text)
    tally.joined_lines += unwrap.joined


def _opening(path: Path) -> bytes:
    with files.open_bytes(path) as stream:
        return stream.read(_OPENING_BYTES)


def _read_text(path: Path, config: CorpusConfig, tally: Tally) -> Iterator[str]:
    pieces = files.read_pieces(path, config.encoding)
    try:
        first = next(pieces)
    except files.UndecodableError:
        if format_of(path) != ".txt" and b"\0" in _opening(path):
            raise NoProseError("not text") from None
        raise
    if markup.is_page(first):
        yield markup.html_text(_whole(chain([first], pieces), path), tally)
    else:
        yield from whole_sentences(chain([first], pieces))


def _whole(pieces: Iterator[str], path: Path) -> str:
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        if (size := size + len(piece)) > files.MAX_ROW_CHARACTERS:
            raise CbowError(f"{path} is over the limit of {files.MAX_ROW_CHARACTERS:,} characters for one page.")
    return "".join(held)


def _read_html(path: Path, config: CorpusConfig, tally: Tally) -> Iterator[str]:
    encoding = markup.declared_encoding(_opening(path)) or config.encoding
    yield markup.html_text(_whole(files.read_pieces(path, encoding), path), tally)


def _read_markdown(path: Path, config: CorpusConfig, tally: Tally) -> Iterator[str]:
    yield markup.markdown_text(_whole(files.read_pieces(path, config.encoding), path), tally)


def _read_json_lines(path: Path, config: CorpusConfig, tally: Tally) -> Iterator[str]:
    pieces = files.read_pieces(path, config.encoding)
    first = next(pieces)
    read_rows = json_rows.array_rows if _SPREAD_JSON.match(first) else json_rows.line_rows
    yield from row_texts(read_rows(chain([first], pieces), path), str(path), config, tally)


def _read_json(path: Path, config: CorpusConfig, tally: Tally) -> Iterator[str]:
    rows = json_rows.array_rows(files.read_pieces(path, config.encoding), path)
    first = list(islice(rows, 2))
    if len(first) == 1 and isinstance(whole := first[0][1], dict) and not Columns(config).are_among(whole):
        inner = list(filter(json_rows.is_table, whole.values()))  # as in {"data": [...]}
        if len(inner) == 1 and Columns(config).are_among(inner[0][0]):
            first = [(0, row) for row in inner[0]]
        elif len(whole) > 1 or not isinstance(next(iter(whole.values()), None), str | list):
            raise NoProseError("JSON with no column that is text, or that corpus.text_column names")
    yield from row_texts(chain(first, rows), str(path), config, tally)


def _read_delimited(path: Path, config: CorpusConfig, tally: Tally) -> Iterator[str]:
    def lines() -> Iterator[str]:
        return files.split_lines(files.read_pieces(path, config.encoding), path)

    header = tables.find_header(lines, Columns(config).are_among)
    if header is None:
        if first := next(filter(str.strip, lines()), None):
            raise unclear_column(f"{path}, line 1", first)
        return
    number, delimiter, names = header
    Columns(config).choose(names, f"{path}, line {number}")  # a mapping would hide two columns of one name
    tally.skipped["lines above a header"] += sum(bool(line.strip()) for line in islice(lines(), number - 1))
    rows = tables.read_rows(lines, path, number, delimiter, len(names))
    named = ((line, dict(zip(names, cells, strict=True))) for line, cells in rows)
    yield from row_texts(named, str(path), config, tally)


def _read_parquet(path: Path, config: CorpusConfig, tally: Tally) -> Iterator[str]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with ExitStack() as stack:
        stream: Any = stack.enter_context(files.open_bytes(path))
        if path.suffix.lower() != ".parquet":  # Parquet is read from its end, which a compressed stream cannot do
            copy = stack.enter_context(tempfile.TemporaryFile(dir=cache_folder()))
            shutil.copyfileobj(stream, copy)
            stream = copy
        try:
            table = pq.ParquetFile(stream)
            tally.columns = dict.fromkeys(table.schema_arrow.names, False)
            batches = table.iter_batches(1024, columns=Columns(config).choose(table.schema_arrow.names, str(path)))
            yield from row_texts(((0, row) for batch in batches for row in batch.to_pylist()), str(path), config, tally)
        except (pa.ArrowException, UnicodeError) as error:
            raise CbowError(f"{path} is not a whole Parquet file: {error}") from None


def _read_dump(path: Path, config: CorpusConfig, tally: Tally) -> Iterator[str]:
    from .wikipedia import read_articles

    return read_articles(path, tally)


_READERS: dict[str, Callable[[Path, CorpusConfig, Tally], Iterator[str]]] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), _read_html),
    **dict.fromkeys((".md", ".markdown", ".mdx"), _read_markdown),
    **dict.fromkeys((".jsonl", ".ndjson"), _read_json_lines),
    **dict.fromkeys((".csv", ".tsv"), _read_delimited),
    ".json": _read_json,
    ".parquet": _read_parquet,
    ".xml": _read_dump,
}
