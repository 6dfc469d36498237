"""Helpers for NumPy, SciPy and Arrow arrays."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
