"""Parsed sentences, which a tagger learns from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..text.tokens import Kind

ROOT = "ROOT"


@dataclass(frozen=True)
class Tree:
    word: str
    kind: Kind
    tag: str
    relation: str  # to its head
    left: list["Tree"] = field(default_factory=list)
    right: list["Tree"] = field(default_factory=list)

    def nodes(self) -> list["Tree"]:
        """In the order of their words."""
        return [*_nodes(self.left), self, *_nodes(self.right)]

    def child(self, *relations: str) -> "Tree | None":
        return next((child for child in (*self.left, *self.right) if child.relation in relations), None)

    def without(self, *children: "Tree | None") -> "Tree":
        left, right = (
            [child for child in side if not any(child is gone for gone in children)] for side in (self.left, self.right)
        )
        return replace(self, left=left, right=right)


def _nodes(trees: Iterable[Tree]) -> list[Tree]:
    return [node for tree in trees for node in tree.nodes()]


def grow(words: list[Tree], heads: list[int]) -> Tree:
    """Join childless words into one tree. The root is its own head."""
    for place, (word, head) in enumerate(zip(words, heads, strict=True)):
        if head != place:
            (words[head].left if place < head else words[head].right).append(word)
    return next(word for place, word in enumerate(words) if heads[place] == place)
