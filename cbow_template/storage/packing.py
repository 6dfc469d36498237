"""Smaller files for the indexes of a small run, which are quick to unpack whole."""

import io
import zipfile
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit

_MIN_BYTES = 1 << 18


def pack(file: Path) -> None:
    """Turn a large .npy file into a .npz file. Unit vectors keep a byte for each number, and all else is exact."""
    if file.stat().st_size < _MIN_BYTES:
        return
    values, name, compression = np.load(file), "values", zipfile.ZIP_DEFLATED
    if values.ndim == 2 and values.dtype == np.float32:
        squares = np.einsum("ij,ij->i", values, values)
        if not np.all((np.abs(squares - 1) < 1e-3) | (squares == 0)):
            return  # dense floats hardly compress
        values *= 127 / np.maximum(np.abs(values).max(1, keepdims=True), 1e-12)
        values, name = values.round().astype(np.int8), "directions"
        compression = zipfile.ZIP_STORED if squares.mean() > 0.5 else compression
    with (
        zipfile.ZipFile(file.with_suffix(".npz"), "w", compression, compresslevel=1) as archive,
        archive.open(f"{name}.npy", "w", force_zip64=True) as stream,
    ):
        np.save(stream, values)
    file.unlink()


def unpack(data: bytes) -> Array:
    try:
        with np.load(io.BytesIO(data)) as archive:
            values = archive["values"] if "values" in archive else unit(archive["directions"].astype(np.float32))
    except Exception as error:  # zipfile, zlib and NumPy each have errors of their own
        raise ValueError(error) from error
    values.flags.writeable = False
    return np.asarray(values)
