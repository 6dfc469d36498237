"""Everything that queries need, made from a run's latest checkpoint."""

import gc
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from ..corpus.counting import counter
from ..corpus.postings import write_search_index
from ..corpus.store import Store
from ..corpus.wildcards import SearchIndex
from ..lexicon.build import write_lexicon
from ..lexicon.lexicon import Lexicon
from ..model.layout import Layout
from ..storage.folders import Folder, new_folder
from ..storage.run_folder import RunFolder
from ..substitutes.build import write_statistics
from ..templates.build import write_inventory

log = logging.getLogger(__name__)


def build_indexes(run: RunFolder, threads: int) -> float:
    """The caller holds the folder's lock. Returns the seconds taken."""
    started = time.perf_counter()
    log.info("Indexing words, templates and positions.")
    store, inputs = Store(run.path / "corpus"), run.checkpoint().array("inputs")
    layout = Layout.of(store, run.config.model)
    run.progress.is_indexed = False
    run.write()

    def write_words() -> None:
        with new_folder(run.path / "lexicon") as out:
            write_lexicon(store, inputs[: layout.words], out)

    def write_substitutes() -> None:
        with new_folder(run.path / "lexical") as out:
            index = SearchIndex(store, Folder(run.path / "search"))
            write_statistics(lexicon, index, run.config.index.dictionary, out)

    # What grows with the corpus stays on this thread, where Ctrl-C reaches it.
    with _collector_paused(), threadpool_limits(max(threads - 1, 1), "blas"):
        with (
            _beside(write_words, threads),
            new_folder(run.path / "search") as out,
            counter(run.path, threads) as counts,
        ):
            write_search_index(store, counts, out)
        lexicon = Lexicon(store, Folder(run.path / "lexicon"))
        with (
            _beside(write_substitutes, threads),
            new_folder(run.path / "templates") as out,
            counter(run.path, threads) as counts,
        ):
            write_inventory(lexicon, inputs, layout, run.config, counts, out)
    run.progress.is_indexed = True
    run.write()
    return time.perf_counter() - started


@contextmanager
def _beside(job: Callable[[], None], threads: int) -> Iterator[None]:
    """Do a job while the block runs, if there is a thread to spare."""
    with ThreadPoolExecutor(1) as pool:
        finish = pool.submit(job).result if threads > 1 else job
        yield
        finish()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Indexing makes millions of small objects that live to its end, so searching them for garbage is wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
