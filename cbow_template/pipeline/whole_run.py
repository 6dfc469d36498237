"""A whole run: train, index, and show the result in TensorBoard."""

from contextlib import suppress

from .. import languages
from ..config.schema import Config
from ..errors import CbowError
from ..run import Run
from ..storage.folders import write_json
from ..substitutes.translations import read_dictionary
from ..training.board import Board
from ..training.job import trained
from .indexes import build_indexes

_PROJECTED_TEMPLATES = 5000


def train_and_index(config: Config) -> Run | None:
    try:
        return _train_and_index(config)
    except OSError as error:
        raise CbowError(
            f"{error}. Any checkpoint is whole: mend this, and continue with trainer.resume=true."
        ) from error


def _train_and_index(config: Config) -> Run | None:
    if config.index.dictionary is not None:  # a bad one should not wait until training is over
        read_dictionary(languages.load(config.corpus.language), config.index.dictionary)
    with trained(config) as result:
        if result is None:
            return None
        folder, board, metrics, threads = result
        if folder.config.index.build:
            metrics["index_seconds"] = build_indexes(folder, threads)
            with suppress(CbowError):  # a corpus with no templates still has words, and queries say the rest
                _show(Run(folder.path), board)
        write_json(folder.path / "metrics.json", metrics)
        folder.progress.is_finished = True
        folder.write()
    return Run(folder.path)


def _show(run: Run, board: Board) -> None:
    for query in run.sample_templates(8):
        lines = (f"{found.score:.2f}  {found.text}{' (swapped)' * found.swapped}" for found in run.nearest(query))
        board.text(f"nearest/{query}", "\n".join(lines))
    shown = range(min(len(run.inventory), _PROJECTED_TEMPLATES))
    board.projector("templates", run.inventory.search_vectors[shown], list(map(run.inventory.text, shown)))
