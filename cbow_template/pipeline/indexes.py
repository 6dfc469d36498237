"""Everything that queries need, made from a run's latest checkpoint."""

import gc
import logging
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from threadpoolctl import threadpool_limits

from .. import languages
from ..config.paths import user_path
from ..corpus.counting import counter
from ..corpus.postings import write_search_index
from ..corpus.store import Store
from ..corpus.wildcards import SearchIndex
from ..lexicon.build import write_lexicon
from ..lexicon.lexicon import Lexicon
from ..lexicon.own_synonyms import read_synonyms
from ..model.layout import Layout
from ..model.word_vectors import base_words
from ..run import Run
from ..storage.capacity import counting_threads
from ..storage.manifest import Manifest
from ..storage.run_folder import RunFolder, writing
from ..substitutes.build import write_statistics
from ..substitutes.parsing import write_parses
from ..substitutes.translations import read_dictionary
from ..templates.build import write_inventory

log = logging.getLogger(__name__)

_MAX_PACKED_TOKENS = 1_500_000
_TABLE_READERS = {"dictionary": read_dictionary, "thesaurus": read_synonyms}


def keep_tables(run: RunFolder) -> None:
    """Check the user's tables before training, and copy them, so that a moved run can be indexed again."""
    config, parts = run.state.config, run.state.parts
    for name, read in _TABLE_READERS.items():
        if (given := getattr(config.index, name)) is None:
            parts.pop(name, None)
        elif (path := user_path(given)).exists() or name not in parts:
            read(languages.load(config.corpus.language), str(path))
            with run.new_part(name) as out:
                shutil.copyfile(path, out.path / f"table{''.join(path.suffixes[-2:])}")


def _table(run: RunFolder, name: str) -> str | None:
    if name in run.state.parts:
        return str(next((run.path / run.state.parts[name]).glob("table*")))
    return getattr(run.state.config.index, name)  # a run of format 1 holds no copy


def build_indexes(run: RunFolder) -> float:
    """Readers get them at `run.finish`. Returns the seconds taken."""
    started, config = time.perf_counter(), run.state.config
    log.info("Indexing words, templates and positions.")
    saved, threads = run.sources(), counting_threads(config.trainer.threads)
    saved.verify()
    inputs, store = saved.part("model").array("inputs"), Store(saved.part("corpus"))
    layout, is_packed = Layout.of(store, config.model), store.token_count <= _MAX_PACKED_TOKENS
    others = base_words(saved) if "base" in saved.parts else ([], inputs[:0])

    def write_words() -> None:
        with run.new_part("lexicon", is_packed) as out:
            write_lexicon(store, inputs[: layout.words], others, _table(run, "thesaurus"), out)

    def write_substitutes() -> None:
        with run.new_part("substitutes", is_packed) as out:
            write_statistics(lexicon, SearchIndex(store, run.open("wildcards")), _table(run, "dictionary"), out)

    # What grows with the corpus stays on this thread, where Ctrl-C reaches it.
    with _collector_paused(), threadpool_limits(max(threads - 1, 1), "blas"):
        with _beside(write_words, threads), run.new_part("wildcards") as out, counter(run.path, threads) as counts:
            write_search_index(store, counts, out)
        lexicon = Lexicon(store, run.open("lexicon"))
        with (
            _beside(write_substitutes, threads),
            run.new_part("templates", is_packed) as out,
            counter(run.path, threads) as counts,
        ):
            write_inventory(lexicon, inputs, layout, config, counts, out)
    if "parses" in run.state.parts and len(run.open("parses").array("totals")) != len(lexicon.kind):
        del run.state.parts["parses"]
        log.warning("The lexicon has changed, so add the dependency triples again: cbow-template parse %s", run.path)
    return time.perf_counter() - started


@contextmanager
def _adding_to(path: Path) -> Iterator[RunFolder]:
    Manifest.read(path)  # anything but a run is refused before it is written to
    with writing(path) as run:
        run.begin(Manifest.read(path).current, replaces=False)
        yield run
        run.finish()


def index(path: Path) -> None:
    with _adding_to(path) as run:
        build_indexes(run)


def parse(path: Path, conllu: list[str] | None, model: str | None, tokens: int) -> None:
    with _adding_to(path) as run, run.new_part("parses") as out:
        write_parses(Run(path).lexicon, conllu, model, tokens, out)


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
