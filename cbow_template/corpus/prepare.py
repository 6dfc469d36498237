"""From the user's sources to a token store, which later runs on the same input reuse."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from tqdm import tqdm

from .. import languages
from ..arrays import Array
from ..config.schema import CorpusConfig
from ..errors import CbowError
from ..languages import Language
from ..languages.blocks import Block
from ..storage.cache import cache_folder
from ..storage.capacity import require
from ..storage.folders import FolderWriter, new_folder, remove_partials
from .counting import MEGABYTES_PER_THREAD, Counter, counter, map_in_order
from .readers import sources
from .store import Store

# Part of the cache's key: raise it when the same text would give other tokens.
_TOKENISER_VERSION = 2
_DOCUMENT_MARK = "\uffff"  # no character, so it can pass through a tokeniser as a line of its own
_PASSAGE_TOKENS = 512


def prepare(config: CorpusConfig, threads: int) -> Store:
    language, paths = languages.load(config.language), sources.find_files(config)
    fingerprint = sources.fingerprint(config, paths)
    home = cache_folder() / f"corpus-{_TOKENISER_VERSION}-{fingerprint}"
    home.mkdir(mode=0o700, exist_ok=True)
    with FileLock(home / ".lock"):
        with suppress(CbowError):  # a store that is absent or damaged is made again
            return Store(home / "store")
        remove_partials(home)
        text_bytes = sum(path.stat().st_size * (4 if sources.is_packed(path) else 1) for path in paths)
        memory = min(threads * MEGABYTES_PER_THREAD * 1_500_000, 20 * text_bytes)
        require("Preparing the corpus", memory=memory, disk=int(1.5 * text_bytes), folder=home)
        with new_folder(home / "store") as out, counter(home, threads) as counts:
            _write_store(_read_blocks(config, language, paths), language, counts, out)
            out.json("corpus", {"language": config.language, "fingerprint": fingerprint, "summary": []})
    return Store(home / "store")


def _read_blocks(config: CorpusConfig, language: Language, paths: list[Path]) -> Iterator[tuple[str, bytes]]:
    """Large blocks of UTF-8, each with the names of its sources."""
    held: list[bytes] = []
    names: dict[str, None] = {}
    size = 0
    with tqdm(desc="Reading", unit="char", unit_scale=True, delay=1) as progress:
        for name, texts in sources.read_sources(config, paths):
            for index, text in enumerate(_checked_language(texts, name, language)):
                if index == 0 or sources.has_rows(name, config):
                    held.append(_DOCUMENT_MARK.encode())
                held.append(text.replace(_DOCUMENT_MARK, "").encode(errors="replace"))
                names[name] = None
                size += len(text)
                if size >= language.block_characters:
                    yield _span_of(list(names)), b"\n".join(held)
                    progress.update(size)
                    held, names, size = [], {}, 0
        yield _span_of(list(names)), b"\n".join(held)


def _span_of(names: list[str]) -> str:
    return f"One of the files from {names[0]} to {names[-1]}" if len(names) > 1 else "".join(names)


def _checked_language(texts: Iterator[str], name: str, language: Language) -> Iterator[str]:
    opening, size = [], 0
    for text in texts:
        opening.append(text)
        if (size := size + len(text)) > 200_000:
            break
    sample = "\n".join(opening)
    if (found := languages.detect(sample)) is not language and (size > 1000 or not found.space):
        raise CbowError(f"{name} is {found.name}. Train on it with corpus.language={found.code}.")
    return chain(opening, texts)


def _write_store(blocks: Iterator[tuple[str, bytes]], language: Language, counts: Counter, out: FolderWriter) -> None:
    """Write each block's own ids, number the forms of all blocks together, then renumber in place."""
    sizes: list[tuple[int, int]] = []  # tokens and forms of each block
    documents: list[Array] = []

    def encode(block: tuple[str, bytes]) -> tuple[Block, Array, Array]:
        try:
            ids, forms = language.encode_block(f"{_DOCUMENT_MARK}\n".encode() + block[1])
        except CbowError as error:
            raise CbowError(f"{block[0]}: {error}") from None
        marks = np.flatnonzero(ids == ids[0])
        ids = np.delete(ids, np.r_[marks, marks + 1])  # each is a sentence, with a boundary after it
        return (ids, forms), np.bincount(ids, minlength=len(forms)), (marks - 2 * np.arange(len(marks)))[1:]

    def block_forms() -> Iterator[dict[str, Any]]:
        seen, written = 0, 1
        for (ids, forms), count, opened in map_in_order(encode, blocks, counts.threads):
            out.append("tokens", ids)
            documents.append(written + opened)
            written += len(ids)
            sizes.append((len(ids), len(forms)))
            yield {"place": np.arange(seen, seen + len(forms)), "form": forms, "count": count}
            seen += len(forms)

    out.append("tokens", [0], np.int32)
    counts.load("block_forms", block_forms())
    if not any(size for size, _ in sizes):
        raise CbowError("The corpus holds no text. Check corpus.path and corpus.text_column.")
    _write_vocabulary(language, counts, out)

    form_ids = np.lib.format.open_memmap(out.path / "places", "w+", np.int32, (sum(n for _, n in sizes),))
    for batch in counts.columns("SELECT place, id FROM block_forms JOIN forms USING (form)"):
        form_ids[batch["place"]] = batch["id"]
    tokens = out.mapped("tokens")
    passage_tokens = int(np.clip(len(tokens) // 2000, 8, _PASSAGE_TOKENS))
    starts = np.cumsum([(1, 0), *sizes], axis=0).tolist()

    def renumber(block: int) -> Array:
        (start, place), (end, _) = starts[block : block + 2]
        tokens[start:end] = np.asarray(form_ids[place:]).take(tokens[start:end])
        return start + _passage_starts(tokens[start:end], passage_tokens)

    for passages in map_in_order(renumber, range(len(sizes)), counts.threads):
        out.append("passages", passages, np.int64)
    out.append("passages", [len(tokens)], np.int64)
    out.append("documents", np.unique(np.concatenate([*documents, [len(tokens)]])), np.int64)
    (out.path / "places").unlink()


def _write_vocabulary(language: Language, counts: Counter, out: FolderWriter) -> None:
    def described_forms() -> Iterator[dict[str, Any]]:
        seen = 1
        for batch in counts.batches(
            "SELECT form, sum(count)::BIGINT AS n FROM block_forms WHERE form != '' AND count > 0 "
            "GROUP BY form ORDER BY n DESC, form"
        ):
            surfaces, words, kind_list = language.describe_forms(batch["form"].to_pylist())
            kinds = np.frombuffer(bytes(kind_list), np.uint8)
            out.append_strings("forms", surfaces)
            out.append("form_kind", kinds)
            ids = np.arange(seen, seen + len(words), dtype=np.int32)
            yield {"id": ids, "form": batch["form"], "word": words, "kind": kinds, "n": batch["n"]}
            seen += len(words)

    for name in ("forms", "words"):
        out.append_strings(name, [""])
    for name, dtype in [("form_kind", np.uint8), ("word_kind", np.uint8), ("word_count", np.int64)]:
        out.append(name, [0], dtype)
    counts.load("forms", described_forms())

    # A word's first form is its most frequent one, and gives the word its kind.
    counts.execute(
        "CREATE TABLE words AS SELECT word, sum(n)::BIGINT AS n, min(id) AS first, arg_min(kind, id) AS kind "
        "FROM forms GROUP BY word"
    )
    out.append("form_word", np.zeros(len(out.mapped("form_kind")), np.int32))
    form_word, seen = out.mapped("form_word"), 1
    for batch in counts.batches("SELECT word, n, first, kind FROM words ORDER BY n DESC, first"):
        out.append_strings("words", batch["word"].to_pylist())
        out.append("word_count", batch["n"].to_numpy())
        out.append("word_kind", batch["kind"].to_numpy())
        form_word[batch["first"].to_numpy()] = np.arange(seen, seen + len(batch))
        seen += len(batch)
    for rest in counts.columns("SELECT id, first FROM forms JOIN words USING (word) WHERE id != first"):
        form_word[rest["id"]] = form_word[rest["first"]]


def _passage_starts(tokens: Array, size: int) -> Array:
    """About every `size` tokens, at a sentence's start unless the sentence is longer than any real one."""
    sentence_starts = np.r_[0, np.flatnonzero(tokens == 0) + 1]
    marks = np.arange(0, len(tokens), size)
    following = sentence_starts[np.searchsorted(sentence_starts, marks)]
    starts = np.unique(np.where(following - marks <= _PASSAGE_TOKENS, following, marks))
    return starts[starts < len(tokens)]
