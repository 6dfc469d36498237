"""A collection with judged queries, in BEIR's layout."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..config.paths import user_path
from ..errors import CbowError
from ..text.files import numbered_lines
from ..text.tables import read_table
from ..text.tokens import normalise

_LAYOUT = "BEIR's layout has corpus.jsonl, queries.jsonl and qrels/test.tsv."


class Judged(NamedTuple):
    name: str
    documents: dict[str, str]  # the title and text of each id
    queries: dict[str, str]  # those with a relevant document
    grades: dict[str, dict[str, int]]  # for each query, those of its judged documents


def read_judged(folder: str | Path) -> Judged:
    path = user_path(folder)
    if not path.is_dir():
        raise CbowError(f"search={folder} is not a folder. {_LAYOUT}")
    corpus, queries = (_find(path, f"{name}.jsonl*") for name in ("corpus", "queries"))
    judgements = _find(path, "qrels/test.tsv*", "qrels/dev.tsv*", "qrels/*.tsv*")
    grades: dict[str, dict[str, int]] = {}
    for line, (query, document, grade) in read_table(judgements, ("query-id", "corpus-id", "score")):
        whole, _, fraction = grade.partition(".")
        if not whole.removeprefix("-").isdecimal() or fraction.strip("0") or len(whole) > 4:
            raise CbowError(f"{judgements}, line {line}: the score {grade[:20]!r} is not a small whole number.")
        grades.setdefault(query, {})[document] = int(whole)
    asked = {key: text for key, text in _texts(queries).items() if max(grades.get(key, {}).values(), default=0) > 0}
    if not asked:
        raise CbowError(f"{judgements} gives no query of {queries} a relevant document. Check their ids.")
    documents = _texts(corpus)
    if not any(document in documents for key in asked for document in grades[key]):
        raise CbowError(f"{judgements} names no document of {corpus}. Check their ids.")
    return Judged(path.resolve().name, documents, asked, {key: grades[key] for key in asked})


def _find(folder: Path, *patterns: str) -> Path:
    for pattern in patterns:
        if found := sorted(folder.glob(pattern)):
            return found[0]
    raise CbowError(f"{folder} has no {patterns[0].rstrip('*')}. {_LAYOUT}")


def _texts(path: Path) -> dict[str, str]:
    texts: dict[str, str] = {}
    for line, key, text in _rows(path):
        if texts.setdefault(key, text) != text:
            raise CbowError(f"{path}, line {line}: the id {key!r} was used for another text.")
    return texts


def _rows(path: Path) -> Iterator[tuple[int, str, str]]:
    for line, text in numbered_lines(path):
        try:
            row = json.loads(text)
            key, whole = str(row["_id"]), "\n".join(filter(None, [row.get("title"), row["text"]]))
            (key + whole).encode()  # JSON can spell half of a character
        except (ValueError, KeyError, TypeError, RecursionError):
            raise CbowError(f'{path}, line {line}: this is not a JSON object with an "_id" and a "text".') from None
        yield line, normalise(key).strip(), whole
