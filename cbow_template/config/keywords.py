"""A config from Python's keyword arguments, with the presets and checks that the command line has."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
from os import PathLike, fspath
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ..errors import CbowError
from .paths import bundled
from .schema import Config


@contextmanager
def naming_bad_settings() -> Iterator[None]:
    try:
        yield
    except OmegaConfBaseException as error:
        raise CbowError(f"Bad setting {error.full_key}: {str(error).splitlines()[0]}") from None


def configure(base: Config, settings: Mapping[str, Any]) -> Config:
    """`model` and `corpus` may name a preset, and `corpus` may be a path. Keys may be dotted."""
    config, settings = OmegaConf.structured(Config), dict(settings)
    with naming_bad_settings():
        _update(config, asdict(base))
        for group in ("corpus", "model"):
            if isinstance(settings.get(group), str | PathLike | list):
                config.merge_with(_preset(group, settings.pop(group)))
        _update(config, settings)
        return cast(Config, OmegaConf.to_object(config))


def stated_keys(settings: Mapping[str, Any]) -> set[str]:
    return {key for key, _ in _flattened(settings, "")}


def _preset(group: str, name: Any) -> Any:
    presets = {file.stem: file for file in (bundled("conf") / group).glob("*.yaml")}
    if isinstance(name, str) and name in presets:
        values = OmegaConf.load(presets[name])
        return values if group in values else {group: values}
    if group == "model":
        raise CbowError(f"model={name} is not one of: {', '.join(sorted(presets))}.")
    return {"corpus": {"path": _literal(name)}}


def _update(config: DictConfig, settings: Mapping[str, Any]) -> None:
    for key, value in _flattened(settings, ""):
        OmegaConf.update(config, key, _literal(value), merge=False)


def _flattened(settings: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if is_dataclass(value) or isinstance(value, Mapping):
            yield from _flattened(value if isinstance(value, Mapping) else vars(value), f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _literal(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_literal, value))
    return str(fspath(value)).replace("${", r"\${") if isinstance(value, str | PathLike) else value
