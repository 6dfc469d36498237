"""Folders of arrays, strings and JSON that appear whole or not at all. Nothing is pickled."""

import json
import os
import re
import shutil
import tempfile
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Array
from ..errors import CbowError

SIZES = "sizes.json"
PARTIAL = ".partial-"
_EARLY_STRINGS = 1 << 18


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file that takes the place of `path` once it is written."""
    partial = path.with_name(f"{PARTIAL}{os.getpid()}-{path.name}")
    try:
        yield partial
        _flush(partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", "utf-8")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_text("utf-8-sig"))
    except (FileNotFoundError, ValueError) as error:
        raise CbowError(f"{path} is missing or damaged: {error}") from error


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


class Strings:
    """A mapped list of strings, none of which holds a newline."""

    def __init__(self, data: Array, ends: Array) -> None:
        self._data, self._ends = data.data, ends.data

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._data[self._ends[index] : self._ends[index + 1] - 1], "utf-8")

    def find(self, text: str) -> int:
        """The index of a string other than the first, or -1. Late ones take a scan."""
        if index := self._early.get(text):
            return index
        match = re.search(b"\n" + re.escape(text.encode()) + b"\n", self._data)
        return bisect_left(self._ends, match.start() + 1) if match else -1

    @cached_property
    def _early(self) -> dict[str, int]:
        return {text: index for index, text in enumerate(self.tolist(min(len(self), _EARLY_STRINGS)))}

    def tolist(self, stop: int | None = None) -> list[str]:
        end = self._ends[len(self) if stop is None else stop]
        return str(self._data[:end], "utf-8").split("\n")[:-1]


class Folder:
    """A finished folder. Opening it checks that no file was lost or cut short."""

    def __init__(self, path: Path) -> None:
        self.path = path
        for name, size in read_json(path / SIZES).items():
            file = path / name
            if not file.is_file() or file.stat().st_size != size:
                raise CbowError(f"{file} is missing or truncated. Copy it again, or train again.")

    def array(self, name: str) -> Array:
        file = self.path / f"{name}.npy"
        if name.endswith(".probability") and not file.exists():
            file = self.path / f"{name.removesuffix('.probability')}.chance.npy"  # its name in format 1
        try:
            return np.asarray(np.load(file, mmap_mode="r"))
        except (ValueError, EOFError) as error:
            raise CbowError(f"{file} is damaged. Copy it again, or train again.") from error

    def strings(self, name: str) -> Strings:
        return Strings(self.array(f"{name}.text"), self.array(f"{name}.ends"))

    def json(self, name: str) -> Any:
        return read_json(self.path / f"{name}.json")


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
def new_folder(path: Path) -> Iterator[FolderWriter]:
    with scratch_folder(path.parent) as scratch:
        staged = scratch / "new"
        staged.mkdir()
        yield FolderWriter(staged)
        files = sorted(staged.iterdir())
        for file in files:
            _flush(file)
        write_json(staged / SIZES, {file.name: file.stat().st_size for file in files})
        if path.exists():
            path.rename(scratch / "old")
        staged.rename(path)


def link_folder(source: Path, path: Path) -> None:
    """Give `path` the files of `source`, sharing their disk space where the file system can."""
    with new_folder(path) as out:
        for name in read_json(source / SIZES):
            try:
                os.link(source / name, out.path / name)
            except OSError:
                shutil.copyfile(source / name, out.path / name)


def remove_partials(parent: Path) -> None:
    """Delete what a killed process left behind. The caller holds the folder's lock."""
    for path in parent.glob(f"{PARTIAL}*"):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
