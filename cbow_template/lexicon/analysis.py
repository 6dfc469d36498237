"""Read a sentence: the class and lemma of each word, and which words no rewrite may touch."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ..corpus.wildcards import SearchIndex
from ..languages import Language
from ..languages.grammar import FORMS_OF, Form
from ..languages.query import caseless_tokens
from ..languages.sentence import Case, Sentence, TaggedWord
from ..text.technical import is_technical
from ..text.tokens import Kind, Token
from .lexicon import Lexicon

_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|`[^`]*`|《[^》]*》|「[^」]*」|\{[^}]*\}|<[^<>]*>|(?<!\w)[\'‘][^\'’]*[\'’](?!\w)')
_NAME_PROBABILITY = 0.35  # changing a name does more harm than leaving a noun
_SAMPLED_OCCURRENCES, _SEEN_AS_NAME, _CAPITALISED_SHARE = 3000, 2, 0.6


class Analyser:
    def __init__(self, lexicon: Lexicon, index: SearchIndex) -> None:
        self._lexicon, self._index = lexicon, index
        self._rewording = rewording = lexicon.language.rewording()
        self._kind_of_tag = np.eye(len(Kind), dtype=np.float32)[
            [rewording.classes.get(tag, (Kind.FUNCTION,))[0] for tag in rewording.tagger.tags]
        ]
        self._lemma = lru_cache(1 << 16)(self._find_lemma)
        self._is_name_pair = lru_cache(1 << 16)(self._find_name_pair)

    def phrase(self, text: str) -> str:
        """A phrase to protect, as `read` takes it."""
        return _spelled(caseless_tokens(text, self._lexicon.language), self._lexicon.language)

    def read(self, text: str, protected: Sequence[str] = ()) -> Sentence:
        return self.tag(text, self._rewording.split(caseless_tokens(text, self._lexicon.language)), protected)

    def tag(self, text: str, tokens: list[Token], protected: Sequence[str] = ()) -> Sentence:
        lexicon, rewording = self._lexicon, self._rewording
        tagged, case = rewording.tagger.tag(tokens), _case_of(text, tokens)
        kinds = (tagged.probabilities @ self._kind_of_tag).tolist()
        kept = set(_protected_places(text, tokens, protected, lexicon.language))
        words = []
        for place, (token, tag) in enumerate(zip(tokens, tagged.tags, strict=True)):
            tag = rewording.name_tag if is_technical(token.word) else tag
            kind, form = rewording.classes.get(tag, (Kind.FUNCTION, Form.BASE))
            confidence = kinds[place][kind]
            kind = Kind.MARK if token.kind == Kind.MARK else kind
            row = lexicon.word_ids.get(token.word, -1)
            is_name = (
                kind == Kind.NAME
                or kinds[place][Kind.NAME] > _NAME_PROBABILITY
                or _is_typed_as_name(text, tokens, place, case)
                or (kind in (Kind.WORD, Kind.ADJECTIVE) and self._is_mostly_name(token, row))
            )
            lemma, entry = self._lemma(token.word, kind, form)
            is_number = kind == Kind.NUMBER or (token.kind == Kind.NUMBER and not self._is_listed(token.word))
            words.append(
                TaggedWord(
                    text=token.word,
                    start=token.start,
                    end=token.end,
                    tag=tag,
                    relation=tagged.relations[place],
                    kind=kind,
                    form=form,
                    confidence=confidence,
                    lemma=lemma,
                    entry=entry,
                    row=row,
                    is_name=is_name,
                    is_protected=place in kept,
                    is_fixed=is_name or is_number or place in kept or lemma in rewording.fixed_words,
                )
            )
        return Sentence(text, words, case, tagged.probabilities)

    def is_phrase(self, lemma: str, kind: Kind) -> bool:
        return (lemma, kind) in self._rewording.close_words or bool(self._lexicon.entry(lemma, kind))

    def _is_mostly_name(self, token: Token, row: int) -> bool:
        if token.kind == Kind.NAME and not self._lexicon.language.is_word(token.word):
            return True
        return row > 0 and self._lexicon.store.word_kind[row] == Kind.NAME and not self._is_listed(token.word)

    def _is_listed(self, word: str) -> bool:
        return any((word, kind) in self._rewording.close_words for kind in FORMS_OF)

    def is_in_name(self, sentence: Sentence, span: range) -> bool:
        """Whether the corpus writes an end of the span and its neighbour as one name, like "Great Wall"."""
        words = sentence.words
        pairs = [words[start : start + 2] for start in (span.start - 1, span.stop - 1) if 0 <= start < len(words) - 1]
        return any(
            self._is_name_pair(first.row, second.row)
            for first, second in pairs
            if min(first.kind, second.kind) >= Kind.NAME and min(first.row, second.row) > 0
        )

    def _find_name_pair(self, first: int, second: int) -> bool:
        store = self._lexicon.store
        if self._index.count(first, [second])[0] < _SEEN_AS_NAME:
            return False
        starts = self._index.find([first, second], _SAMPLED_OCCURRENCES)
        is_name = (store.form_kind[store.tokens[starts[:, None] + [0, 1]]] == Kind.NAME).all(1)
        return bool(len(starts)) and is_name.mean() > _CAPITALISED_SHARE

    def _find_lemma(self, word: str, kind: Kind, form: Form) -> tuple[str, int]:
        lexicon = self._lexicon
        readings = lexicon.readings(word) if kind in FORMS_OF else []
        if lexicon.language.has_fixed_word_classes:
            readings = [reading for reading in readings if reading.kind == kind]
        if readings:
            entry = max(readings, key=lambda reading: (reading.form == form, reading.probability)).entry
            return lexicon.lemmas[entry], entry
        return (word if form == Form.BASE else self._rewording.lemma(word, kind, form)), 0


def _case_of(text: str, tokens: list[Token]) -> Case:
    spelled = [text[token.start : token.end] for token in tokens if token.kind == Kind.WORD]
    spelled = [word for word in spelled if word.lower() != word.upper()]
    if len(spelled) < 2 or not all(word[0].isupper() for word in spelled):
        return Case.ORDINARY
    return Case.CAPITALS if all(map(str.isupper, spelled)) else Case.TITLE


def _is_typed_as_name(text: str, tokens: list[Token], place: int, case: Case) -> bool:
    typed = text[tokens[place].start : tokens[place].end]
    if is_technical(typed) or (case != Case.CAPITALS and any(map(str.isupper, typed.partition("-")[0][1:]))):
        return True
    opens_sentence = not place or tokens[place - 1].word in ".!?:"
    if opens_sentence:  # "Big Light" is one name
        following = tokens[place + 1 : place + 2] if tokens[place].kind == Kind.WORD else []
        typed = typed if following and text[following[0].start].isupper() and following[0].kind == Kind.WORD else ""
    return case == Case.ORDINARY and typed[:1].isupper() and tokens[place].word != "i"


def _protected_places(text: str, tokens: list[Token], phrases: Sequence[str], language: Language) -> Iterator[int]:
    """Quotations, code, and the user's phrases, however the tokeniser has cut them."""
    for match in _QUOTED.finditer(text):
        yield from (place for place, token in enumerate(tokens) if match.start() <= token.start < match.end())
    if phrases:
        joined = _spelled(tokens, language)
        owners = [place for place, token in enumerate(tokens) for _ in language.space + token.word]
        for phrase in phrases:
            for match in re.finditer(f"(?={re.escape(phrase)})", joined):
                yield from owners[match.start() : match.start() + len(phrase) - len(language.space)]


def _spelled(tokens: list[Token], language: Language) -> str:
    return "".join(language.space + token.word for token in tokens) + language.space
