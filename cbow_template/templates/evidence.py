"""The evidence that one template can stand for another."""

from itertools import product

import numpy as np

from ..lexicon.lexicon import Lexicon
from ..lexicon.relation import Relation
from ..sparse import look_up, pair_keys
from ..storage import Array
from .inventory import Inventory
from .profiles import Profiles

Features = dict[str, Array]


def _cosines(first: Array, second: Array) -> Array:
    """[queries, dim] with [queries, candidates, dim]."""
    return np.matmul(second, first[:, :, None])[..., 0]


def meaning_features(inventory: Inventory, first: Profiles, second: Profiles, chosen: Array) -> Features:
    """Each first template against its row of `chosen` second ones. These hold whichever way the slots face."""
    lexicon = inventory.lexicon
    features = {
        name: _cosines(getattr(first, name), getattr(second, name)[chosen]) for name in ("words", "meaning", "model")
    }

    # [queries, candidates, their words, our words]
    ours, theirs = first.entries, second.entries[chosen]
    distinct, places = np.unique(theirs, return_inverse=True)
    table = (
        lexicon.vectors[distinct] @ lexicon.vectors[ours.ravel()].T
        + lexicon.meanings[distinct] @ lexicon.meanings[ours.ravel()].T
    )
    closeness = (
        table.reshape(len(distinct), *ours.shape)[places.reshape(theirs.shape), np.arange(len(ours))[:, None, None]] / 2
    )
    covered = (closeness.max(2) * first.weights[:, None]).sum(2), (closeness.max(3) * second.weights[chosen]).sum(2)
    features |= {"aligned_least": np.minimum(*covered), "aligned_most": np.maximum(*covered)}
    features |= {"head": closeness[..., 0, 0], "same_head": theirs[..., 0] == ours[:, :1]}

    features["loose_word"] = _loose_word(lexicon, ours, theirs)

    heads = (
        np.maximum.reduce(
            [
                lexicon.relations(a[:, None], b)
                for a, b in product((ours[:, 0], first.phrase), (theirs[..., 0], second.phrase[chosen]))
            ]
        )
        * ~features["same_head"][..., None]
    )
    features |= {relation.name.lower(): heads[..., relation] for relation in Relation if relation != Relation.DEFINING}
    features["thesaurus_and_model"] = heads[..., : Relation.OPPOSITE].max(-1) * features["model"]
    ours, theirs = first.template[:, None], second.template[chosen]
    together = look_up(*inventory.coordinated, pair_keys(ours, theirs))
    features["coordinated"] = np.log1p(300 * together / np.sqrt(inventory.count[ours] * inventory.count[theirs]))
    features["negated"] = first.is_negated[:, None] != second.is_negated[chosen]

    our_preposition, their_preposition = first.preposition, second.preposition[chosen]
    features["same_preposition"] = our_preposition[:, None] == their_preposition
    features["preposition"] = _cosines(lexicon.word_vectors[our_preposition], lexicon.word_vectors[their_preposition])
    features["one_preposition"] = (our_preposition[:, None] > 0) != (their_preposition > 0)
    return features


def _loose_word(lexicon: Lexicon, ours: Array, theirs: Array) -> Array:
    """Longer templates look alike even if one word is only a sibling: "finished fifth in", "finished ninth in".

    For those, this is how far the least supported word on either side is from having a synonym on the other.
    """
    first, second = np.broadcast_arrays(ours[:, None, None], theirs[..., None])
    is_long = (ours[:, None, 1] > 0) | (theirs[..., 1] > 0)
    support = (first == second).astype(np.float32)
    asked = (first > 0) & (second > 0) & (first != second) & is_long[..., None, None]
    relations = lexicon.relations(first[asked], second[asked])
    support[asked] = (
        np.maximum(relations[:, Relation.SYNONYM], relations[:, Relation.DERIVED])
        + relations[:, Relation.LISTED] ** 4 / 3
    )
    least = np.minimum(
        np.where(ours[:, None] > 0, support.max(2), 1).min(2), np.where(theirs > 0, support.max(3), 1).min(2)
    )
    is_alike = ((first == second) & (first > 0)).any((2, 3)) | ((ours[:, None, 1] > 0) & (theirs[..., 1] > 0))
    return np.maximum(1 - least / 0.7, 0) * is_alike


def slot_features(inventory: Inventory, first: Profiles, second: Profiles, chosen: Array) -> tuple[Features, Features]:
    """What depends on direction: with X and Y where they are, and with the two exchanged."""
    ours, theirs = first.template[:, None], second.template[chosen]
    # A template that was seldom seen has seen few of its possible fillers.
    seen = np.minimum(inventory.count[ours], inventory.count[theirs]) * ((ours >= 0) & (theirs >= 0))
    trust = (seen / (seen + 10)).astype(np.float32)
    our_fillers = np.stack([fillers[ours[:, 0]] for fillers in inventory.fillers], 2)
    x, y = (np.matmul(fillers[theirs], our_fillers) * trust[..., None] for fillers in inventory.fillers)
    voices = first.voice[:, None] * second.voice[chosen]
    scale = (seen > 0) * (ours != theirs) / np.sqrt(inventory.count[ours] * inventory.count[theirs])

    def facing(side: int) -> Features:
        shared = look_up(*inventory.shared[side], pair_keys(ours, theirs))
        return {
            "x_fillers": x[..., side],
            "y_fillers": y[..., 1 - side],
            "trust": trust,
            "shared_pairs": 10 * np.sqrt(shared * scale),
            "other_voice": voices == (-1, 1)[side],
        }

    return facing(0), facing(1)


def standing_features(inventory: Inventory) -> Features:
    """What makes a template a good answer to any query."""
    return {
        "log_count": np.log(inventory.count) / 10,
        "name_share": inventory.name_share,
        "fragment": ~inventory.is_finite,
        "extra_words": (inventory.profiles.entries[:, 1:] > 0).sum(1),
    }
