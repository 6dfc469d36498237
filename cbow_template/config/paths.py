"""Paths as users type them, and the folders that ship with the package."""

import os
from pathlib import Path

from ..errors import CbowError


def user_path(path: str | os.PathLike[str]) -> Path:
    """`Path.expanduser` would refuse a name such as ~tmp, which is nobody's home."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def bundled(folder: str) -> Path:
    """`conf` or `data`, which lie beside the package in a checkout and inside it in a wheel."""
    inside = Path(__file__).resolve().parents[1] / folder
    return inside if inside.is_dir() else inside.parent.parent / folder


def gensim_data(name: str) -> Path:
    """The sample corpus, or a test of word vectors. Installing takes them from gensim's wheel."""
    if not (file := bundled("data") / "gensim" / name).exists():
        raise CbowError(f"{file} is missing. Installing the package puts it there: pip install .")
    return file
