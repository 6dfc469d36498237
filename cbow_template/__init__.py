"""Learn paraphrases of templates, words and whole queries from plain text."""

from os import PathLike
from typing import Any

from .config.schema import Config
from .errors import CbowError
from .run import Run
from .substitutes.target import WordQuery

__all__ = ["CbowError", "Config", "Run", "WordQuery", "load", "train"]


def load(path: str | PathLike[str]) -> Run:
    """Open the `output_dir` of a run for queries. This imports neither torch nor Hydra."""
    return Run(path)


def train(config: Config | None = None, **settings: Any) -> Run | None:
    """Train as `train.py` does, and open the result. Under torchrun, ranks after the first get None.

    Settings are named as on the command line: `train(corpus={"path": "texts"}, model="paper", seed=1)`.
    """
    from .config.keywords import configure, stated_keys
    from .pipeline.whole_run import train_and_index

    return train_and_index(configure(config or Config(), settings), stated_keys(settings))
