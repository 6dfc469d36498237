"""Files for other tools: word2vec vectors, Solr synonyms and JSON Lines."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from ..arrays import Array
from ..errors import CbowError
from ..languages import Language
from ..storage.atomic import replacing
from ..templates.finder import Finder
from ..templates.rules import THRESHOLD, confident_answers, synonym_rules


@contextmanager
def _output(path: Path) -> Iterator[IO[bytes]]:
    path = path.expanduser()
    if path.is_dir() or not path.parent.is_dir():
        raise CbowError(f"Cannot write {path}: it must be a file in a folder that exists.")
    is_stream = path.exists() and not path.is_file()
    with nullcontext(path) if is_stream else replacing(path.resolve()) as target, target.open("wb") as stream:
        yield stream


def write_vectors(path: Path, words: list[str], vectors: Array) -> int:
    """As text, or in the binary format if the name ends in .bin."""
    pattern, is_binary = " ".join(["%.7g"] * vectors.shape[1]), path.suffix.lower() == ".bin"
    with _output(path) as stream:
        stream.write(f"{len(words)} {vectors.shape[1]}\n".encode())
        for word, vector in zip(words, vectors, strict=True):
            values = vector.astype("<f4").tobytes() if is_binary else (pattern % tuple(vector.tolist())).encode()
            stream.write(word.encode() + b" " + values + b"\n")
    return len(words)


def write_paraphrases(path: Path, format: str, finder: Finder, threshold: float | None) -> int:
    if format not in ("solr", "jsonl"):
        raise CbowError(f"The format {format} is not one of: word2vec, solr, jsonl.")
    threshold = THRESHOLD if threshold is None else threshold
    if not -1 <= threshold <= 1:
        raise CbowError(f"The threshold {threshold} must be a score, between -1 and 1.")
    with _output(path) as stream:
        if format == "solr":
            language, rules = finder.inventory.lexicon.language, synonym_rules(finder, threshold)
            written = (solr_rule(rule.text, [answer.text for answer in rule.synonyms], language) for rule in rules)
            lines = list(filter(None, written))
        else:
            rules = confident_answers(finder, threshold)
            rows = ({"template": rule.text, "count": rule.count, "results": rule.synonyms} for rule in rules)
            lines = [json.dumps(row, ensure_ascii=False, default=vars) for row in rows]
        stream.write("".join(f"{line}\n" for line in lines).encode())
    return len(lines)


def solr_rule(text: str, synonyms: list[str], language: Language) -> str:
    """`a => a, b` keeps the original. An analyser would reduce a term of stop words to nothing, and then fail."""

    def says_something(term: str) -> bool:
        return not all(word in language.function_words for word in re.findall(r"\w+", term))

    kept = list(filter(says_something, synonyms))
    if not kept or not says_something(text):
        return ""
    terms = [re.sub(r"\\|,|=>|^#", r"\\\g<0>", term) for term in (text, *kept)]
    return f"{terms[0]} => {', '.join(terms)}"
