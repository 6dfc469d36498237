"""The one shape into which every language reads its thesaurus."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from ..arrays import Array
from ..arrays.columns import as_numpy, places_in
from ..arrays.matrices import matrix
from ..text.tokens import Kind
from .parsed import Columns, parsed
from .relation import Relation

_MAX_SIBLINGS = 30
_OWN_USES = 50.0  # a user's sense is as common as a main sense of a common word


class Members(NamedTuple):
    """A row for each lemma of each sense."""

    sense: Array
    lemma: pa.Array
    uses: Array  # how often the lemma means this


class Thesaurus(NamedTuple):
    kind: Array  # of each sense, or 0: Cilin gives no part of speech
    parent: Array  # or -1
    gloss: pa.Array
    members: Members
    links: Array  # rows of a sense, a relation and another sense

    @classmethod
    def from_package(cls, package: str, read: Callable[[], "Thesaurus"]) -> "Thesaurus":
        def columns() -> Columns:
            found = read()
            values = found._asdict() | found.members._asdict() | {"links": found.links.ravel()}
            return {name: pa.array(column) for name, column in values.items() if name != "members"}

        kept = parsed(package, columns)
        kind, parent, sense, uses, links = (as_numpy(kept[name]) for name in "kind parent sense uses links".split())
        return cls(kind, parent, kept["gloss"], Members(sense, kept["lemma"], uses), links.reshape(-1, 3))

    def with_synonyms(self, pairs: list[tuple[str, str]]) -> "Thesaurus":
        """Each pair becomes a sense of its own, in every part of speech that both words can have."""
        sense, lemmas, uses = self.members
        kinds: dict[str, set[int]] = {word: set() for pair in pairs for word in pair}
        rows = np.flatnonzero(places_in(lemmas, list(kinds)) >= 0)
        for word, kind in zip(lemmas.take(rows).to_pylist(), self.kind[sense[rows]].tolist(), strict=True):
            kinds[word].add(kind)
        unknown = {Kind.WORD if self.kind.any() else 0}
        added = [
            (kind, first, second)
            for first, second in pairs
            for kind in sorted(kinds[first] & kinds[second] or kinds[first] or kinds[second] or unknown)
        ]
        members = Members(
            sense=np.r_[sense, len(self.kind) + np.arange(len(added)).repeat(2)],
            lemma=pa.concat_arrays([lemmas, pa.array([word for _, *pair in added for word in pair], pa.string())]),
            uses=np.r_[uses, np.full(2 * len(added), _OWN_USES)],
        )
        return self._replace(
            kind=np.r_[self.kind, [kind for kind, *_ in added]].astype(int),
            parent=np.r_[self.parent, np.full(len(added), -1)],
            gloss=pa.concat_arrays([self.gloss, pa.repeat("", len(added))]),
            members=members,
        )

    def linked(self, relation: Relation) -> sparse.csr_array:
        """A one for each pair of senses in that relation."""
        shape = len(self.kind), len(self.kind)
        if relation == Relation.SYNONYM:
            return sparse.eye_array(shape[0], dtype=np.float32, format="csr")
        if relation != Relation.SIBLING:
            source, _, target = self.links[self.links[:, 1] == relation].T
            return matrix(source, target, 1, shape).sign()
        children = np.flatnonzero((np.bincount(self.members.sense, minlength=shape[0]) > 0) & (self.parent >= 0))
        children = children[np.bincount(self.parent[children])[self.parent[children]] <= _MAX_SIBLINGS]
        families = matrix(children, self.parent[children], 1, shape)
        return (families @ families.T - matrix(children, children, 1, shape)).sorted_indices()
