"""Text files, plain or compressed, with errors that name the file and the line."""

import bz2
import glob
import gzip
import io
import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from ..errors import CbowError

MAX_ROW_CHARACTERS = 64_000_000
_READ_CHARACTERS = 1 << 20
_RUN_MARKERS = ("run.json", "corpus/sizes.json")  # a run saved among the texts is not text


def _open_zstd(path: Path) -> Any:
    import pyarrow as pa

    return pa.input_stream(path, compression="zstd")


_DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}


def matching_files(patterns: Any, setting: str) -> list[Path]:
    """The files of a path, folder or glob, or of a list of them, each once."""
    found: dict[Path, Path] = {}
    for pattern in [patterns] if isinstance(patterns, str | int | os.PathLike) else patterns:
        path = Path(str(pattern)).expanduser()
        matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))
        inside = [file for match in matches for file in _files_under(match)]
        if not inside or not str(pattern):
            raise CbowError(f"{setting}={pattern} matches no file.")
        found |= {file.resolve(): file for file in inside}
    return list(found.values())


def _files_under(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir() and not all((path / marker).exists() for marker in _RUN_MARKERS):
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS")):
                yield from _files_under(child)


def extension(path: Path) -> str:
    """The extension under any compression, in lower case."""
    name = Path(path.name.lower())
    return name.with_suffix("").suffix if name.suffix in _DECOMPRESSORS else name.suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    opener = _DECOMPRESSORS.get(path.suffix.lower())
    try:
        with opener(path) if opener else path.open("rb") as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise CbowError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def read_pieces(path: Path, encoding: str = "utf-8", advice: str = "Save it as UTF-8.") -> Iterator[str]:
    """The text in pieces of any size, with plain newlines and no byte-order mark."""
    try:
        for piece in _decoded(path, encoding, "strict"):
            if "\0" in piece:
                raise UnicodeError
            yield piece
    except UnicodeError:
        line = _first_bad_line(path, encoding)
        raise CbowError(f"{path}, line {line}: this is not {encoding} text. {advice}") from None


def _decoded(path: Path, encoding: str, errors: str) -> Iterator[str]:
    with open_bytes(path) as stream:
        reader = io.TextIOWrapper(stream, encoding, errors)
        piece = reader.read(_READ_CHARACTERS).removeprefix("\ufeff")
        while piece:
            yield piece
            piece = reader.read(_READ_CHARACTERS)


def _first_bad_line(path: Path, encoding: str) -> int:
    line = 1
    with suppress(UnicodeError):
        for piece in _decoded(path, encoding, "surrogateescape"):
            if (bad := first_undecodable(piece)) >= 0:
                return line + piece.count("\n", 0, bad)
            line += piece.count("\n")
    return line


def first_undecodable(piece: str) -> int:
    try:
        piece.encode()
    except UnicodeEncodeError as error:
        return error.start
    return piece.find("\0")  # binary files and UTF-16 decode as UTF-8, but hold zeros


def split_lines(pieces: Iterator[str], path: Path) -> Iterator[str]:
    held: list[str] = []
    number = 1
    for piece in pieces:
        first, *rest = piece.split("\n")
        held.append(first)
        if sum(map(len, held)) > MAX_ROW_CHARACTERS:
            raise CbowError(f"{path}, line {number}: over the limit of {MAX_ROW_CHARACTERS:,} characters.")
        if rest:
            yield "".join(held)
            yield from rest[:-1]
            held, number = [rest[-1]], number + len(rest)
    if last := "".join(held):
        yield last


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a UTF-8 file that hold anything."""
    lines = enumerate(split_lines(read_pieces(path), path), 1)
    return ((number, line) for number, line in lines if line.strip())


_SURE_SENTENCE_END = re.compile(r"(?s).*(?:[a-z]{5}[.!?](?=\s[A-Z])|。(?=\w))")


def whole_sentences(pieces: Iterator[str]) -> Iterator[str]:
    """Cut the pieces again at line ends or, in a very long line, at the best place that it has."""
    held = ""
    for piece in pieces:
        held += piece
        cut = held.rfind("\n") + 1
        if not cut and len(held) > _READ_CHARACTERS:
            sentence = _SURE_SENTENCE_END.match(held)
            cut = sentence.end() if sentence else held.rfind(" ") + 1 or len(held)
        if cut:
            yield held[:cut]
            held = held[cut:]
    yield held
