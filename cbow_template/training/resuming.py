"""Which run a job continues, if any, and with what settings."""

import copy
import glob
from collections.abc import Set
from dataclasses import fields
from pathlib import Path

from ..config.paths import user_path
from ..config.schema import Config, setting
from ..errors import CbowError
from ..storage.manifest import State
from ..storage.run_folder import RunFolder

_SECTIONS = ("corpus", "model", "trainer", "index")
_OF_THIS_COMMAND = ("trainer.resume", "trainer.overwrite")
# These say how a run is carried out. The corpus is compared by its content, and indexes are made again.
_MAY_CHANGE = ("corpus.", "index.") + tuple(
    f"trainer.{name}" for name in ("threads", "device", "checkpoint_seconds", "concurrency", "stale_step", "gold")
)
_OF_A_PRESET = {"model": {"model.predict", "model.slots", "model.scorer"}, "corpus": {"corpus.path", "corpus.dataset"}}


def starting_state(folder: RunFolder, config: Config, stated: Set[str]) -> State:
    """`stated` holds the keys that the user gave, since a value that equals the default does not show it."""
    stated = set(stated).union(*(keys for group, keys in _OF_A_PRESET.items() if group in stated))
    manifest, fresh = folder.manifest, State(config, directory=str(Path.cwd()))
    if manifest is None:
        if config.trainer.resume and not _names_corpus(config, stated):
            raise CbowError(f"There is no run to resume in {folder.path}. Check output_dir, or name a corpus.")
        return fresh
    latest = manifest.next or manifest.current
    if config.trainer.resume:
        return _resumed(latest, config, stated)
    if "model" in manifest.current.parts and not config.trainer.overwrite:
        what = "a finished run" if latest.progress.is_finished else "a run that trainer.resume=true would continue"
        raise CbowError(
            f"{folder.path} holds {what}. Choose another output_dir, or replace it with trainer.overwrite=true."
        )
    return fresh


def _names_corpus(config: Config, stated: Set[str]) -> bool:
    return config.corpus.path is not None or config.corpus.dataset is not None or "corpus.path" in stated


def _resumed(saved: State, given: Config, stated: Set[str]) -> State:
    """Settings that were left out are the saved run's. Others must agree with it."""
    state, defaults = copy.deepcopy(saved), Config()
    config, state.directory = state.config, str(Path.cwd())
    if not _names_corpus(given, stated):
        _anchor_paths(config, Path(saved.directory))
    else:
        config.corpus.path, config.corpus.dataset = given.corpus.path, given.corpus.dataset
    keys = ["seed", "base", *(f"{name}.{each.name}" for name in _SECTIONS for each in fields(getattr(given, name)))]
    for key in keys:
        new, old = setting(given, key), setting(saved.config, key)
        if key not in _OF_THIS_COMMAND and (new == old or (new == setting(defaults, key) and key not in stated)):
            continue
        if key == "corpus.language" or not key.startswith(_MAY_CHANGE + _OF_THIS_COMMAND):
            raise CbowError(f"Cannot resume with {key}={new}: the run was started with {old}.")
        section, _, name = key.partition(".")
        setattr(getattr(config, section), name, new)
    config.output_dir = given.output_dir
    return state


def _anchor_paths(config: Config, directory: Path) -> None:
    """Relative paths mean what they meant where the run was started."""
    if directory.resolve() == Path.cwd().resolve() or not directory.is_dir():
        return

    def anchored(path: str) -> str:
        found = directory / user_path(path)
        return str(found if found.exists() else glob.escape(str(directory)) / user_path(path))

    corpus = config.corpus
    if corpus.path is not None:
        corpus.path = [
            anchored(str(path)) for path in (corpus.path if isinstance(corpus.path, list) else [corpus.path])
        ]
    for owner, name in [
        (corpus, "dataset"),
        (config, "base"),
        (config.index, "dictionary"),
        (config.index, "thesaurus"),
    ]:
        if (path := getattr(owner, name)) is not None and (directory / path).exists():
            setattr(owner, name, anchored(path))
