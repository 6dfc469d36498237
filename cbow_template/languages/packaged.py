"""Data files that other packages install."""

from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from ..errors import CbowError


def packaged_file(requirement: str, path: str, what: str) -> Path:
    """Found without importing the package, since some take seconds to import."""
    try:
        file = Path(str(distribution(requirement.partition("==")[0]).locate_file(path)))
        if file.exists():
            return file
    except PackageNotFoundError:
        pass
    raise CbowError(f"{what} is not installed. Get it with: pip install {requirement}")
