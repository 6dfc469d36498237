"""Files for other tools: word2vec vectors, and synonym rules for engines, programs and reviewers."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..arrays import Array
from ..config.paths import user_path
from ..corpus.store import Store
from ..errors import CbowError
from ..storage.atomic import replacing
from ..templates.finder import Finder
from ..templates.rules import THRESHOLD, confident_answers, synonym_rules
from ..templates.rules import Rule as TemplateRule
from ..terms.glossary import Entry
from .collection import Collection
from .review import Review
from .rules import Rule, harms_ranking, template_rules, term_rules

log = logging.getLogger(__name__)

FORMATS = ("word2vec", "solr", "jsonl", "tsv")
TERM_THRESHOLD = 0.9


class Sources(NamedTuple):
    store: Store
    finder: Finder
    collection: Callable[[], Collection]
    terms: Callable[[float], Iterable[Entry]]  # those with synonyms of at least that score


@contextmanager
def _output(path: Path) -> Iterator[IO[bytes]]:
    path = user_path(path)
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


def write_rules(path: Path, format: str, sources: Sources, threshold: float | None, reviewed: Path | None) -> int:
    """Returns how many terms and templates have a rule."""
    if format not in FORMATS:
        raise CbowError(f"The format {format} is not one of: {', '.join(FORMATS)}.")
    if threshold is not None and not -1 <= threshold <= 1:
        raise CbowError(f"The threshold {threshold} must be a score, between -1 and 1.")
    path = user_path(path)
    if reviewed and format != "tsv" and path.exists() and reviewed.exists() and path.samefile(reviewed):
        raise CbowError(f"{path} is the reviewed file. Choose another --output.")
    store, finder = sources.store, sources.finder
    review = Review(reviewed, store.language)
    for_terms, for_templates = (TERM_THRESHOLD, THRESHOLD) if threshold is None else (threshold, threshold)
    with _output(path) as stream:
        rules = list(term_rules(sources.terms(for_terms), store))
        if format == "jsonl":
            lines = _json_lines(review, rules, confident_answers(finder, for_templates))
        else:
            rules += template_rules(synonym_rules(finder, for_templates), store.language)
            collection = sources.collection()
            rules = review.apply(rule for rule in rules if not harms_ranking(rule, collection))
            lines = [solr_rule(group[0].term, [rule.synonym for rule in group]) for group in _by_term(rules)]
            if unseen := sum(map(review.is_new, rules)):
                log.warning(
                    "%s has no row for %d of these rules. A deleted row rejects nothing: write no in keep.",
                    reviewed,
                    unseen,
                )
        stream.write(review.table(rules) if format == "tsv" else "".join(f"{line}\n" for line in lines).encode())
    return len(lines)


def solr_rule(text: str, synonyms: list[str]) -> str:
    """`a => a, b` keeps the original."""
    terms = [re.sub(r"\\|,|=>|^#", r"\\\g<0>", term) for term in (text, *synonyms)]
    return f"{terms[0]} => {', '.join(terms)}"


def _by_term(rules: list[Rule]) -> list[list[Rule]]:
    groups: dict[str, list[Rule]] = {}
    for rule in rules:
        groups.setdefault(rule.term.lower(), []).append(rule)
    return list(groups.values())


def _json_lines(review: Review, terms: list[Rule], templates: list[TemplateRule]) -> list[str]:
    """No analyser reads these, so a template keeps all its answers, the swapped ones too."""
    answers = {(rule.text, answer.text): answer for rule in templates for answer in rule.synonyms}
    counts = {rule.text: rule.count for rule in templates}
    rules = [Rule(text, answer.text, "template", term_count=counts[text]) for (text, _), answer in answers.items()]

    def result(rule: Rule) -> dict[str, Any]:
        score = 1.0 if rule.score is None else rule.score  # a person has vouched for it
        fields = {"text": rule.synonym, "score": score, "count": rule.count, "swapped": False, "example": rule.example}
        found = answers.get((rule.term, rule.synonym)) if rule.kind == "template" else None
        return {**(vars(found) if found else fields), "kind": rule.kind}

    rows = (
        {"template": group[0].term, "count": group[0].term_count, "results": list(map(result, group))}
        for group in _by_term(review.apply([*terms, *rules]))
    )
    return [json.dumps(row, ensure_ascii=False, default=vars) for row in rows]
