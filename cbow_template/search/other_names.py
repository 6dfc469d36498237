"""What else the documents call the things that a query names: acronyms, long forms, aliases and other spellings."""

from collections.abc import Iterator

from ..terms.glossary import Glossary
from .analysis import analyse, engine_words
from .collection import Collection
from .engines import Term
from .own_words import Query

KINDS = ("acronym", "alias", "spelling")  # plain synonyms raised no score
_SHARE = 0.5  # of the weight of the words that a name stands for
_NAMES_EACH = 3


def other_scripts(query: Query, own: list[Term], collection: Collection) -> Iterator[Term]:
    """An engine does not know that 微軟 is 微软."""
    fold = collection.language.fold
    for word, term in zip(query.words, own, strict=True):
        usual = collection.spellings[word.stem] if word.stem >= 0 else word.text
        if usual != word.text and fold(usual) == fold(word.text):
            yield Term(usual, term.weight, "spelling")


def other_names(
    query: Query, collection: Collection, glossary: Glossary, kinds: tuple[str, ...] = KINDS
) -> Iterator[Term]:
    """Each is cut down to the words that the query lacks."""
    language = collection.language
    tokens = language.tokenise(query.text)
    names = (
        (query.text[tokens[mention.start].start : tokens[mention.end - 1].end], synonym)
        for mention in glossary.find(query.text, tokens)
        for synonym in mention.synonyms[:_NAMES_EACH]
        if synonym.kind in kinds
    )
    weights = dict(zip(query.stems.tolist(), query.weights.tolist(), strict=True))
    present = {-1, *weights}
    for original, name in names:
        words = [word for word in engine_words(name.text, language) if word not in language.stop_words]
        stems = dict(zip(map(collection.number, language.stems(words)), words, strict=True))
        if new := [stem for stem in stems if stem not in present]:
            present.update(new)
            replaced = set(map(collection.number, analyse(original, language))) - set(stems)
            # The many words of a long form must not outweigh its acronym.
            strength = sum(weights[stem] * collection.idf[stem] for stem in replaced if stem in weights)
            share = min(strength / collection.idf[new].sum(), 1) or 1
            yield Term(" ".join(stems[stem] for stem in new), round(float(_SHARE * name.score * share), 3), name.kind)
