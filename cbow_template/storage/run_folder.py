"""The one owner of a run on disk. It builds beside what queries read, and then switches in one step."""

import copy
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ..errors import CbowError
from .atomic import read_json, replacing, write_json
from .folders import Folder, FolderWriter, files_of, new_folder, remove_folder, remove_partials
from .manifest import MANIFEST, METRICS, PROJECTOR_CONFIG, Manifest, State

EVALUATION = "evaluation.json"
_LOCK = ".cbow-lock"
_PUBLISHED = (METRICS, PROJECTOR_CONFIG)  # other tools look for these by name


class Snapshot:
    """A run as it is now, whatever is written to its folder afterwards."""

    def __init__(self, path: Path, state: State | None = None) -> None:
        self.path, self.state = path, state or Manifest.read(path).current
        while True:
            try:
                self.parts = {part: Folder(path / name) for part, name in self.state.parts.items()}
                return
            except CbowError:
                if state or (newer := Manifest.read(path).current).parts == self.state.parts:
                    raise
                self.state = newer  # a writer switched while we were opening

    def part(self, name: str) -> Folder:
        if "model" not in self.parts:
            raise CbowError(f"{self.path} has no checkpoint yet. Continue it with trainer.resume=true.")
        if name not in self.parts:
            raise CbowError(f"{self.path} has weights but no index yet. Make it with: cbow-template index {self.path}")
        return self.parts[name]

    @property
    def identity(self) -> str:
        """Differs between any two runs, and stays the same when one is moved."""
        state = self.state
        checksums = [
            part.json("checksums")
            for name, part in sorted(self.parts.items())
            if "checksums" in part and name != "projector"
        ]
        return repr((state.fingerprint, state.progress.position, state.progress.train_seconds, checksums))

    def verify(self) -> bool:
        """False if some part, of format 1, has only its files' sizes to check."""
        return all([folder.verify() for folder in self.parts.values()])  # noqa: C419


class RunFolder:
    """The writer, from `writing`. It changes `state`, which is the current run unless that must go on answering."""

    def __init__(self, path: Path) -> None:
        self.path, self._naming = path, threading.Lock()
        self.manifest = Manifest.read(path) if (path / MANIFEST).exists() else None
        if not self.manifest and (taken := [name for name in _PUBLISHED if (path / name).exists()]):
            raise CbowError(f"{path} is not a run, and a run would replace its {taken[0]}. Choose another output_dir.")

    def begin(self, state: State, replaces: bool = True) -> None:
        """Record a run before any work is done on it. With `replaces`, it takes the place of unfinished work."""
        self.state = state = copy.deepcopy(state)
        manifest = self.manifest = self._manifest = self.manifest or Manifest(state)
        if not replaces:
            return  # it is recorded only when it is whole
        is_continued = state.parts.get("model") == manifest.current.parts.get("model")
        if "model" not in manifest.current.parts or (is_continued and not manifest.current.is_indexed):
            manifest.current, manifest.next = state, None
        else:
            manifest.next = state
        self.save()

    @contextmanager
    def new_part(self, part: str, is_packed: bool = False) -> Iterator[FolderWriter]:
        """Readers get it at the next `save` or `finish`."""
        manifest, name = self._manifest, part
        with self._naming:
            while name in manifest.folders or (self.path / name).exists():
                manifest.serial += 1
                name = f"{part}-{manifest.serial}"
            manifest.folders.append(name)
            self._recorded().write(self.path)
        with new_folder(self.path / name, is_packed) as out:
            yield out
        self.state.parts[part] = name

    def _recorded(self) -> Manifest:
        """What is on disk, with the folders that we own now. Progress in memory may be ahead of the checkpoint."""
        recorded = Manifest.read(self.path)
        recorded.folders, recorded.serial = self._manifest.folders, self._manifest.serial
        return recorded

    def add_file(self, name: str) -> None:
        self.state.files.append(name)
        self._manifest.files.append(name)
        self.save()

    def open(self, part: str) -> Folder:
        return Folder(self.path / self.state.parts[part])

    def snapshot(self) -> Snapshot:
        return Snapshot(self.path, self.state)

    def sources(self) -> Snapshot:
        """What indexes are made from. The old ones are left unread, so that damaged ones can be replaced."""
        return Snapshot(self.path, replace(self.state, parts=self.state.sources))

    def save(self) -> None:
        """Record the state, then delete what no state needs."""
        manifest = self._manifest
        manifest.write(self.path)
        states = [state for state in (manifest.current, manifest.next) if state]
        needed = {name for state in states for name in [*state.parts.values(), *state.files]}
        folders = [name for name in manifest.folders if name in needed or not remove_folder(self.path / name)]
        files = [name for name in manifest.files if name in needed or not self._remove_file(name)]
        if (folders, files) != (manifest.folders, manifest.files):
            manifest.folders, manifest.files = folders, files
            manifest.write(self.path)

    def _remove_file(self, name: str) -> bool:
        try:
            (self.path / name).unlink(missing_ok=True)
        except PermissionError:
            return False
        with suppress(OSError):
            for parent in list(Path(name).parents)[:-1]:
                (self.path / parent).rmdir()
        return True

    def finish(self) -> None:
        """Make the state the one that queries read."""
        manifest, state = self._manifest, self.state
        has_new_weights = state.parts["model"] != manifest.current.parts.get("model")
        manifest.current, manifest.next = state, None if manifest.next is state else manifest.next
        self.save()
        if state.metrics:
            write_json(self.path / METRICS, state.metrics)
        if "projector" in state.parts:
            config = (self.path / state.parts["projector"] / PROJECTOR_CONFIG).read_text()
            with replacing(self.path / PROJECTOR_CONFIG) as partial:
                partial.write_text(config.replace("{folder}", state.parts["projector"]))
        elif has_new_weights:
            (self.path / PROJECTOR_CONFIG).unlink(missing_ok=True)
        if has_new_weights and _is_our_evaluation(self.path / EVALUATION):
            (self.path / EVALUATION).unlink()

    @property
    def is_replacing(self) -> bool:
        return self._manifest.next is self.state

    def abandon_changes(self, earlier: State) -> None:
        """Go back to the state that was resumed, when no training has been added to it."""
        earlier.files = self.state.files
        if self.is_replacing and earlier.parts == self._manifest.current.parts:
            self._manifest.next = None
            self.save()
        else:
            self.begin(earlier)

    def abandon(self) -> None:
        """Forget a run that cannot be continued. Any run that it was to replace stays."""
        manifest = self._manifest
        is_alone = not self.is_replacing
        if is_alone:
            self.state.parts, self.state.files = {}, []
        manifest.next = None
        self.save()
        if is_alone and not manifest.folders:
            (self.path / MANIFEST).unlink()


def _is_our_evaluation(file: Path) -> bool:
    with suppress(CbowError, KeyError, TypeError):
        content = read_json(file)
        return "scores" in content and "checkpoint" in content["settings"]
    return False


def own_files(path: Path) -> set[Path]:
    """Every file that a run wrote into a folder. It is empty if the folder is not a run."""
    try:
        manifest = Manifest.read(path)
    except CbowError:
        return set()
    loose = [MANIFEST, *_PUBLISHED, *manifest.files, *[EVALUATION] * _is_our_evaluation(path / EVALUATION)]
    inside = (file for name in manifest.folders for file in files_of(path / name))
    return {*(path / name for name in loose), *inside, *path.glob("events.out.tfevents.*")}


def new_run_name(prefix: str = "") -> Path:
    path = Path("runs", datetime.now().strftime(f"{prefix}%Y-%m-%d_%H-%M-%S"))
    while path.exists():
        path = path.with_name(f"{path.name}_")
    return path


@contextmanager
def writing(path: Path) -> Iterator[RunFolder]:
    """Be the only writer of a run's folder. A folder made here and left empty is taken away again."""
    from filelock import FileLock, Timeout

    is_new = not path.exists()
    path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / _LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise CbowError(f"Another run is writing to {path}. Wait for it, or choose another output_dir.") from None
    try:
        remove_partials(path)
        yield RunFolder(path)
    finally:
        is_empty = not (path / MANIFEST).exists()
        lock.release()
        if is_empty:
            with suppress(OSError):
                (path / _LOCK).unlink(missing_ok=True)
                if is_new:
                    path.rmdir()
