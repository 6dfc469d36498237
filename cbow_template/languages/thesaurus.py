"""The one shape into which every language reads its thesaurus."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from ..arrays import Array
from ..arrays.matrices import matrix
from .relation import Relation

_MAX_SIBLINGS = 30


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
