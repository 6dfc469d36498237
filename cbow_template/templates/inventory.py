"""A run's templates, for queries."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up, pair_keys, ranges
from ..arrays.vectors import unit
from ..config.schema import ModelConfig
from ..corpus.wildcards import SearchIndex
from ..errors import CbowError
from ..languages.grammar import Shape
from ..languages.query import tokenise
from ..lexicon.lexicon import Lexicon
from ..model.layout import Layout
from ..storage.folders import Folder
from .pair_model import PairModel
from .places import Place
from .profiles import Profiles, input_means, profile
from .roles import Grammar
from .shape import parse_template
from .spans import hash_words

_REMEMBERED = 1 << 16  # decoded strings: a few templates answer most queries


@dataclass(frozen=True)
class Attested:
    """A template between two entities, as the corpus has it."""

    x: str
    template: str
    y: str
    count: int
    example: str


class Inventory:
    """Templates are numbered from the most frequent down."""

    def __init__(self, lexicon: Lexicon, checkpoint: Folder, config: ModelConfig, folder: Folder) -> None:
        if not folder.json("inventory")["size"]:
            raise CbowError("This run's corpus has no templates: no verb stands between two nouns or names.")
        self.lexicon, self.grammar, self.folder = lexicon, Grammar(lexicon), folder
        self._checkpoint, self._config = checkpoint, config
        self.inputs, self.layout = checkpoint.array("inputs"), Layout.of(lexicon.store, config)
        self.count = folder.array("count")
        self.name_share = folder.array("name_share")  # of its slots' fillers
        self.is_finite = folder.array("is_finite")
        self.profiles = Profiles(*(folder.array(f"profiles.{name}") for name in Profiles._fields))
        self.search_vectors = folder.array("search_vectors")
        self.fillers = folder.array("x_fillers"), folder.array("y_fillers")
        self.shared = [(folder.array(f"{name}.key"), folder.array(f"{name}.count")) for name in ("straight", "crossed")]
        self.coordinated = folder.array("coordinated.key"), folder.array("coordinated.count")
        self._shared_places = folder.array("straight.places"), folder.array("crossed.places")
        self._text = lru_cache(_REMEMBERED)(folder.strings("texts").__getitem__)
        self._example = lru_cache(_REMEMBERED)(folder.strings("examples").__getitem__)
        self.entities = lru_cache(_REMEMBERED)(self._entities)
        self._whitening = folder.array("whitening")

    def __len__(self) -> int:
        return len(self.count)

    def text(self, template: int, is_present: bool = False) -> str:
        return self._text(2 * template + is_present)

    def example(self, template: int, is_present: bool = False) -> str:
        return self._example(2 * template + is_present)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.folder.strings("keys").tolist(), range(len(self)), strict=True))

    @cached_property
    def pair_model(self) -> PairModel:
        nodes, visits = self._checkpoint.array("nodes"), self._checkpoint.array("trees.visits")
        has_two_trees = self._config.predict == "pair" and self._config.tree == "slots"
        return PairModel(nodes[: len(visits)], visits, has_two_trees, self._whitening[1:])

    def parse(self, text: str) -> Shape:
        return parse_template(text, self.grammar)

    def profile(self, shapes: list[Shape]) -> Profiles:
        known = np.array([self.numbers.get(shape.key, -1) for shape in shapes])
        model = unit((input_means(shapes, self.inputs, self.layout) - self._whitening[0]) @ self._whitening[1:])
        model[known >= 0] = self.profiles.model[known[known >= 0]]
        return profile(shapes, model, np.array([self._closest(shape) for shape in shapes], np.int32), self.lexicon)

    def _closest(self, shape: Shape) -> int:
        """The longest known end of the template: "tried to take over" has the slots of "take over"."""
        parts = shape.key.split()
        ends = (" ".join(parts[start:]) for start in range(len(parts)))
        return next((self.numbers[end] for end in ends if end in self.numbers), -1)

    def _entities(self, packed: int) -> tuple[str, str]:
        place, text = Place.unpack(packed), self.lexicon.store.text
        return text(place.x_start, place.x_end), text(place.y_start, place.y_end)

    def shared_pairs(self, templates: Array, others: Array, is_swapped: Array) -> list[list[tuple[str, str]]]:
        """For each template, a few entity pairs that it and its other both join, as its own X and Y."""
        keys = pair_keys(templates, others)
        straight, crossed = (look_up(self.shared[side][0], self._shared_places[side], keys) for side in (0, 1))
        places = np.where(is_swapped[:, None], crossed, straight).tolist()
        return [list(map(self.entities, filter(None, row))) if row[0] else [] for row in places]

    def partners(self, templates: Array) -> tuple[Array, Array, Array]:
        """Each template that shares entity pairs with one of these: the index of that one, itself, and how many."""
        keys, counts = self.shared[0]
        starts, ends = (keys.searchsorted(pair_keys(edge, 0)) for edge in (templates, templates + 1))
        which, rows = ranges(starts, ends - starts)
        return which, keys[rows] & 0xFFFFFFFF, counts[rows]

    def pairs_of(self, text: str, count: int) -> list[Attested]:
        template = self.numbers.get(self.parse(text).key)
        if template is None:
            raise CbowError(f"The corpus does not attest {text!r} between two entities often enough to list them.")
        start, end = self.folder.array("by_template.template").searchsorted(
            np.array([template, template + 1], np.int32)
        )
        return self._attested("by_template", np.arange(start, end)[:count])

    def between(self, x: str, y: str, count: int, index: SearchIndex) -> list[Attested]:
        """In either order."""
        hashes = []
        for entity in (x, y):
            words = [token.word for token in tokenise(entity, self.lexicon.language)]
            words = words[1:] if len(words) > 1 and words[0] in self.lexicon.language.articles else words
            ids = index.word_ids(words)
            with np.errstate(over="ignore"):
                hashes.append(hash_words(np.array([ids[word] for word in words])))
        xs, ys, counts = (self.folder.array(f"by_pair.{name}") for name in ("x", "y", "n"))
        found = []
        for first, second in (hashes, hashes[::-1]):
            rows = np.arange(xs.searchsorted(first), xs.searchsorted(first, "right"))
            found.append(rows[ys[rows] == second])
        rows = np.concatenate(found)
        return self._attested("by_pair", rows[np.argsort(-counts[rows], kind="stable")[:count]])

    def _attested(self, table: str, rows: Array) -> list[Attested]:
        found = []
        for count, packed in zip(
            *(self.folder.array(f"{table}.{name}")[rows].tolist() for name in ("n", "place")), strict=True
        ):
            (x, y), place, store = self.entities(packed), Place.unpack(packed), self.lexicon.store
            wording = store.text(place.x_end, place.y_start)
            found.append(Attested(x=x, template=wording, y=y, count=count, example=store.sentence(place.x_start)))
        return found
