"""Everything that queries need, made from a run's latest checkpoint."""

import logging
import time

from .corpus.counting import counter
from .corpus.indexing import write_search_index
from .corpus.search import SearchIndex
from .corpus.store import Store
from .lexical.build import write_statistics
from .lexicon.build import write_lexicon
from .lexicon.lexicon import Lexicon
from .model.layout import Layout
from .run_folder import RunFolder
from .storage import Folder, new_folder
from .templates.build import write_inventory

log = logging.getLogger(__name__)


def build_indexes(run: RunFolder, threads: int) -> float:
    """The caller holds the folder's lock. Returns the seconds taken."""
    started = time.perf_counter()
    log.info("Indexing words, templates and positions.")
    store, inputs = Store(run.path / "corpus"), run.checkpoint().array("inputs")
    layout = Layout.of(store, run.config.model)
    run.progress.is_indexed = False
    run.write()
    with new_folder(run.path / "lexicon") as out:
        write_lexicon(store, inputs[: layout.words], out)
    lexicon = Lexicon(store, Folder(run.path / "lexicon"))
    with new_folder(run.path / "templates") as out, counter(run.path, threads) as counts:
        write_inventory(lexicon, inputs, layout, run.config, counts, out)
    with new_folder(run.path / "search") as out, counter(run.path, threads) as counts:
        write_search_index(store, counts, out)
    with new_folder(run.path / "lexical") as out:
        write_statistics(lexicon, SearchIndex(store, Folder(run.path / "search")), run.config.index.dictionary, out)
    run.progress.is_indexed = True
    run.write()
    return time.perf_counter() - started
