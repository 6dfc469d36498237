"""A whole run: train, index, and show the result in TensorBoard."""

import logging
from collections.abc import Set
from contextlib import suppress
from functools import partial

from ..config.schema import Config
from ..errors import CbowError
from ..evaluation.curves import Curves, read_curve_sets
from ..run import Run
from ..storage.run_folder import RunFolder
from ..training.board import Board
from ..training.job import MeasureOf, trained
from .indexes import build_indexes, keep_tables

log = logging.getLogger(__name__)

_PROJECTED_TEMPLATES = 2000


def train_and_index(config: Config, stated: Set[str] = frozenset()) -> Run | None:
    """`stated` holds the keys that the user gave."""
    try:
        with trained(config, stated, on_start=_read_extras) as result:
            if result is None:
                return None
            run = _finish(*result)
    except OSError as error:
        raise CbowError(
            f"{error}. Any checkpoint is whole: mend this, and continue with trainer.resume=true."
        ) from error
    for line in run.store.summary:
        log.info("%s", line)
    return run


def _read_extras(folder: RunFolder) -> MeasureOf:
    """A bad table should not wait until training is over."""
    keep_tables(folder)
    return partial(Curves, read_curve_sets(folder.state.config.trainer.gold))


def _finish(folder: RunFolder, board: Board) -> Run:
    state = folder.state
    if state.config.index.build:
        state.metrics["index_seconds"] = build_indexes(folder)
    run = Run(folder.snapshot())
    with suppress(CbowError):  # a corpus with no templates still has words, and queries say the rest
        _show(run, board)
    state.progress.is_finished = True
    folder.finish()
    return run


def _show(run: Run, board: Board) -> None:
    for query in run.best_known_templates(8):
        lines = (f"{found.score:.2f}  {found.text}{' (swapped)' * found.swapped}" for found in run.nearest(query))
        board.text(f"nearest/{query}", "\n".join(lines))
    shown = range(min(len(run.inventory), _PROJECTED_TEMPLATES))
    board.projector("templates", run.inventory.profiles.model[shown], list(map(run.inventory.text, shown)))
