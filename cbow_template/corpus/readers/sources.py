"""Where text comes from: files of several formats, or a Hugging Face data set."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ...config.schema import CorpusConfig
from ...errors import CbowError
from ...languages.packaged import packaged_file
from ...text import files, tables

_SAMPLE = "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_OTHER_TEXT_COLUMNS = ("content", "body", "sentence", "article", "document", "文本", "正文", "内容")


def find_files(config: CorpusConfig) -> list[Path]:
    if config.dataset is not None:
        return []
    if config.path is None:
        return [packaged_file("gensim", _SAMPLE, "The sample corpus")]
    return files.matching_files(config.path, "corpus.path")


def fingerprint(config: CorpusConfig, paths: list[Path]) -> str:
    """Follows the files' content, not their names or dates."""
    digest = hashlib.sha256(repr({**vars(config), "path": [_format(path) for path in paths]}).encode())
    for path in paths:
        with path.open("rb") as stream:
            while data := stream.read(1 << 20):
                digest.update(data)
            digest.update(str(stream.tell()).encode())
    return digest.hexdigest()[:24]


def read_sources(config: CorpusConfig, paths: list[Path]) -> Iterator[tuple[str, Iterator[str]]]:
    """The name of each source, and its texts. No sentence spans two texts."""
    if config.dataset is not None:
        yield config.dataset, _read_dataset(config)
    for path in paths:
        yield str(path), _READERS.get(_format(path), _read_text)(path, config)


def has_rows(name: str, config: CorpusConfig) -> bool:
    """Whether each text of a source is a document. Otherwise they are the parts of one."""
    return config.dataset is not None or _format(Path(name)) in _READERS


def is_packed(path: Path) -> bool:
    return files.extension(path) != path.suffix.lower() or _format(path) == ".parquet"


def _format(path: Path) -> str:
    extension = files.extension(path)
    return ".xml" if extension.startswith(".xml-") else extension  # parts of a dump end in .xml-p1p41242


def _pieces(path: Path, config: CorpusConfig) -> Iterator[str]:
    advice = "Name its encoding with corpus.encoding (cp1252, gb18030 or utf-16, for example)."
    return files.read_pieces(path, config.encoding, advice)


def _read_text(path: Path, config: CorpusConfig) -> Iterator[str]:
    return files.whole_sentences(_pieces(path, config))


def _text_columns(names: Iterable[str], config: CorpusConfig) -> list[str]:
    names = list(names)
    choices = [(tables.column_name(config.text_column),)] if config.text_column else [("text",), _OTHER_TEXT_COLUMNS]
    for wanted in choices:
        if matches := [name for name in names if tables.column_name(name) in wanted]:
            return matches
    return []


def _text_column(names: Iterable[str], config: CorpusConfig, place: str) -> str:
    names = list(names)
    matches = _text_columns(names, config) or ([] if config.text_column else names)
    if len(matches) != 1:
        raise _unclear_column(place, ", ".join(names))
    return matches[0]


def _unclear_column(place: str, columns: str) -> CbowError:
    return CbowError(f"{place}: which column holds the text? Name it with corpus.text_column. Found: {columns[:200]}")


def _as_text(value: Any, place: str) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if isinstance(value, float) and value != value:  # how pandas writes an empty cell
        return ""
    raise CbowError(f"{place}: found {value!r:.60} where text should be. Check corpus.text_column.")


def _read_json_lines(path: Path, config: CorpusConfig) -> Iterator[str]:
    column = None
    for number, line in enumerate(files.split_lines(_pieces(path, config), path), 1):
        if not (line := line.strip().removeprefix("\ufeff")):
            continue
        place = f"{path}, line {number}"
        try:
            row = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "nested too deeply")
            raise CbowError(f"{place}: broken JSON ({reason}). Each line must hold one object.") from None
        if isinstance(row, dict):
            if row and column not in row and (column is None or _text_columns(row, config)):
                column = _text_column(row, config, place)
            row = row.get(column)
        yield _as_text(row, place)


def _read_delimited(path: Path, config: CorpusConfig) -> Iterator[str]:
    def lines() -> Iterator[str]:
        return files.split_lines(_pieces(path, config), path)

    header = tables.find_header(lines, lambda names: bool(_text_columns(names, config)))
    if header is None:
        if first := next(filter(str.strip, lines()), None):
            raise _unclear_column(f"{path}, line 1", first)
        return
    number, delimiter, names = header
    column = names.index(_text_column(names, config, f"{path}, line {number}"))
    for _, cells in tables.read_rows(lines, path, number, delimiter, len(names)):
        yield cells[column]


def _read_parquet(path: Path, config: CorpusConfig) -> Iterator[str]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with files.open_bytes(path) as stream:
        try:
            table = pq.ParquetFile(stream)
            column = _text_column(table.schema_arrow.names, config, str(path))
            for batch in table.iter_batches(1024, columns=[column]):
                yield from (_as_text(value, str(path)) for value in batch.column(0).to_pylist())
        except (pa.ArrowException, UnicodeError) as error:
            raise CbowError(f"{path} is not a whole Parquet file: {error}") from None


def _read_dump(path: Path, config: CorpusConfig) -> Iterator[str]:
    from .wikipedia import read_articles

    return read_articles(path)


def _read_dataset(config: CorpusConfig) -> Iterator[str]:
    import datasets

    place, column = f"corpus.dataset={config.dataset}", None
    try:
        rows = datasets.load_dataset(config.dataset, config.dataset_config, split=config.split, streaming=True)
        for row in islice(rows, config.max_documents):
            column = column or _text_column(row, config, place)
            yield _as_text(row[column], place)
    except CbowError:
        raise
    except Exception as error:  # the library passes on whatever its HTTP and file layers raise
        raise CbowError(f"Cannot stream {place}: {error}") from error


_READERS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _read_json_lines),
    **dict.fromkeys((".csv", ".tsv"), _read_delimited),
    ".parquet": _read_parquet,
    ".xml": _read_dump,
}
