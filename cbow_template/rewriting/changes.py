"""Every change that could be made to a sentence, before any is judged."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from ..arrays.vectors import top
from ..languages.close_words import UNLISTED, Closeness, Listing
from ..languages.grammar import FORMS_OF, Role, Shape
from ..languages.query import tokenise
from ..languages.relation import Relation
from ..languages.rewording import Construction
from ..languages.sentence import Sentence, Site, Wording
from ..lexicon.analysis import Analyser
from ..templates.finder import Finder, Template
from ..templates.shape import shape_of
from ..text.edits import Edit, apply
from ..text.tokens import Kind

_TEMPLATES_TRIED, _LOWEST_TEMPLATE_SCORE = 8, 0.1
_SYNONYMS_TRIED, _LOWEST_COSINE, _LOWEST_COUNT = 2, 0.45, 5
_REMEMBERED = 1 << 15


@dataclass
class Change:
    sentence: Sentence
    site: Site
    edits: list[Edit]
    wording: Wording
    listing: Listing = UNLISTED
    template: Template | None = None  # the inventory's, if it offered this wording
    construction: Construction | None = None

    @property
    def is_reordering(self) -> bool:
        return self.construction is not None and self.construction.is_reordering


class Proposer:
    """Wordings come from the run's templates, from its vectors and thesaurus, and from the language's own rules."""

    def __init__(self, finder: Finder, analyser: Analyser) -> None:
        self._finder, self._analyser = finder, analyser
        self._grammar, self._lexicon = finder.inventory.grammar, finder.inventory.lexicon
        self._rewording = self._lexicon.language.rewording()
        self._nearest: dict[str, list[Template]] = {}
        self._shape = lru_cache(_REMEMBERED)(self._find_shape)
        self._synonyms = lru_cache(_REMEMBERED)(self._find_synonyms)
        self._words = lru_cache(_REMEMBERED)(self._find_words)

    def propose(self, sentences: list[Sentence]) -> list[dict[str, Change]]:
        """For each sentence, its changes by the text that they give."""
        sites = [list(self._open_sites(sentence)) for sentence in sentences]
        self._retrieve([shape for row in sites for site in row if (shape := self._shape(site.template))])
        return [self._changes(*pair) for pair in zip(sentences, sites, strict=True)]

    def _open_sites(self, sentence: Sentence) -> Iterator[Site]:
        for site in self._rewording.sites(sentence, self._analyser.is_phrase):
            if site.kind in FORMS_OF or (site.lemma, site.kind) in self._rewording.close_words:
                is_fixed = any(sentence.words[place].is_fixed for place in site.span)
                if not is_fixed and not self._analyser.is_in_name(sentence, site.span):
                    yield site

    def _find_shape(self, template: tuple[str, ...]) -> Shape | None:
        words = list(map(self._grammar.word, template))
        is_known = any(word.entry for word in words) and all(word.role != Role.RARE for word in words)
        return shape_of(words, self._grammar) if is_known else None

    def _retrieve(self, shapes: list[Shape]) -> None:
        if len(self._nearest) > _REMEMBERED:
            self._nearest.clear()
        new = {shape.key: shape for shape in shapes if shape.key not in self._nearest}
        for key, templates in zip(new, self._finder.nearest(list(new.values()), _TEMPLATES_TRIED), strict=True):
            self._nearest[key] = [template for template in templates if template.score >= _LOWEST_TEMPLATE_SCORE]

    def _changes(self, sentence: Sentence, sites: list[Site]) -> dict[str, Change]:
        found: dict[str, Change] = {}
        present = {word.lemma for word in sentence.words if word.kind in FORMS_OF}  # "sick or ill" tells them apart
        for site in sites:
            listed = self._rewording.close_words.of(site.lemma, site.kind, site.frame, sentence.nearby(site.span))
            for wording, template in self._wordings(site, listed).items():
                is_allowed = self._rewording.fixed_words.isdisjoint(self._words(wording.lemma))
                is_new = wording.is_swapped if wording.lemma == site.lemma else wording.lemma not in present
                if is_allowed and is_new and (edits := self._rewording.put(sentence, site, wording)):
                    listing = UNLISTED if wording.is_swapped else listed.get(wording.lemma, UNLISTED)
                    change = Change(sentence, site, edits, wording, listing, template)
                    # "happened in" and "happened" can give one text, and each knows something of it.
                    first = found.setdefault(apply(sentence.text, edits), change)
                    first.listing, first.template = max(first.listing, listing), first.template or template
        for construction in self._rewording.constructions(sentence, sites):
            word, place = sentence.words[construction.head], construction.head
            site = Site(range(place, place + 1), place, word.kind, word.lemma)
            wording = Wording(word.lemma, is_swapped=bool(construction.template))
            change = Change(sentence, site, construction.edits, wording, construction=construction)
            found[apply(sentence.text, change.edits)] = change
        found.pop(sentence.text, None)
        # Words that move must not pull a protected phrase apart.
        runs = (list(words) for is_kept, words in groupby(sentence.words, lambda word: word.is_protected) if is_kept)
        kept = [sentence.text[words[0].start : words[-1].end] for words in runs]
        return {text: change for text, change in found.items() if all(phrase in text for phrase in kept)}

    def _wordings(self, site: Site, listed: dict[str, Listing]) -> dict[Wording, Template | None]:
        lemmas = [lemma for lemma, listing in listed.items() if listing.closeness >= Closeness.LOOSE]
        found: dict[Wording, Template | None] = dict.fromkeys(
            map(Wording, [*lemmas, *self._synonyms(site.lemma, site.kind)])
        )
        shape = self._shape(site.template)
        for template in self._nearest[shape.key] if shape else ():
            words = list(map(self._grammar.word, self._words(template.text)))
            if lemma := self._rewording.read_template(site, words, self._lexicon):
                wording = Wording(lemma, template.swapped)
                found[wording] = found.get(wording) or template
        return found

    def _find_words(self, text: str) -> list[str]:
        return [token.word for token in tokenise(text, self._lexicon.language)]

    def _find_synonyms(self, lemma: str, kind: Kind) -> list[str]:
        """Those of the thesaurus that this corpus uses most alike."""
        lexicon = self._lexicon
        if not (entry := lexicon.entry(lemma, kind)):
            return []
        related, strengths = lexicon.related(entry)
        related = related[(strengths[:, Relation.SYNONYM] > 0) & (lexicon.count[related] >= _LOWEST_COUNT)]
        cosines = lexicon.vectors[related] @ lexicon.vectors[entry]
        best = top(cosines, _SYNONYMS_TRIED)
        return [lexicon.lemmas[other] for other in related[best[cosines[best] > _LOWEST_COSINE]].tolist()]
