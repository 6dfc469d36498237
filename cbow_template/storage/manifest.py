"""`run.json`: which parts make up a run, and which files in its folder are ours."""

from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from ..config.schema import Config, CorpusConfig, IndexConfig, ModelConfig, TrainerConfig
from ..errors import CbowError
from .atomic import read_json, write_json
from .folders import SIZES

FORMAT_VERSION = 2
MANIFEST, METRICS, PROJECTOR_CONFIG = "run.json", "metrics.json", "projector_config.pbtxt"
INDEXES = ("lexicon", "wildcards", "templates", "substitutes")


@dataclass
class Progress:
    position: int = 0  # passages trained, over all epochs
    examples: int = 0
    restarts: int = 0  # each at a lower rate
    prepare_seconds: float = 0
    train_seconds: float = 0
    is_trained: bool = False
    is_finished: bool = False


@dataclass
class State:
    """One whole run."""

    config: Config
    directory: str = "."  # where the settings' relative paths start
    fingerprint: str = ""  # of the corpus's files
    progress: Progress = field(default_factory=Progress)
    parts: dict[str, str] = field(default_factory=dict)  # the folder of each, such as "corpus" or "model"
    files: list[str] = field(default_factory=list)  # its TensorBoard events
    metrics: dict[str, Any] = field(default_factory=dict)

    @property
    def sources(self) -> dict[str, str]:
        """The parts that are not made from the weights."""
        return {part: name for part, name in self.parts.items() if part not in (*INDEXES, "projector")}

    @property
    def is_indexed(self) -> bool:
        return all(name in self.parts for name in INDEXES)


@dataclass
class Manifest:
    current: State  # which queries read
    next: State | None = None  # being built beside it
    folders: list[str] = field(default_factory=list)  # every one that we wrote and have not yet deleted
    files: list[str] = field(default_factory=list)
    serial: int = 1  # numbers the folders whose plain names are taken

    def write(self, path: Path) -> None:
        content = asdict(self)
        write_json(path / MANIFEST, {"format_version": FORMAT_VERSION, **content.pop("current"), "writer": content})

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        if not (path / MANIFEST).is_file():
            inside = sorted(str(found.parent) for found in path.glob(f"*/{MANIFEST}"))
            hint = f" Runs inside it: {', '.join(inside[-5:])}" if inside else " Give the output_dir of a training run."
            raise CbowError(f"{path} is not a run: it has no {MANIFEST}.{hint}")
        saved = read_json(path / MANIFEST)
        try:
            if (version := saved["format_version"]) not in (1, FORMAT_VERSION):
                raise CbowError(
                    f"{path} has format version {version}, and this release reads up to version {FORMAT_VERSION}. "
                    "Upgrade cbow-template."
                )
            if version == 1:
                saved = _from_format_1(saved, path)
            writer = saved.pop("writer")
            manifest = cls(**writer | {"current": _state(saved), "next": writer["next"] and _state(writer["next"])})
            for name in [*manifest.folders, *manifest.files]:
                if Path(name).anchor or ".." in Path(name).parts:
                    raise ValueError(f"{name} lies outside the run")
            return manifest
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise CbowError(f"{path / MANIFEST} is damaged, or is not ours: {error!r}") from error


def _state(saved: dict[str, Any]) -> State:
    sections = {"corpus": CorpusConfig, "model": ModelConfig, "trainer": TrainerConfig, "index": IndexConfig}
    config = Config(**saved["config"] | {name: kind(**saved["config"][name]) for name, kind in sections.items()})
    values = {each.name: saved[each.name] for each in fields(State) if each.name in saved}
    values.update(config=config, progress=Progress(**saved["progress"]))
    return State(**values)


def _from_format_1(saved: dict[str, Any], path: Path) -> dict[str, Any]:
    """Its parts had fixed names. Its events cannot be told from a user's own, so they are never deleted."""
    parts = {"corpus": "corpus", "parses": "parses", "model": f"model-{saved['progress']['position']}"}
    indexes = dict(zip(INDEXES, ("lexicon", "search", "templates", "lexical"), strict=True))
    folders = [name for name in (parts | indexes).values() if (path / name / SIZES).exists()]
    if saved["progress"].pop("is_indexed"):
        parts |= indexes
    if "parses" not in folders:
        del parts["parses"]
    if not saved["progress"]["position"]:
        parts = {}
    files = [f"projector/templates/{name}.tsv" for name in ("tensors", "metadata")]
    metrics = read_json(path / METRICS) if (path / METRICS).exists() else {}
    writer = {"next": None, "folders": folders, "files": files}
    return saved | {"parts": parts, "files": files, "metrics": metrics, "writer": writer}
