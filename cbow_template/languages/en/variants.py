"""Turn an encyclopedia's statements into what people type, so that the tagger learns questions and commands too."""

from dataclasses import replace
from random import Random

from ...text.tokens import Kind
from ..grammar import Form, Lemmas
from ..trees import Tree
from .inflection import inflect
from .words import BE

_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_ASKING = ["when", "where", "why", "how"]
_MODALS = ["can", "should", "will", "could"]


def _function_word(word: str, tag: str, relation: str) -> Tree:
    return Tree(word, Kind.FUNCTION, tag, relation)


def vary(tree: Tree, lexicon: Lemmas, random: Random) -> Tree:
    clause = tree
    subject = clause.child("nsubj", "nsubjpass")
    lemmas = [lexicon.lemmas[reading.entry] for reading in lexicon.readings(clause.word) if reading.kind == Kind.VERB]
    if subject is None or not any(subject is child for child in clause.left) or not lemmas:
        return clause
    start = next(place for place, child in enumerate(clause.left) if child is subject)
    clause = replace(clause, left=clause.left[start:], right=[c for c in clause.right if c.relation != "punct"])
    is_simple = clause.tag in _DO and clause.word not in BE and not clause.child("aux", "auxpass")
    base = replace(clause, word=lemmas[0], tag="VB") if is_simple else clause
    if is_simple and random.random() < 0.6:
        is_plural = subject.tag in ("NNS", "NNPS") or subject.word in ("i", "we", "you", "they")
        word = lemmas[0] if is_plural else inflect(lemmas[0], Kind.VERB, Form.S)
        clause = replace(clause, word=word, tag="VBP" if is_plural else "VBZ")
    choice = random.random()
    if choice < 0.35:
        return clause
    if choice < 0.43 and is_simple:
        return _command(base.without(subject), random)
    if choice < 0.55 and clause.tag != "VBP":
        asking = _function_word(random.choice(["who", "what"]), "WP", subject.relation)
        question = replace(clause, left=[asking, *clause.left[1:]])
    else:
        question = _with_opening(_inverted(clause, base, subject, random), random)
    return replace(question, right=[*question.right, Tree("?", Kind.MARK, ".", "punct")])


def _command(verb: Tree, random: Random) -> Tree:
    how, to = _function_word("how", "WRB", "advmod"), _function_word("to", "TO", "aux")
    do, i = _function_word("do", "VBP", "aux"), _function_word("i", "PRP", "nsubj")
    return replace(verb, left=random.choice([[], [how, to], [how, do, i]]))


def _inverted(clause: Tree, base: Tree, subject: Tree, random: Random) -> Tree:
    if auxiliary := clause.child("aux", "auxpass"):
        return replace(clause, left=[auxiliary, *clause.without(auxiliary).left])
    if base.tag != "VB":
        return replace(clause, left=[], right=[subject, *clause.right]) if clause.word in BE else clause
    word, tag = (random.choice(_MODALS), "MD") if random.random() < 0.2 else (_DO.get(clause.tag, "do"), clause.tag)
    return replace(base, left=[_function_word(word, tag, "aux"), *clause.left])


def _with_opening(question: Tree, random: Random) -> Tree:
    choice, asked = random.random(), question.child("dobj", "attr")
    if asked and choice < 0.3:
        opening = _function_word(random.choice(["who", "what"]), "WP", asked.relation)
        if asked.tag in ("NN", "NNS") and choice < 0.12:
            many = replace(_function_word("many", "JJ", "amod"), left=[_function_word("how", "WRB", "advmod")])
            which = _function_word(random.choice(["which", "what"]), "WDT", "det")
            opening = replace(asked, left=[many if asked.tag == "NNS" and choice < 0.06 else which], right=[])
        question = question.without(asked)
    elif choice < 0.7:
        opening = _function_word(random.choice(_ASKING), "WRB", "advmod")
        question = question.without(question.child("prep") if choice < 0.55 else None)
    else:
        return question
    return replace(question, left=[opening, *question.left])
