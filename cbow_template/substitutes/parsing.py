"""Dependency triples from spaCy or CoNLL-U, weighted by equation 4."""

import logging
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from ..arrays import Array
from ..config.paths import user_path
from ..corpus.counting import counter
from ..corpus.store import Store
from ..errors import CbowError, missing_extra
from ..lexicon.lexicon import Lexicon
from ..storage.capacity import available_cores
from ..storage.folders import FolderWriter
from ..storage.ragged import Ragged
from ..text.files import numbered_lines
from ..text.tokens import Kind

log = logging.getLogger(__name__)

_KINDS = {"NOUN": Kind.WORD, "VERB": Kind.VERB, "ADJ": Kind.ADJECTIVE, "ADV": Kind.ADVERB}
_LONGEST_SENTENCE = 100


class Node(NamedTuple):
    word: str
    tag: str  # universal
    head: int  # its index in the sentence, or -1
    relation: str


def write_parses(lexicon: Lexicon, conllu: list[str] | None, model: str | None, tokens: int, out: FolderWriter) -> None:
    if conllu:
        sentences = (sentence for file in conllu for sentence in read_conllu(user_path(file)))
        count = write_triples(lexicon, sentences, out)
    else:
        count = write_triples(
            lexicon, _parse(lexicon.store, model or f"{lexicon.language.code}_core_web_sm", tokens), out
        )
    log.info("Added %s distinct triples. Substitutes now have the feature F_DS.", f"{count:,}")


def read_conllu(path: Path) -> Iterator[list[Node]]:
    sentence: list[Node] = []
    for number, line in numbered_lines(path):
        cells = line.split("\t")
        if line.startswith("#") or (len(cells) == 10 and ("-" in cells[0] or "." in cells[0])):
            continue
        if len(cells) != 10 or not cells[6].isdecimal() or cells[0] not in ("1", str(len(sentence) + 1)):
            raise CbowError(f"{path}, line {number}: a CoNLL-U row has ten cells, with a running ID and a HEAD.")
        if cells[0] == "1" and sentence:
            yield sentence
            sentence = []
        sentence.append(Node(cells[1], cells[3], int(cells[6]) - 1, cells[7]))
    yield sentence


def load_pipeline(model: str) -> Any:
    try:
        import spacy

        return spacy.load(model, exclude=["ner", "lemmatizer", "senter"])
    except ImportError as error:
        raise missing_extra("spaCy", "parser") from error
    except OSError as error:
        raise CbowError(f"spaCy has no pipeline {model}. Get it with: python -m spacy download {model}") from error


def _parse(store: Store, model: str, tokens: int) -> Iterator[list[Node]]:
    pipeline = load_pipeline(model)
    from spacy.tokens import Doc

    def documents() -> Iterator[object]:
        left = tokens
        for passage in np.random.default_rng(0).permutation(len(store.passages) - 1)[:, None]:
            forms = store.gather(passage)
            for sentence in np.split(forms, np.flatnonzero(forms == 0)):
                if left <= 0:
                    return
                if words := [store.forms[form].strip() for form in sentence[1:_LONGEST_SENTENCE].tolist()]:
                    left -= len(words)
                    yield Doc(pipeline.vocab, words=words)

    with tqdm(desc="Parsing", total=min(tokens, store.token_count), unit="tok", unit_scale=True, mininterval=1) as bar:
        for document in pipeline.pipe(documents(), batch_size=128):
            bar.update(len(document))
            yield [Node(t.text, t.pos_, -1 if t.head.i == t.i else t.head.i, t.dep_) for t in document]


def write_triples(lexicon: Lexicon, sentences: Iterable[list[Node]], out: FolderWriter) -> int:
    relations: dict[str, int] = {}
    size = len(lexicon.kind)
    entry_counts = np.zeros(size, np.int64)

    @cache
    def entry_of(word: str, tag: str) -> int:
        if not word[:1].isalnum():
            return 0
        readings = lexicon.readings(lexicon.language.fold(word))
        return next((r.entry for r in readings if r.kind == _KINDS.get(tag)), readings[0].entry if readings else 0)

    def batches() -> Iterator[dict[str, Array]]:
        remaining, is_first = iter(sentences), True
        while (batch := list(islice(remaining, 20_000))) or is_first:
            rows, is_first = [], False
            for sentence in batch:
                entries = [entry_of(node.word, node.tag) for node in sentence]
                np.add.at(entry_counts, entries, 1)
                for entry, node in zip(entries, sentence, strict=True):
                    if entry and 0 <= node.head < len(entries) and (head := entries[node.head]):
                        relation = 2 * relations.setdefault(node.relation, len(relations))
                        rows += [(head, relation, entry), (entry, relation + 1, head)]
            yield dict(zip("wrt", np.array(rows, np.int32).reshape(-1, 3).T.copy(), strict=True))

    with counter(out.path.parent, available_cores()) as counts:
        counts.load("triples", batches())
        # P(w,r,t) log(P(w,r,t) / (P(w|r) P(t|r) P(r))), in counts. As in Lin's work, only positive values are kept.
        table = counts.table(
            "SELECT w, dense_rank() OVER (ORDER BY r, t)::INTEGER AS key, (n / sum(n) OVER () * ln(n * sum(n) OVER "
            "(PARTITION BY r) / sum(n) OVER (PARTITION BY r, w) / sum(n) OVER (PARTITION BY r, t)))::FLOAT AS i FROM "
            "(SELECT w, r, t, count(*)::DOUBLE AS n FROM triples GROUP BY ALL) QUALIFY i > 1e-15 ORDER BY w, key"
        )
    if not len(table["w"]):
        raise CbowError("No dependency triples were found between words that this run knows.")
    Ragged.write(out, "triples", table["w"], size, key=table["key"], information=table["i"])
    out.append("totals", np.bincount(table["w"], table["i"], size))
    out.append("counts", entry_counts)
    return len(table["w"])
