"""Smaller files for the indexes of a small run, which are quick to unpack whole."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit

_MIN_BYTES = 1 << 18


def pack(file: Path) -> None:
    """Turn a large .npy file into a .npz file. Unit vectors keep a byte for each number, and all else is exact."""
    if file.stat().st_size < _MIN_BYTES or not (members := _encoded(np.load(file))):
        return
    with zipfile.ZipFile(file.with_suffix(".npz"), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, values in members.items():
            is_dense = name == "directions" and values.any(1).mean() > 0.5
            np.save(data := io.BytesIO(), values)
            archive.writestr(f"{name}.npy", data.getbuffer(), zipfile.ZIP_STORED if is_dense else None)
    file.unlink()


def _encoded(values: Array) -> dict[str, Array]:
    if values.ndim == 2 and values.dtype == np.float32:
        squares = np.einsum("ij,ij->i", values, values)
        if not np.all((np.abs(squares - 1) < 1e-3) | (squares == 0)):
            return {}  # dense floats hardly compress
        values *= 127 / np.maximum(np.abs(values).max(1, keepdims=True), 1e-12)
        return {"directions": values.round().astype(np.int8)}
    if values.ndim == 2 and values.dtype == np.float16:  # tables of relations, which are mostly zero
        is_set = values.view(np.uint16) != 0
        return {"is_set": np.packbits(is_set), "shape": np.array(values.shape), "nonzero": values[is_set]}
    if values.ndim == 1 and values.dtype == np.int64:  # mostly sorted keys
        return {"steps": np.diff(values, prepend=0)}
    return {"values": values}


def _decoded(members: Mapping[str, Array]) -> Array:
    if "directions" in members:
        return unit(members["directions"].astype(np.float32))
    if "is_set" in members:
        values = np.zeros(members["shape"], np.float16)
        values.ravel()[np.flatnonzero(np.unpackbits(members["is_set"]).view(bool))] = members["nonzero"]
        return values
    return members["steps"].cumsum() if "steps" in members else members["values"]


def unpack(data: bytes) -> Array:
    try:
        with np.load(io.BytesIO(data)) as archive:
            values = _decoded(archive)
    except Exception as error:  # zipfile, zlib and NumPy each have errors of their own
        raise ValueError(error) from error
    values.flags.writeable = False
    return values
