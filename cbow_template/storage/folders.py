"""Folders of arrays, strings and JSON that appear whole or not at all. Nothing is pickled."""

import gc
import io
import json
import mmap
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tokenize import TokenError
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Array
from ..errors import CbowError
from .atomic import PARTIAL, flush, read_json, write_json
from .strings import Strings

SIZES, _CHECKSUMS = "sizes.json", "checksums.json"
_MIN_MAPPED_BYTES = 1 << 18  # each map holds a file descriptor
_HEADER_BYTES = 4096
_maps: WeakValueDictionary[tuple[Path, int], mmap.mmap] = WeakValueDictionary()  # by their folder


class Folder:
    """A finished folder. All of its files are opened at once, so it stays whole if they are then deleted."""

    def __init__(self, path: Path) -> None:
        self.path, resolved = path, path.resolve()
        self._contents: dict[str, Any] = {}
        self._unpacked: dict[str, Array] = {}
        for name, size in _listing(path).items():
            try:
                with (path / name).open("rb") as file:
                    is_small = size < _MIN_MAPPED_BYTES
                    data: Any = file.read() if is_small else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            except (FileNotFoundError, ValueError):  # an empty file cannot be mapped
                data = None
            if data is None or len(data) != size:
                raise CbowError(f"{path / name} is missing or truncated. Copy it again, or train again.")
            self._contents[name] = data
            if not is_small:
                _maps[resolved, id(data)] = data

    def __contains__(self, name: str) -> bool:
        return any(name + ending in self._contents for ending in (".npy", ".npz", ".json", ".text.npy", ".text.npz"))

    def array(self, name: str) -> Array:
        if name.endswith(".probability") and name not in self:
            name = name.replace(".probability", ".chance")  # its name in format 1
        try:
            if f"{name}.npz" not in self._contents:
                return _view(self._contents[f"{name}.npy"])
            if name not in self._unpacked:
                from .packing import unpack

                self._unpacked[name] = unpack(self._contents[f"{name}.npz"])
            return self._unpacked[name]
        except (KeyError, ValueError, TypeError, SyntaxError, TokenError) as error:
            raise _damaged(self.path / f"{name}.npy") from error

    def strings(self, name: str) -> Strings:
        return Strings(self.array(f"{name}.text"), self.array(f"{name}.ends"))

    def json(self, name: str) -> Any:
        try:
            return json.loads(self._contents[f"{name}.json"][:])
        except (KeyError, ValueError) as error:
            raise _damaged(self.path / f"{name}.json") from error

    def verify(self) -> bool:
        """Read every byte, and refuse any that has changed. False if the folder, of format 1, has no checksums."""
        if _CHECKSUMS not in self._contents:
            return False
        expected = self.json("checksums")
        for name, data in self._contents.items():
            if name != _CHECKSUMS and zlib.crc32(data) != expected.get(name):
                raise _damaged(self.path / name)
        return True

    def copy_to(self, out: "FolderWriter") -> None:
        for name, data in self._contents.items():
            if name != _CHECKSUMS:
                (out.path / name).write_bytes(data)


def _listing(path: Path) -> dict[str, int]:
    sizes = read_json(path / SIZES)
    if not isinstance(sizes, dict) or any(Path(name).name != name or type(sizes[name]) is not int for name in sizes):
        raise _damaged(path / SIZES)
    return sizes


def _damaged(file: Path) -> CbowError:
    return CbowError(f"{file} is damaged. Copy it again, or train again.")


def _view(data: Any) -> Array:
    """The array in the bytes of a .npy file, without a copy."""
    header = io.BytesIO(data[:_HEADER_BYTES])
    np.lib.format.read_magic(header)
    shape, _, dtype = np.lib.format.read_array_header_1_0(header)
    return np.frombuffer(data, dtype, offset=header.tell()).reshape(shape)


class FolderWriter:
    """Appends to named arrays, so that none has to fit in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lengths: dict[str, int] = {}

    def append(self, name: str, values: Any, dtype: DTypeLike | None = None) -> None:
        values = np.ascontiguousarray(values, dtype)
        file = self.path / f"{name}.npy"
        length = self._lengths.get(name, 0) + len(values)
        header = np.lib.format.header_data_from_array_1_0(values)
        header["shape"] = (length, *values.shape[1:])
        with file.open("r+b" if name in self._lengths else "wb") as stream:
            # NumPy pads the header so that the first axis can grow in place.
            np.lib.format.write_array_header_1_0(stream, header)
            stream.seek(0, os.SEEK_END)
            stream.write(values.reshape(-1).view(np.uint8).data)
        self._lengths[name] = length

    def append_strings(self, name: str, values: Sequence[str]) -> None:
        data = np.frombuffer("\n".join([*values, ""]).encode(), np.uint8)
        if f"{name}.ends" not in self._lengths:
            self.append(f"{name}.ends", [0], np.int64)
        start = self._lengths.get(f"{name}.text", 0)
        self.append(f"{name}.ends", np.flatnonzero(data == ord("\n")) + start + 1, np.int64)
        self.append(f"{name}.text", data)

    def append_columns(self, prefix: str, batches: Iterable[dict[str, Array]]) -> None:
        for batch in batches:
            for name, values in batch.items():
                self.append(f"{prefix}.{name}", values)

    def mapped(self, name: str) -> Array:
        """What was appended so far, writable in place."""
        return np.asarray(np.load(self.path / f"{name}.npy", mmap_mode="r+"))

    def json(self, name: str, value: Any) -> None:
        write_json(self.path / f"{name}.json", value)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=PARTIAL, dir=parent) as scratch:
        yield Path(scratch)


@contextmanager
def new_folder(path: Path, is_packed: bool = False) -> Iterator[FolderWriter]:
    with scratch_folder(path.parent) as scratch:
        staged = scratch / "new"
        staged.mkdir()
        yield FolderWriter(staged)
        if is_packed:
            from .packing import pack

            for file in list(staged.glob("*.npy")):
                pack(file)
        write_json(staged / _CHECKSUMS, {file.name: _checksum(file) for file in sorted(staged.iterdir())})
        files = sorted(staged.iterdir())
        for file in files:
            flush(file)
        write_json(staged / SIZES, {file.name: file.stat().st_size for file in files})
        if path.exists():
            path.rename(scratch / "old")
        staged.rename(path)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while data := file.read(1 << 20):
            checksum = zlib.crc32(data, checksum)
    return checksum


def files_of(path: Path) -> list[Path]:
    """What we wrote into a folder. The list itself comes last, so that deleting them can be begun again."""
    try:
        return [path / name for name in [*_listing(path), SIZES]]
    except (CbowError, NotADirectoryError):
        return []


def remove_folder(path: Path) -> bool:
    """Delete our own files, and the folder if that empties it. False if some are in use, which Windows forbids."""

    def is_mapped() -> bool:
        return any(folder == path.resolve() for folder, _ in list(_maps))

    if is_mapped():
        gc.collect()  # a run that was dropped may still be waiting for the collector
    if is_mapped():
        return False
    try:
        for file in files_of(path):
            file.unlink(missing_ok=True)
    except PermissionError:
        return False
    with suppress(OSError):
        path.rmdir()
    return True


def remove_partials(parent: Path) -> None:
    """Delete what a killed process left behind. The caller holds the folder's lock."""
    for path in parent.glob(f"{PARTIAL}*"):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
