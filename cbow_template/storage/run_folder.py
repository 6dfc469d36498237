"""A run on disk. `run.json` names the last whole checkpoint, and is replaced only once that is written."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from ..config.schema import Config, CorpusConfig, IndexConfig, ModelConfig, TrainerConfig
from ..errors import CbowError
from .folders import Folder, FolderWriter, new_folder, read_json, remove_partials, write_json

FORMAT_VERSION = 1
MANIFEST = "run.json"
_DERIVED = r"lexicon|templates|lexical|search|evaluation\.json"  # from one checkpoint's weights
_OWN_NAMES = re.compile(
    rf"metrics\.json|corpus|parses|model-\d+|events\.out\.tfevents\..*|projector|projector_config\.pbtxt|{_DERIVED}"
)


@dataclass
class Progress:
    position: int = 0  # passages trained, over all epochs
    examples: int = 0
    prepare_seconds: float = 0
    train_seconds: float = 0
    is_trained: bool = False
    is_indexed: bool = False
    is_finished: bool = False


@dataclass
class RunFolder:
    path: Path
    config: Config
    fingerprint: str  # of the corpus
    progress: Progress = field(default_factory=Progress)

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        if not (path / MANIFEST).is_file():
            inside = sorted(str(found.parent) for found in path.glob(f"*/{MANIFEST}"))
            hint = f" Runs inside it: {', '.join(inside[-5:])}" if inside else " Give the output_dir of a training run."
            raise CbowError(f"{path} is not a run: it has no {MANIFEST}.{hint}")
        manifest = read_json(path / MANIFEST)
        try:
            if manifest["format_version"] != FORMAT_VERSION:
                raise CbowError(
                    f"{path} has format version {manifest['format_version']}, and this release reads version "
                    f"{FORMAT_VERSION}. Upgrade cbow-template."
                )
            sections = {"corpus": CorpusConfig, "model": ModelConfig, "trainer": TrainerConfig, "index": IndexConfig}
            saved = manifest["config"]
            config = Config(**{**saved, **{name: kind(**saved[name]) for name, kind in sections.items()}})
            return cls(path, config, manifest["fingerprint"], Progress(**manifest["progress"]))
        except (KeyError, TypeError) as error:
            raise CbowError(f"{path / MANIFEST} is damaged: {error!r}") from error

    def write(self) -> None:
        content = {"config": asdict(self.config), "fingerprint": self.fingerprint, "progress": asdict(self.progress)}
        write_json(self.path / MANIFEST, {"format_version": FORMAT_VERSION, **content})

    @property
    def identity(self) -> str:
        """Differs between any two sets of weights, and stays the same when a run is moved."""
        return repr((self.fingerprint, self.progress.position, self.progress.train_seconds, self.config.index))

    def checkpoint(self) -> Folder:
        if not self.progress.position:
            raise CbowError(f"{self.path} has no checkpoint yet. Continue it with trainer.resume=true.")
        return Folder(self.path / f"model-{self.progress.position}")

    def save_checkpoint(self, save: Callable[[FolderWriter], None]) -> None:
        name = f"model-{self.progress.position}"
        with new_folder(self.path / name) as out:
            save(out)
        self.progress.is_indexed = False
        self.write()
        remove(self.path, lambda other: other != name and bool(re.fullmatch(rf"model-\d+|{_DERIVED}", other)))


def new_run_name(prefix: str = "") -> Path:
    path = Path("runs", datetime.now().strftime(f"{prefix}%Y-%m-%d_%H-%M-%S"))
    while path.exists():
        path = path.with_name(f"{path.name}_")
    return path


def own_files(path: Path) -> list[Path]:
    return [child for child in path.iterdir() if _OWN_NAMES.fullmatch(child.name)]


def remove(path: Path, condition: Callable[[str], bool] = bool) -> None:
    """Only what a run writes is ever deleted."""
    for child in own_files(path):
        if condition(child.name):
            shutil.rmtree(child) if child.is_dir() else child.unlink()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the only writer of a run's folder. A folder made here and left empty is taken away again."""
    from filelock import FileLock, Timeout

    is_new = not path.exists()
    path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise CbowError(f"Another run is writing to {path}. Wait for it, or choose another output_dir.") from None
    try:
        remove_partials(path)
        yield
    finally:
        if not (path / MANIFEST).exists():
            with suppress(OSError):
                (path / ".lock").unlink()
                if is_new:
                    path.rmdir()
        lock.release()
