"""Paths as users type them, and the folders that ship with the package."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """`Path.expanduser` would refuse a name such as ~tmp, which is nobody's home."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def bundled(folder: str) -> Path:
    """`conf` or `data`, which lie beside the package in a checkout and inside it in a wheel."""
    inside = Path(__file__).resolve().parents[1] / folder
    return inside if inside.is_dir() else inside.parent.parent / folder
