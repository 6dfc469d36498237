"""From the user's sources to a token store, which later runs on the same input reuse."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from .. import languages
from ..arrays import Array
from ..config.schema import CorpusConfig
from ..errors import CbowError
from ..languages import Language
from ..storage.cache import cached
from ..storage.capacity import require
from ..storage.folders import FolderWriter
from ..text.files import UndecodableError
from .counting import Counter, counter, map_in_order
from .readers import sources
from .readers.tally import Tally
from .store import Store
from .vocabulary import write_vocabulary

# Part of the cache's key: raise it when the same text would give other tokens.
_TOKENISER_VERSION = 8
_PASSAGE_TOKENS = 512
_DOCUMENT_MARK = "\uffff"  # no character, so it can pass through a tokeniser as a line of its own


class _Text(NamedTuple):
    sources: str  # their names, for an error
    utf8: bytes


class _Encoded(NamedTuple):
    ids: Array  # into the block's own forms
    forms: pa.Array
    counts: Array  # of each form
    documents: Array  # where each starts among the ids


def prepare(config: CorpusConfig, threads: int, any_language: bool = False) -> Store:
    """With `any_language`, a corpus in a spaced language that is not one of ours is cut by corpus.language's rules."""
    paths = sources.find_files(config)
    fingerprint = sources.fingerprint(config, paths)
    # The summary names files, and the fingerprint knows a data set only by its name.
    key = (fingerprint, [path.name for path in paths], sources.fingerprint(config, sources.dataset_files(config)))

    def store(takes_foreign: bool) -> Store:
        def write(out: FolderWriter) -> None:
            summary = _write_store(config, paths, threads, takes_foreign, out)
            out.json("corpus", {"language": config.language, "fingerprint": fingerprint, "summary": summary})

        return Store(cached("corpus", (_TOKENISER_VERSION, key, takes_foreign), write, verifies=True))

    try:
        return store(takes_foreign=False)  # first, so that all models share the store of an ordinary corpus
    except sources.OtherLanguageError as error:
        if any_language and not error.found.code and error.found.is_spaced and languages.load(config.language).space:
            return store(takes_foreign=True)
        raise
    except UndecodableError as error:
        raise sources.with_encoding_advice(error, paths) from None


def _write_store(
    config: CorpusConfig, paths: list[Path], threads: int, takes_foreign: bool, out: FolderWriter
) -> list[str]:
    """Write each block's own ids, number the forms of all blocks together, then renumber in place."""
    language, tally = languages.load(config.language), Tally()
    require("Preparing the corpus", memory=0, disk=sources.least_text_bytes(paths) // 2, folder=out.path)
    blocks = _read_blocks(sources.read_sources(config, paths, tally, takes_foreign), config, language)
    sizes, documents = [(1, 0)], []  # the tokens and the forms of each block, after the first boundary

    def block_forms() -> Iterator[dict[str, Any]]:
        tokens, forms = sizes[0]
        for block in map_in_order(lambda text: _encode(text, language), blocks, threads):
            out.append("tokens", block.ids)
            sizes.append((len(block.ids), len(block.forms)))
            documents.append(tokens + block.documents)
            yield {"place": forms + np.arange(len(block.forms)), "form": block.forms, "count": block.counts}
            tokens, forms = tokens + len(block.ids), forms + len(block.forms)
        documents.append(np.array([tokens]))

    out.append("tokens", [0], np.int32)
    with counter(out.path, threads) as counts:
        counts.load("block_forms", block_forms())
        if documents[-1][0] == 1:
            advice = [*tally.omissions(), "Check corpus.path and corpus.text_column."]
            raise CbowError(" ".join(["The corpus holds no text.", *advice]))
        write_vocabulary(language, counts, out)
        _renumber(np.cumsum(sizes, axis=0).tolist(), counts, out)
    (out.path / "places").unlink()  # only now that nothing maps it, as Windows demands
    offsets = np.unique(np.concatenate(documents))
    out.append("documents", offsets, np.int64)
    return tally.lines(documents=len(offsets) - 1, tokens=int(out.mapped("word_count").sum()))


def _read_blocks(
    read: Iterator[tuple[str, Iterator[str]]], config: CorpusConfig, language: Language
) -> Iterator[_Text]:
    mark = _DOCUMENT_MARK.encode()
    held, size = [mark], 0  # a mark opens every block, and so shows which form it is
    names: dict[str, None] = {}
    with tqdm(desc="Reading", unit="char", unit_scale=True, delay=1) as progress:
        for name, texts in read:
            has_many = sources.has_many_documents(name, config)
            for index, text in enumerate(texts):
                if has_many or index == 0:
                    held.append(mark)
                held.append(text.replace(_DOCUMENT_MARK, "").encode(errors="replace"))
                names[name] = None
                size += len(text) + 2
                if size >= language.block_characters:
                    yield _Text(_span_of(list(names)), b"\n".join(held))
                    progress.update(size)
                    held, names, size = [mark], {}, 0
        yield _Text(_span_of(list(names)), b"\n".join(held))


def _span_of(names: list[str]) -> str:
    return f"One of the files from {names[0]} to {names[-1]}" if len(names) > 1 else "".join(names)


def _encode(text: _Text, language: Language) -> _Encoded:
    try:
        ids, forms = language.encode_block(text.utf8)
    except CbowError as error:
        raise CbowError(f"{text.sources}: {error}") from None
    marks = np.flatnonzero(ids == ids[0])
    ids = np.delete(ids, np.r_[marks, marks + 1])  # each is a sentence, with a boundary after it
    return _Encoded(ids, forms, np.bincount(ids, minlength=len(forms)), (marks - 2 * np.arange(len(marks)))[1:])


def _renumber(starts: list[list[int]], counts: Counter, out: FolderWriter) -> None:
    """`starts` holds where the tokens and the forms of each block start, and where the last one's end."""
    form_ids = np.lib.format.open_memmap(out.path / "places", "w+", np.int32, (starts[-1][1],))
    for batch in counts.columns("SELECT place, id FROM block_forms JOIN forms USING (form)"):
        form_ids[batch["place"]] = batch["id"]
    tokens = out.mapped("tokens")
    passage_tokens = int(np.clip(len(tokens) // 2000, 8, _PASSAGE_TOKENS))

    def renumber(block: int) -> Array:
        (start, place), (end, _) = starts[block : block + 2]
        tokens[start:end] = np.asarray(form_ids[place:]).take(tokens[start:end])
        return start + _passage_starts(tokens[start:end], passage_tokens)

    for passages in map_in_order(renumber, range(len(starts) - 1), counts.threads):
        out.append("passages", passages, np.int64)
    out.append("passages", [len(tokens)], np.int64)


def _passage_starts(tokens: Array, size: int) -> Array:
    """About every `size` tokens, at a sentence's start unless the sentence is longer than any real one."""
    sentence_starts = np.r_[0, np.flatnonzero(tokens == 0) + 1]
    marks = np.arange(0, len(tokens), size)
    following = sentence_starts[np.searchsorted(sentence_starts, marks)]
    starts = np.unique(np.where(following - marks <= _PASSAGE_TOKENS, following, marks))
    return starts[starts < len(tokens)]
