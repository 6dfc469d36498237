"""The folders `conf` and `data`, which lie beside the package in a checkout and inside it in a wheel."""

from pathlib import Path


def bundled(folder: str) -> Path:
    inside = Path(__file__).resolve().parents[1] / folder
    return inside if inside.is_dir() else inside.parent.parent / folder
