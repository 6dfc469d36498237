"""A whole run: train, index, and show the result in TensorBoard."""

from collections.abc import Set
from contextlib import suppress

from ..config.schema import Config
from ..errors import CbowError
from ..run import Run
from ..storage.run_folder import RunFolder
from ..training.board import Board
from ..training.job import trained
from .indexes import build_indexes, keep_tables

_PROJECTED_TEMPLATES = 3000


def train_and_index(config: Config, stated: Set[str] = frozenset()) -> Run | None:
    """`stated` holds the keys that the user gave."""
    try:
        with trained(config, stated, on_start=keep_tables) as result:
            if result is None:
                return None
            _finish(*result)
    except OSError as error:
        raise CbowError(
            f"{error}. Any checkpoint is whole: mend this, and continue with trainer.resume=true."
        ) from error
    return Run(result.run.path)


def _finish(folder: RunFolder, board: Board) -> None:
    state = folder.state
    if state.config.index.build:
        state.metrics["index_seconds"] = build_indexes(folder)
        with suppress(CbowError):  # a corpus with no templates still has words, and queries say the rest
            _show(Run(folder.snapshot()), board)
    state.progress.is_finished = True
    folder.finish()


def _show(run: Run, board: Board) -> None:
    for query in run.sample_templates(8):
        lines = (f"{found.score:.2f}  {found.text}{' (swapped)' * found.swapped}" for found in run.nearest(query))
        board.text(f"nearest/{query}", "\n".join(lines))
    shown = range(min(len(run.inventory), _PROJECTED_TEMPLATES))
    board.projector("templates", run.inventory.profiles.model[shown], list(map(run.inventory.text, shown)))
