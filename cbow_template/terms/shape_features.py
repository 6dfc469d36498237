"""What the letters and words of two terms say about them."""

import re
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .keys import has_capitals
from .usage import Usage
from .wording import Wording

_NUMBERS = re.compile(r"\d+")


class _Shape(NamedTuple):
    characters: int  # of the shorter term
    more_characters: int
    both_are_phrases: bool
    is_phrase: bool
    shared_words: float
    holds: bool  # all the words of the shorter are in the longer
    swaps_one_word: bool
    same_head: bool
    same_start: bool
    is_subsequence: bool
    has_digits: bool
    numbers_differ: bool
    one_has_number: bool
    scripts_differ: bool
    has_comma: bool


class _Respelling(NamedTuple):
    is_regional: bool = False
    is_split: bool = False
    has_tiny_part: bool = False
    has_function_word: bool = False
    is_dotted: bool = False
    is_accented: bool = False
    is_hyphenated: bool = False
    parts_are_words: bool = False


def shape_features(wording: Wording, usage: Usage, pairs: Array, is_spelling: Array) -> dict[str, Array]:
    terms, pairs = np.unique(pairs, return_inverse=True)
    keys, texts = [usage.keys[term].lower() for term in terms], [usage.texts[term] for term in terms]
    parts, numbers = list(map(wording.split, keys)), list(map(_NUMBERS.findall, keys))
    pairs = pairs.reshape(-1, 2)
    ordered = np.take_along_axis(pairs, np.array(list(map(len, keys)))[pairs].argsort(1, kind="stable"), 1).tolist()

    def shape(a: int, b: int) -> _Shape:
        few, many, letters = parts[a], parts[b], iter(keys[b])
        shared = len(set(few).intersection(many))
        return _Shape(
            characters=len(keys[a]),
            more_characters=len(keys[b]),
            both_are_phrases=len(few) > 1,
            is_phrase=len(many) > 1,
            shared_words=shared and shared / len({*few, *many}),
            holds=shared == len(set(few)),
            swaps_one_word=len(few) == len(many) > 1 and shared == len(few) - 1,
            same_head=few[-1] == many[-1],
            same_start=few[0] == many[0] or keys[a][:4] == keys[b][:4],
            is_subsequence=all(letter in letters for letter in keys[a]),
            has_digits=bool(numbers[a] and numbers[b]),
            numbers_differ=bool(numbers[a] and numbers[b]) and numbers[a] != numbers[b],
            one_has_number=bool(numbers[a]) != bool(numbers[b]),
            scripts_differ=keys[a].isascii() != keys[b].isascii(),
            has_comma=", " in keys[b],
        )

    def respelling(a: int, b: int) -> _Respelling:
        words, both = parts[a] + parts[b], f"{keys[a]}\n{keys[b]}"
        return _Respelling(
            is_regional=keys[a].replace(" ", "") != keys[b].replace(" ", "") and both.isascii() and "." not in both,
            is_split=len(parts[a]) != len(parts[b]),
            has_tiny_part=min(map(len, words)) < 3 and not numbers[a],
            has_function_word=not wording.store.language.function_words.isdisjoint(words),
            is_dotted="." in both,
            is_accented=not both.isascii(),
            is_hyphenated="-" in texts[a] + texts[b],
            parts_are_words=all(map(wording.rules.is_ordinary, parts[a if len(parts[a]) > len(parts[b]) else b])),
        )

    shapes = np.array([shape(*pair) for pair in ordered], np.float32).reshape(-1, len(_Shape._fields))
    respellings = np.zeros((len(pairs), len(_Respelling._fields)), np.float32)
    for row in np.flatnonzero(is_spelling).tolist():
        respellings[row] = respelling(*ordered[row])
    features = dict(zip(_Shape._fields + _Respelling._fields, np.c_[shapes, respellings].T, strict=True))
    return features | {
        "length": np.log(features["characters"]),
        "length_ratio": np.log(features["more_characters"] / features["characters"]),
        "ordinary_words": np.array(list(map(wording.rules.is_ordinary, keys)), int)[pairs].sum(1),
        "one_has_capitals": np.array(list(map(has_capitals, texts)), int)[pairs].sum(1) == 1,
    }
