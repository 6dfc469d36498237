"""The evidence that one template can stand for another."""

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up, pair_keys
from ..languages.relation import Relation
from ..lexicon.lexicon import Lexicon
from .inventory import Inventory
from .profiles import Profiles

Features = dict[str, Array]


_ROWS_AT_ONCE = 512  # gathered vectors, so that they are still in the cache when they are multiplied


def _products(table: Array, chosen: Array, ours: Array) -> Array:
    """The rows of `table` that each query has chosen, times its own [dim, columns]: [columns, queries, chosen]."""
    step = max(_ROWS_AT_ONCE // chosen.shape[1], 1)
    parts = [table.take(chosen[at : at + step], 0) @ ours[at : at + step] for at in range(0, len(chosen), step)]
    return np.concatenate(parts).transpose(2, 0, 1)


def _all_products(tables: list[Array], first: Array, second: Array) -> Array:
    """For ids that broadcast together, the mean product of their rows. Each distinct pair is multiplied once."""
    rows, places = [], []
    for ids in (first, second):
        is_used = np.zeros(ids.max() + 1, bool)
        is_used[ids] = True
        distinct, place = np.flatnonzero(is_used), np.empty(len(is_used), np.intp)
        place[distinct] = np.arange(len(distinct))
        rows.append([table.take(distinct, 0) for table in tables])
        places.append(place.take(ids))
    products = np.asarray(sum(ours @ theirs.T for ours, theirs in zip(*rows, strict=True)))
    return products.take(places[0] * products.shape[1] + places[1]) / len(tables)


def meaning_features(inventory: Inventory, first: Profiles, second: Profiles, chosen: Array) -> Features:
    """Each first template against its row of `chosen` second ones. These hold whichever way the slots face."""
    lexicon = inventory.lexicon
    features = {
        name: _products(getattr(second, name), chosen, getattr(first, name)[..., None])[0]
        for name in ("words", "meaning", "model")
    }

    # [words, queries, candidates]. NumPy is many times slower to reduce a short last axis than a first one.
    ours, theirs = first.entries.T[..., None], np.moveaxis(second.entries.take(chosen, 0), 2, 0).copy()
    closeness = _all_products([lexicon.vectors, lexicon.meanings], ours[:, None], theirs)
    their_weights = np.moveaxis(second.weights.take(chosen, 0), 2, 0)
    covered = sum(closeness.max(1) * first.weights.T[..., None]), sum(closeness.max(0) * their_weights)
    features |= {"aligned_least": np.minimum(*covered), "aligned_most": np.maximum(*covered)}
    features |= {"head": closeness[0, 0], "same_head": theirs[0] == ours[0]}
    features["loose_word"] = _loose_word(lexicon, ours, theirs)

    heads = _head_relations(lexicon, (ours[0], first.phrase[:, None]), (theirs[0], second.phrase[chosen]))
    heads *= ~features["same_head"]
    features |= {relation.name.lower(): heads[relation] for relation in Relation if relation != Relation.DEFINING}
    features["thesaurus_and_model"] = heads[: Relation.OPPOSITE].max(0) * features["model"]
    ours, theirs = first.template[:, None], second.template[chosen]
    together = look_up(*inventory.coordinated, pair_keys(ours, theirs))
    features["coordinated"] = np.log1p(300 * together / np.sqrt(inventory.count[ours] * inventory.count[theirs]))
    features["negated"] = first.is_negated[:, None] != second.is_negated[chosen]

    our_preposition, their_preposition = first.preposition[:, None], second.preposition[chosen]
    features["same_preposition"] = our_preposition == their_preposition
    features["preposition"] = _all_products([lexicon.word_vectors], our_preposition, their_preposition)
    features["one_preposition"] = (our_preposition > 0) != (their_preposition > 0)
    return features


def _head_relations(lexicon: Lexicon, ours: tuple[Array, Array], theirs: tuple[Array, Array]) -> Array:
    """The strongest of each relation between a head or phrase on each side. Most phrases are only the head again."""
    our_head, our_phrase, their_head, their_phrase = (ids.ravel() for ids in np.broadcast_arrays(*ours, *theirs))
    strongest = lexicon.relations(our_head, their_head)
    we_differ, they_differ = our_phrase != our_head, their_phrase != their_head
    for first, second, is_new in [
        (our_head, their_phrase, they_differ),
        (our_phrase, their_head, we_differ),
        (our_phrase, their_phrase, we_differ & they_differ),
    ]:
        new = np.flatnonzero(is_new)
        strongest[new] = np.maximum(strongest.take(new, 0), lexicon.relations(first[new], second[new]))
    return strongest.T.copy().reshape(-1, *theirs[0].shape)


def _loose_word(lexicon: Lexicon, ours: Array, theirs: Array) -> Array:
    """Longer templates look alike even if one word is only a sibling: "finished fifth in", "finished ninth in".

    For those, this is how far the least supported word on either side is from having a synonym on the other.
    """
    first, second = np.broadcast_arrays(ours[:, None], theirs)
    are_words, is_long = (first > 0) & (second > 0), (ours[1] > 0) | (theirs[1] > 0)
    is_same = are_words & (first == second)
    is_alike = is_same.any((0, 1)) | ((ours[1] > 0) & (theirs[1] > 0))
    support, asked = is_same.astype(np.float32), are_words & ~is_same & (is_long & is_alike)
    relations = lexicon.relations(first[asked], second[asked])
    support[asked] = (
        np.maximum(relations[:, Relation.SYNONYM], relations[:, Relation.DERIVED])
        + np.square(np.square(relations[:, Relation.LISTED])) / 3
    )
    least = np.minimum(np.where(ours > 0, support.max(1), 1).min(0), np.where(theirs > 0, support.max(0), 1).min(0))
    return np.maximum(1 - least / 0.7, 0) * is_alike


def slot_features(inventory: Inventory, first: Profiles, second: Profiles, chosen: Array) -> tuple[Features, Features]:
    """What depends on direction: with X and Y where they are, and with the two exchanged."""
    ours, theirs = first.template[:, None], second.template[chosen]
    # A template that was seldom seen has seen few of its possible fillers.
    seen = np.minimum(inventory.count[ours], inventory.count[theirs]) * ((ours >= 0) & (theirs >= 0))
    trust = (seen / (seen + 10)).astype(np.float32)
    our_fillers = np.stack([fillers[ours[:, 0]] for fillers in inventory.fillers], 2)
    x, y = (_products(fillers, theirs, our_fillers) * trust for fillers in inventory.fillers)
    voices = first.voice[:, None] * second.voice[chosen]
    scale = (seen > 0) * (ours != theirs) / np.sqrt(inventory.count[ours] * inventory.count[theirs])

    def facing(side: int) -> Features:
        shared = look_up(*inventory.shared[side], pair_keys(ours, theirs))
        return {
            "x_fillers": x[side],
            "y_fillers": y[1 - side],
            "trust": trust,
            "shared_pairs": 10 * np.sqrt(shared * scale),
            "other_voice": voices == (-1, 1)[side],
        }

    return facing(0), facing(1)


def prior_features(inventory: Inventory) -> Features:
    """What makes a template a good answer to any query."""
    return {
        "log_count": np.log(inventory.count) / 10,
        "name_share": inventory.name_share,
        "fragment": ~inventory.is_finite,
        "extra_words": (inventory.profiles.entries[:, 1:] > 0).sum(1),
    }
