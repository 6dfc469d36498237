"""The word to replace: where it stands in its sentence, and how it is read there."""

import json
from collections import defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple

from ..arrays import Array
from ..errors import CbowError
from ..languages import Language
from ..languages.close_words import Frame
from ..languages.grammar import FORMS_OF, Form, Reading
from ..languages.query import caseless_tokens, check_query, tokenise, unknown_words
from ..lexicon.lexicon import Lexicon
from ..text.edits import Edit
from ..text.tokens import Kind, Token, normalise_with_offsets
from .evidence import Evidence

MAX_WORD_CHARACTERS = 500
MAX_CANDIDATES = 5000
_REACH, _TAGGED_REACH = 40, 8  # tokens on each side
_PRIOR_WEIGHT = 0.3


class WordQuery(NamedTuple):
    """A word is chosen by its text, with `occurrence` from 1 if it is there twice, or by character offsets."""

    sentence: str
    word: str | None = None
    start: int | None = None
    end: int | None = None
    occurrence: int | None = None
    candidates: Sequence[str] | None = None  # to score these, in place of generated ones

    @classmethod
    def from_json(cls, line: str) -> "WordQuery":
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise CbowError(f'A line needs one JSON object with "sentence", "start" and "end", not {line[:60]!r}.')
        kinds = {"sentence": str, "word": str, "start": int, "end": int, "occurrence": int, "candidates": list}
        for name, kind in kinds.items():
            if type(row.get(name)) is not kind and (name == "sentence" or row.get(name) is not None):
                raise CbowError(f'"{name}" must be { {str: "a string", int: "a whole number", list: "a list"}[kind] }.')
        return cls(**{name: row[name] for name in kinds if name in row})


class Target(NamedTuple):
    language: Language
    sentence: str
    tokens: list[Token]  # the target is one of them, however a tokeniser would have cut it
    place: int
    rows: list[int]  # of the tokens' vectors; -1 for a rare word
    reading: Reading  # its entry is 0 if the word is unknown
    frame: Frame
    nearby: Set[str]  # lemmas
    particle: Token | None  # of a phrasal verb, which is replaced whole. It is not among the tokens.

    @property
    def token(self) -> Token:
        return self.tokens[self.place]

    def edits(self, lemma: str) -> list[Edit]:
        """Put a substitute in. Its own edit comes first, and then any that must agree with it."""
        language, token = self.language, self.token
        text = language.inflect(lemma, self.reading.kind, self.reading.form)
        own = language.replace(self.sentence, token.start, token.end, text)
        edits = [own]
        if self.particle:
            end = len(self.sentence[: self.particle.start].rstrip())
            verb, space, rest = own.text.partition(" ")
            # A particle that follows the object stays there: "gave it up" becomes "threw it away".
            moves = end > token.end and rest.lower() in language.particles
            edits = [own._replace(text=verb) if moves else own, Edit(end, self.particle.end, (space + rest) * moves)]
        if self.place:
            edits += language.agreeing_edits(self.sentence, self.tokens[self.place - 1], own.text)
        return edits

    def row(self, offset: int) -> int:
        """Of a neighbour. The sentence's edge is 0, and past it is nothing."""
        place = self.place + offset
        return self.rows[place] if 0 <= place < len(self.rows) else 0 if place in (-1, len(self.rows)) else -1


def find_span(query: WordQuery, language: Language) -> tuple[int, int]:
    sentence = query.sentence
    check_query(sentence)
    if query.start is not None and query.end is not None:
        if not 0 <= query.start < query.end <= len(sentence):
            raise CbowError(f"start={query.start} and end={query.end} must lie within the {len(sentence)} characters.")
        return query.start, query.end
    if not query.word:
        raise CbowError("Name the word to replace, or give both its start and its end.")
    wanted, tokens = [token.word for token in tokenise(query.word, language)], tokenise(sentence, language)
    words = [token.word for token in tokens]
    spans = [
        (tokens[i].start, tokens[i + len(wanted) - 1].end)
        for i in range(len(words))
        if words[i : i + len(wanted)] == wanted
    ]
    if not language.space and not spans:  # the segmenter may have cut the sentence elsewhere
        clean, offsets = normalise_with_offsets(sentence)
        clean, word = language.fold(clean), "".join(wanted)
        spans = [
            (offsets[i], offsets[i + len(word)]) for i in range(len(offsets) - len(word)) if clean.startswith(word, i)
        ]
    if not spans:
        raise CbowError(f"The sentence does not hold the word {query.word!r}.")
    occurrence = 1 if query.occurrence is None else query.occurrence
    if not 1 <= occurrence <= len(spans):
        raise CbowError(f"Occurrence {occurrence} was asked for, and the sentence has {len(spans)} of {query.word!r}.")
    return spans[occurrence - 1]


def as_word(text: str, language: Language) -> Token:
    """A word or a phrase as one token, as the lexicon would spell it."""
    if len(text) > MAX_WORD_CHARACTERS:
        raise CbowError(f"{text[:30]!r}... is over the limit of {MAX_WORD_CHARACTERS} characters for a word.")
    tokens = tokenise(text, language)
    word = "".join(
        language.space * (a.end < b.start) + b.word for a, b in zip([tokens[0], *tokens], tokens, strict=False)
    )
    return Token(word, max(token.kind for token in tokens), tokens[0].start, tokens[-1].end)


def find_target(sentence: str, start: int, end: int, evidence: Evidence, takes_particle: bool) -> Target:
    """With `takes_particle`, the "gave" of "gave up" stands for both words."""
    lexicon, language = evidence.lexicon, evidence.lexicon.language
    own = as_word(sentence[start:end], language)
    if own.kind == Kind.MARK:
        raise CbowError(f"{sentence[start:end]!r} is not a word.")
    # A mark in the word's place makes the tokeniser cut exactly there.
    around = caseless_tokens(f"{sentence[:start]}{' ' * (end - start - 1)}*{sentence[end:]}", language)
    before = [token for token in around if token.end <= start][-_REACH:]
    after = [token for token in around if token.start >= end][:_REACH]
    place, token = (
        len(before),
        as_word(sentence[start:end].lower(), language)._replace(start=start + own.start, end=start + own.end),
    )
    tokens, lead = [*before, token, *after], max(place - _TAGGED_REACH, 0)
    tagged = evidence.analyser.tag(sentence, tokens[lead : place + _TAGGED_REACH + 1])
    readings = lexicon.readings(own.word) or _irregular(own.word, lexicon) or language.guess_readings(own.word)
    reading = _likeliest(readings, tagged.probabilities[place - lead], language) or Reading(0, own.kind, Form.BASE, 1)

    rewording, frame, particle = language.rewording(), Frame.ANY, None
    if reading.kind == Kind.VERB:
        found = rewording.particle(tagged, place - lead) if takes_particle else None
        if found and (entry := lexicon.entry(f"{lexicon.lemmas[reading.entry]} {tagged.word(found)}", Kind.VERB)):
            reading, particle = reading._replace(entry=entry), tokens.pop(found + lead)
        elif found and not lexicon.count[reading.entry]:  # the lexicon has the phrases only of verbs in the corpus
            raise unknown_words([f"{own.word} {tagged.word(found)}"])
        frame = rewording.frame(tagged, place - lead)
    return Target(
        language=language,
        sentence=sentence,
        tokens=tokens,
        place=place,
        rows=[lexicon.word_ids.get(token.word, -1) for token in tokens],
        reading=reading,
        frame=frame,
        nearby=tagged.nearby(range(place - lead, place - lead + 1)),
        particle=particle,
    )


def _irregular(word: str, lexicon: Lexicon) -> list[Reading]:
    """A small corpus may lack "gave", while the thesaurus knows "give"."""
    lemma = lexicon.language.rewording().lemma
    found = [(lexicon.entry(lemma(word, kind, form), kind), kind, form) for kind in FORMS_OF for form in FORMS_OF[kind]]
    return [Reading(entry, kind, form, 1) for entry, kind, form in found if entry]


def _likeliest(readings: list[Reading], probabilities: Array, language: Language) -> Reading | None:
    """The tagger decides, among the readings that the lexicon allows."""
    rewording = language.rewording()
    shares: dict[tuple[Kind, Form] | None, float] = defaultdict(float)
    for tag, probability in zip(rewording.tagger.tags, probabilities.tolist(), strict=True):
        kind, form = rewording.classes.get(tag, (Kind.FUNCTION, Form.BASE))
        shares[Kind.WORD if kind == Kind.NAME else kind, form] += probability
    return max(
        readings,
        key=lambda reading: (shares[reading.kind, reading.form] + 1e-4) * reading.probability**_PRIOR_WEIGHT,
        default=None,
    )
