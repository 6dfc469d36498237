"""The machine's cache: what is slow to make, and can be made again."""

import hashlib
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import CbowError
from .folders import Folder, FolderWriter, new_folder, remove_partials

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    """Private to the user, since it holds their text."""
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    path = Path(os.environ.get("CBOW_TEMPLATE_CACHE") or base / "cbow-template")
    with suppress(OSError):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path if path.is_dir() and os.access(path, os.W_OK) else Path(_temporary_cache(path).name)


@cache
def _temporary_cache(unwritable: Path) -> TemporaryDirectory[str]:
    """Services often have no home to write to, and must still answer."""
    log.warning("Cannot write to %s. Set CBOW_TEMPLATE_CACHE, so that work is not repeated.", unwritable)
    return TemporaryDirectory(prefix="cbow-template-", ignore_cleanup_errors=True)


def cached(name: str, key: object, write: Callable[[FolderWriter], None], verifies: bool = False) -> Folder:
    """A folder that is written once for each key. The key's `repr` must hold all that decides the content."""
    home = cache_folder() / f"{name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}"

    def stored() -> Folder:
        folder = Folder(home / "files")
        if verifies:
            folder.verify()
        return folder

    with suppress(CbowError):  # one that is absent or damaged is made again
        return stored()
    from filelock import FileLock

    home.mkdir(mode=0o700, exist_ok=True)
    with FileLock(home / ".lock"):
        with suppress(CbowError):  # another process may have written it meanwhile
            return stored()
        remove_partials(home)
        with new_folder(home / "files") as out:
            write(out)
    return Folder(home / "files")
