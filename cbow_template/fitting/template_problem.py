"""Labelled pairs of templates as the scorer sees them, in runs of several sizes."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from ..arrays import Array
from ..arrays.head import Head
from ..batching import attempt
from ..errors import CbowError
from ..languages.grammar import Shape
from ..templates.embedding import Embedding, Encodings, Vocabulary
from ..templates.features import all_evidence, stacked
from ..templates.inventory import Inventory
from ..templates.units import Part, units_of
from ..templates.wordings import Wordings, describe, is_modal
from .logistic import fit_logistic
from .template_labels import Pair, Source
from .template_vectors import Comparisons, VectorFitter

FOLDS = 4
_HIDDEN = 32
_LEAST_LINK_PAIRS = 2
_PAIRS_AT_ONCE = 2048
# A family of n wordings makes n * n pairs, most of them negative, and they are far from independent.
_WEIGHTS = {Source.ANSWERS: 1, Source.FAMILIES: 1, Source.TEACHER: 0.3, Source.LABELLED: 1, Source.RATED: 2}
_NEGATIVES_FOR_VECTORS, _NEGATIVES_FOR_HEAD = 0.5, 0.2  # the second leaves as many right pairs as wrong ones
_UNATTESTED = 0.3  # the share of the pairs that a run could not have retrieved, and is still asked about


class Table(NamedTuple):
    """A row for each labelled pair in each run that was asked about it."""

    names: list[str]
    values: Array  # [facings, rows, names] straight, then crossed
    pair: Array
    run: Array


class _View:
    """The pairs that one run can read."""

    def __init__(self, inventory: Inventory, pairs: list[Pair]) -> None:
        self.inventory = inventory
        parsed = {text: attempt(inventory.parse, text) for text in dict.fromkeys(t for p in pairs for t in p[:2])}
        readable = {text: shape for text, shape in parsed.items() if not isinstance(shape, CbowError)}
        self.shapes: list[Shape] = list(readable.values())
        place = {text: index for index, text in enumerate(readable)}
        self.first, self.second = np.array([[place.get(text, -1) for text in pair[:2]] for pair in pairs]).T
        self.is_readable = (self.first >= 0) & (self.second >= 0)
        self.is_attested = np.array([shape.key in inventory.numbers for shape in self.shapes])[self.second]

    @cached_property
    def wordings(self) -> Wordings:
        return describe(self.shapes, self.inventory.profile(self.shapes), self.inventory)

    def features(self, pairs: Array, embedding: Embedding) -> tuple[list[str], Array]:
        encodings = embedding.encode(embedding.vocabulary.bags(self.shapes, self.inventory.lexicon))
        parts = []
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            part = pairs[start : start + _PAIRS_AT_ONCE]
            first, chosen = self.first[part], self.second[part, None]
            ours = Wordings(*(column[first] for column in self.wordings)), Encodings(*(c[first] for c in encodings))
            facings = all_evidence(self.inventory, embedding, ours, (self.wordings, encodings), chosen)
            parts.append(np.stack(list(map(stacked, facings))))
        return list(facings[0]), np.concatenate(parts, 1)


class TemplateProblem:
    """The first inventory should be the largest: it chooses the vocabulary, and its thesaurus is learnt from."""

    def __init__(
        self, inventories: list[Inventory], pairs: list[Pair], lemmas: list[str], lemma_vectors: Array, seed: int
    ) -> None:
        self.pairs, self.seed, self._lemmas = pairs, seed, (lemmas, lemma_vectors)
        self._views = [_View(inventory, pairs) for inventory in inventories]
        self.targets = np.array([(pair.straight, pair.crossed) for pair in pairs])
        self.sources = np.array([pair.source for pair in pairs])
        self.folds = np.array([pair.group % FOLDS for pair in pairs])
        self._is_plentiful = (self.sources == Source.FAMILIES) & (self.targets == 0).all(1)
        self._weights = np.array([_WEIGHTS[source] for source in Source])[self.sources]
        main, lexicon = self._views[0], inventories[0].lexicon
        vocabulary = Vocabulary(lemmas + self._links())
        self._fitter = VectorFitter(vocabulary, lemma_vectors, vocabulary.bags(main.shapes, lexicon), lexicon)

    def with_more(self, pairs: list[Pair]) -> "TemplateProblem":
        return TemplateProblem([view.inventory for view in self._views], self.pairs + pairs, *self._lemmas, self.seed)

    def _links(self) -> list[str]:
        """Public sets give no names, since their text is not ours to ship."""
        main = self._views[0]
        is_ours = main.is_readable & (self.sources < Source.TEACHER)
        uses = np.bincount(np.append(main.first[is_ours], main.second[is_ours]), minlength=len(main.shapes))
        counts: Counter[str] = Counter()
        for shape, count in zip(main.shapes, uses.tolist(), strict=True):
            counts.update({u.name: count for u in units_of(shape, main.inventory.lexicon) if u.part == Part.LINK})
        return sorted(name for name, count in counts.items() if count >= _LEAST_LINK_PAIRS)

    def fit_embedding(self, held_out: int = -1) -> Embedding:
        main = self._views[0]
        weights = self._weights * np.where(self._is_plentiful, _NEGATIVES_FOR_VECTORS, 1)
        # Public sets repeat a few templates, and vectors would learn which of those are usually labelled right.
        is_used = main.is_readable & (self.folds != held_out) & (self.sources <= Source.TEACHER)
        # A sum of vectors cannot negate, so "forbade" for "did not allow" would only draw two opposites together.
        # Nor does it hold modals.
        language = main.inventory.lexicon.language
        moods = np.array([(shape.is_negated, is_modal(shape, language)) for shape in main.shapes])
        is_used &= (moods[main.first] == moods[main.second]).all(1)
        return self._fitter.fit(Comparisons(main.first, main.second, self.targets, weights).select(is_used), self.seed)

    @cached_property
    def embeddings(self) -> list[Embedding]:
        return [self.fit_embedding(fold) for fold in tqdm(range(FOLDS), desc="Fitting vectors", unit="fold", delay=2)]

    @cached_property
    def table(self) -> Table:
        return self._tabulate(self._views)

    def table_of(self, inventory: Inventory) -> Table:
        return self._tabulate([_View(inventory, self.pairs)])

    def _tabulate(self, views: list[_View]) -> Table:
        """Vectors know the pairs that they were fitted on too well, so each pair gets those fitted without it."""
        generator, found = np.random.default_rng(self.seed), []
        for run, view in enumerate(views):
            shares = np.where(self._is_plentiful, _NEGATIVES_FOR_HEAD, 1) * np.where(
                view.is_attested | (run == 0), 1, _UNATTESTED
            )
            is_asked = view.is_readable & (generator.random(len(shares)) < shares)
            for fold, embedding in enumerate(self.embeddings):
                if len(pairs := np.flatnonzero(is_asked & (self.folds == fold))):
                    names, values = view.features(pairs, embedding)
                    found.append((values, pairs, np.full(len(pairs), run)))
        values, pair, runs = zip(*found, strict=True)
        return Table(names, np.concatenate(values, 1), np.concatenate(pair), np.concatenate(runs))

    def by_pair(self, table: Table, margins: Array) -> Array:
        """[facings, pairs] in the table's first run, and minus infinity for those that it was not asked about."""
        found = np.full((2, len(self.pairs)), -np.inf)
        found[:, table.pair[table.run == 0]] = margins[:, table.run == 0]
        return found

    def fit_head(self, table: Table, held_out: int = -1, without: Collection[str] = ()) -> Head:
        targets = self.targets[table.pair].T
        facing, row = np.nonzero(~np.isnan(targets) & (self.folds[table.pair] != held_out))
        pair, columns = table.pair[row], [place for place, name in enumerate(table.names) if name not in without]
        return fit_logistic(
            names=[table.names[column] for column in columns],
            values=table.values[facing, row][:, columns],
            targets=targets[facing, row],
            weights=self._weights[pair],
            sources=self.sources[pair],
            hidden=_HIDDEN,
            seed=self.seed,
        )

    def held_out_margins(self, table: Table, without: Collection[str] = ()) -> Array:
        """[facings, rows], each from the head that was fitted without its fold."""
        margins = np.zeros(table.values.shape[:2])
        for fold in range(FOLDS):
            head, rows = self.fit_head(table, fold, without), self.folds[table.pair] == fold
            margins[:, rows] = [head.margins(table.names, values[rows]) for values in table.values]
        return margins
