"""Text files, plain or compressed, with errors that name the file and the line."""

import bz2
import codecs
import glob
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import IO, Any

from ..config.paths import user_path
from ..errors import CbowError
from ..storage.run_folder import own_files

MAX_ROW_CHARACTERS = 64_000_000
_READ_BYTES = 1 << 17  # so that a piece stays in the processor's cache
# What operating systems, Office and Spark leave beside people's files.
_HIDDEN_PREFIXES = (".", "~$", "__MACOSX")
_HIDDEN_NAMES = ("Thumbs.db", "desktop.ini", "_SUCCESS", "_metadata", "_common_metadata")
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


class UndecodableError(CbowError):
    """A file is not text in the encoding that was expected."""


def matching_files(patterns: Any, setting: str) -> list[Path]:
    """The files of a path, folder or glob, or of a list of them, each once. A run's own files are not among them."""
    written_by_run = cache(own_files)

    def is_ours(path: Path) -> bool:
        path = path.absolute()
        return any(path in written_by_run(folder) for folder in path.parents)

    found: dict[Path, Path] = {}
    for pattern in [patterns] if isinstance(patterns, str | int | os.PathLike) else patterns:
        path = user_path(str(pattern))
        inside = [file for match in _matches(path) for file in _files_under(match, is_ours)]
        if not inside or not str(pattern):
            raise CbowError(f"{setting}={pattern} matches no file.")
        found |= {file.resolve(): file for file in inside}
    return list(found.values())


def _matches(path: Path) -> list[Path]:
    """The part of the path that exists is no pattern, so a folder may be named "d[1]"."""
    if os.path.exists(path):  # noqa: PTH110  (Path.exists raises on a name that is too long)
        return [path]
    root = next(filter(os.path.isdir, path.parents), Path())
    pattern = str(path.relative_to(root))
    for spelling in (pattern, pattern.replace("[", "[[]")):
        if matches := glob.glob(spelling, root_dir=root, recursive=True):
            return sorted(root / match for match in matches)
    return []


def _files_under(path: Path, is_ours: Callable[[Path], bool]) -> Iterator[Path]:
    if path.is_file() and not is_ours(path):
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith(_HIDDEN_PREFIXES) and child.name not in _HIDDEN_NAMES:
                yield from _files_under(child, is_ours)


def extension(path: Path) -> str:
    """The extension under any compression, in lower case."""
    name = Path(path.name.lower())
    return name.with_suffix("").suffix if name.suffix in _COMPRESSED else name.suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:  # the benchmarks share a process with gensim, which needs Python 3.13
        from backports import zstd

    long_zstd = partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31})  # for zstd --long
    openers: list[Any] = [gzip.open, bz2.open, lzma.open, long_zstd]
    opener = dict(zip(_COMPRESSED, openers, strict=True)).get(path.suffix.lower())
    try:
        with opener(path) if opener else path.open("rb") as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError) as error:
        raise CbowError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def read_pieces(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The text in pieces of any size, with plain newlines. A byte-order mark overrules `encoding`."""
    cause = f"this is not {encoding} text"
    try:
        for piece in _decoded(path, encoding, "strict"):
            if "\0" in piece:
                cause = "it holds a zero byte, as binary files do, and UTF-16 with no byte-order mark"
                raise UnicodeError
            yield piece
    except UnicodeError:
        line = _first_bad_line(path, encoding)
        raise UndecodableError(f"{path}, line {line}: {cause}. Save it as UTF-8.") from None


def _decoded(path: Path, encoding: str, errors: str) -> Iterator[str]:
    import webencodings  # here, so that benchmarks.gpu does without it

    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    with open_bytes(path) as stream:
        unmarked = webencodings.Encoding(encoding, codecs.lookup(encoding))
        pieces, _ = webencodings.iter_decode(iter(partial(stream.read, _READ_BYTES), b""), unmarked, errors)
        yield from map(newlines.decode, pieces)
    yield newlines.decode("", final=True)


def has_utf8_letters(path: Path) -> bool:
    """Whether the first line that is not ASCII is UTF-8, which any other encoding would garble."""
    with suppress(UnicodeError, CbowError):
        for piece in _decoded(path, "utf-8", "surrogateescape"):
            if not piece.isascii():
                return first_undecodable(next(line for line in piece.split("\n") if not line.isascii())) < 0
    return False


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
