"""Labelled substitutes: SemEval, SWORDS and HanLS files, and tables of triples."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ..errors import CbowError
from ..languages import Language, detect
from ..substitutes.target import WordQuery
from ..text.files import extension, numbered_lines, read_pieces
from ..text.tables import read_table
from .template_scores import parse_label

TRIPLES = ("sentence", "word", "substitute", "label")
_ANSWER_LINE = re.compile(r"(.+?) (\S+) :::? ?(.*)")
_VOTED = re.compile(r"\s*(\S.*?) (\d+)\s*")


class Item(NamedTuple):
    key: str  # as a SemEval answer file names it
    lemma: str
    query: WordQuery  # its candidates are those to rank, for GAP
    votes: dict[str, float]  # the right substitutes
    labels: dict[str, int] | None = None  # 1 right, -1 wrong, 0 disputed. If None, all without votes are wrong.

    @property
    def right(self) -> dict[str, float]:
        """The votes of the substitutes that are not disputed."""
        return {word: votes for word, votes in self.votes.items() if not self.labels or self.labels[word] > 0}


class WordSet(NamedTuple):
    name: str
    items: list[Item]

    @property
    def language(self) -> Language:
        return detect("".join(item.query.sentence for item in self.items[:100]))


def read_word_set(path: Path) -> WordSet:
    if extension(path) == ".gold":
        items = _semeval(path)
    elif extension(path) == ".json":
        items = _swords(path)
    else:
        items = _hanls(path) if is_hanls(path) else _triples(path)
    if not items:
        raise CbowError(f"{path} holds no items.")
    return WordSet(path.name.removesuffix(".gz").rpartition(".")[0], items)


def read_answers(path: Path) -> dict[str, list[str]]:
    """Lines of `lemma.pos id :: answer;answer`, by `lemma.pos id`."""
    answers: dict[str, list[str]] = {}
    for number, line in numbered_lines(path):
        if not (match := _ANSWER_LINE.fullmatch(line.strip())):
            raise CbowError(f"{path}, line {number}: expected `lemma.pos id :: substitute;substitute`.")
        answers.setdefault(f"{match[1]} {match[2]}", [part for part in match[3].split(";") if part.strip()])
    return answers


def read_votes(path: Path) -> dict[str, dict[str, float]]:
    """The official scorer's rules: "pn" marks a proper name, and an item needs two responses."""
    gold = {}
    for key, answers in read_answers(path).items():
        matches = [match for answer in answers if (match := _VOTED.fullmatch(answer)) and match[1] != "pn"]
        if sum(int(match[2]) for match in matches) > 1:
            gold[key] = {match[1]: float(match[2]) for match in matches}
    return gold


def _query(words: list[str], place: int, lemma: str) -> WordQuery:
    """Chinese words are joined up again, so that the sentence is as raw as a user's."""
    space = detect("".join(words)).space and detect(lemma).space
    sentence, start = space.join(words), sum(len(word + space) for word in words[:place])
    if space or words[place : place + 1] == [lemma] or lemma not in sentence:
        return WordQuery(sentence, None, start, start + len("".join(words[place : place + 1])))
    start = min(
        (match.start() for match in re.finditer(re.escape(lemma), sentence)), key=lambda found: abs(found - start)
    )
    return WordQuery(sentence, None, start, start + len(lemma))


def _pooled(items: list[Item]) -> list[Item]:
    """GAP ranks every single word that is right for the same lemma in some sentence."""
    pools: dict[str, set[str]] = defaultdict(set)
    for item in items:
        pools[item.key.rpartition(" ")[0]].update(word for word in item.votes if " " not in word and "-" not in word)
    return [
        item._replace(query=item.query._replace(candidates=sorted(pools[item.key.rpartition(" ")[0]])))
        for item in items
    ]


def _semeval(path: Path) -> list[Item]:
    gold, items = read_votes(path), []
    sentences = next(
        (f for f in path.parent.iterdir() if f.stem == path.stem and extension(f) == ".preprocessed"), None
    )
    if sentences is None:
        raise CbowError(f"{path} needs its sentences beside it, in {path.stem}.preprocessed.")
    for number, line in numbered_lines(sentences):
        cells = line.split("\t")
        if len(cells) < 4 or not cells[2].isdecimal():
            raise CbowError(
                f"{sentences}, line {number}: expected lemma.pos, id, index and sentence, separated by tabs."
            )
        if votes := gold.get(key := f"{cells[0]} {cells[1]}"):
            lemma = cells[0].partition(".")[0]
            items.append(Item(key, lemma, _query(cells[3].split(" "), int(cells[2]), lemma), votes))
    return _pooled(items)


def is_hanls(path: Path) -> bool:
    cells = next(numbered_lines(path), (0, ""))[1].split("\t")
    return len(cells) == 5 and cells[3].isdecimal() and not detect(cells[0]).space


def _hanls(path: Path) -> list[Item]:
    items = []
    for number, line in numbered_lines(path):
        cells = line.split("\t")
        if len(cells) != 5 or not cells[3].isdecimal():
            raise CbowError(f"{path}, line {number}: expected sentence, target, tag, index and substitutes.")
        query = _query(cells[0].split(), int(cells[3]), cells[1])
        items.append(Item(f"{cells[1]} {number}", cells[1], query, dict.fromkeys(cells[4].split(), 1.0)))
    return _pooled(items)


def _swords(path: Path) -> list[Item]:
    try:
        data = json.loads("".join(read_pieces(path)))
        ballots: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for key, substitute in data["substitutes"].items():
            ballots[substitute["target_id"]][substitute["substitute"]] = data["substitute_labels"][key]
        items = []
        for key, target in data["targets"].items():
            counted = {word: (votes.count("TRUE"), votes.count("FALSE")) for word, votes in ballots[key].items()}
            labels = {word: 1 if yes > no else 0 if yes else -1 for word, (yes, no) in counted.items() if yes + no}
            shares = {word: yes / (yes + no) for word, (yes, no) in counted.items() if yes}
            start, word = target["offset"], target["target"]
            query = WordQuery(
                data["contexts"][target["context_id"]]["context"], None, start, start + len(word), None, list(labels)
            )
            items.append(Item(key, target.get("extra", {}).get("coinco_lemma", word).lower(), query, shares, labels))
        return items
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CbowError(f"{path} is not a SWORDS file: {error!r}") from None


def _triples(path: Path) -> list[Item]:
    """An optional column `occurrence` chooses a word that is there twice."""
    groups: dict[tuple[str, str, int], dict[str, int]] = defaultdict(dict)
    for number, (sentence, word, substitute, label, occurrence) in read_table(path, TRIPLES, ["occurrence"]):
        place = f"{path}, line {number}"
        if occurrence and not occurrence.isdecimal():
            raise CbowError(f"{place}: the occurrence {occurrence!r} is not a whole number.")
        groups[sentence, word, int(occurrence or 1)][substitute] = 2 * parse_label(label, place) - 1
    return [
        Item(
            f"{word} {number}",
            word.lower(),
            WordQuery(sentence, word, None, None, occurrence, list(labels)),
            {substitute: 1.0 for substitute, label in labels.items() if label > 0},
            labels,
        )
        for number, ((sentence, word, occurrence), labels) in enumerate(groups.items())
    ]
