"""The features of each candidate. None depends on what other candidates a user happens to give."""

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up
from ..arrays.vectors import unit
from ..languages.grammar import Form
from ..languages.relation import BETWEEN_SENSES, Relation
from ..storage.ragged import overlap
from ..text.tokens import Kind
from .context import Context
from .evidence import Evidence
from .mining import Fillers
from .sense_features import Features, close_word_features, gap_features, static_features

PAPER_FEATURES = ("F_CF", "F_SS", "F_DS", "F_TS")
_RELATIONS = [relation for relation in BETWEEN_SENSES if relation != Relation.DERIVED] + [Relation.DEFINING]
_SHARPNESS = 8.0


def describe(context: Context, evidence: Evidence, entries: Array, generated: int, backs_off: bool = True) -> Features:
    """The first `generated` entries are our own candidates, against which all are measured."""
    lexicon, statistics, target = evidence.lexicon, evidence.statistics, context.target
    entry, vectors = target.reading.entry, lexicon.vectors[entries]
    first, last = statistics.edge_words[entries, target.reading.form].T
    is_single = statistics.spaces[entries] == 0
    fillers = context.framed if backs_off and not np.any(context.mined.words != target.row(0)) else context.mined
    which, ours, theirs = overlap(statistics.translations, entry, entries)
    shared = np.bincount(which, minlength=len(entries))
    features = {
        "F_CF": _relative_frequency(fillers, first, target.row(0)) * is_single,
        "F_SS": lexicon.lin_similarity(entry, entries),
        **({"F_DS": evidence.dependencies.similarity(entry, entries)} if evidence.dependencies else {}),
        "F_TS": shared > 0,
        "translation_cosine": np.sqrt(np.bincount(which, ours * theirs, len(entries))),
        "translation_count": np.log1p(shared),
    }
    which, ours, theirs = overlap(statistics.pieces, entry, entries)
    features["translation_pieces"] = np.bincount(which, ours * theirs, len(entries))
    features |= _vector_features(context, evidence, entries, vectors)
    features |= _thesaurus_features(context, evidence, entries)
    features |= close_word_features(context, evidence, entries, vectors)
    features |= gap_features(context, evidence, entries, generated)
    features |= static_features(context, evidence, entries, features, generated)
    features |= _language_model_features(context, evidence, first, last, is_single)
    features |= _prior_features(context, evidence, entries, first, last)
    if lexicon.language.has_meaningful_characters:
        features |= _character_features(context, evidence, entries)
    if lexicon.language.has_word_lists:
        keys, ways = lexicon.moby_ways[entry]
        ways = look_up(keys, ways, entries)
        which, ours, theirs = overlap(lexicon.moby, entry, entries)
        features |= {"moby_lists": ways & 1, "moby_lists_word": ways >> 1}
        features["moby_overlap"] = np.sqrt(np.bincount(which, ours * theirs, len(entries)))
        features["moby_size"] = np.log1p(lexicon.moby.sizes(entries))
    return features | _consensus_features(features, vectors, generated)


def _relative_frequency(fillers: Fillers, words: Array, own: int) -> Array:
    """Equation 1. The word itself is no candidate, so it does not set the maximum."""
    return look_up(*fillers, words) / fillers.counts[fillers.words != own].max(initial=1)


def _vector_features(context: Context, evidence: Evidence, entries: Array, vectors: Array) -> Features:
    lexicon = evidence.lexicon
    framed = context.framed.words[: min(context.framed.words.searchsorted(len(lexicon.word_vectors)), 200)]
    expected = lexicon.word_vectors[framed]
    # Of all that can stand between the two neighbours, what is most like the target.
    closeness = expected @ context.vector
    expected = unit(np.where(closeness < 0.95, np.exp(_SHARPNESS * closeness), 0) @ expected)
    probes = {
        "cosine": context.vector,
        "cosine_to_meaning": context.meaning,
        "cosine_to_sense": context.sense,
        "cosine_to_opposite": lexicon.opposites[context.target.reading.entry],
        "cosine_to_fillers": expected,
        "fit_near": context.near,
        "fit_wide": context.wide,
    }
    table = np.vstack([*probes.values(), context.neighbours]) @ vectors.T
    features = dict(zip(probes, table, strict=False))
    features["fit_best_word"] = table[len(probes) :].max(0, initial=0)
    features["attached_cosine"] = _attached(context, vectors, features["cosine"], features["fit_near"])
    probes = {
        "meaning_to_word": context.vector,
        "meaning_to_sense": context.sense,
        "meaning_fit": context.near + context.wide,
    }
    stacked = np.array(list(probes.values()))
    features |= dict(zip(probes, stacked @ lexicon.meanings[entries].T, strict=True))
    features["opposite_to_word"] = lexicon.opposites[entries] @ context.vector

    which, senses, probabilities = lexicon.senses.gather(entries)
    to_sense, to_context = stacked[1:] @ lexicon.sense_vectors[senses].T
    for name, values in [
        ("best_sense", to_sense),
        ("best_sense_fit", to_sense + to_context + 0.03 * np.log(probabilities)),
    ]:
        features[name] = np.zeros(len(entries), np.float32)
        np.maximum.at(features[name], which, values)
    return features


def _attached(context: Context, vectors: Array, cosines: Array, fits: Array) -> Array:
    """The cosine with the neighbouring word attached: only directions that it shares with the target count."""
    if not len(context.neighbours):
        return cosines
    weights = np.maximum(context.vector * context.neighbours[0], 0) ** 0.5
    return unit(vectors * weights) @ unit(context.vector * weights)


def _thesaurus_features(context: Context, evidence: Evidence, entries: Array) -> Features:
    lexicon, links, entry = evidence.lexicon, context.links, context.target.reading.entry
    distinct, places = np.unique(entries, return_inverse=True)
    found = np.minimum(distinct.searchsorted(links.entry), len(distinct) - 1)
    hit = distinct[found] == links.entry
    cells, size = found[hit] * len(Relation) + links.relation[hit], len(distinct) * len(Relation)
    posterior, backward = links.posterior[hit], links.backward[hit]
    here, both_ways, usually = (
        np.bincount(cells, weights, size).reshape(-1, len(Relation))[places]
        for weights in (posterior, posterior * backward, links.prior[hit])
    )
    features: Features = {}
    for relation in _RELATIONS:
        name = relation.name.lower()
        features |= {name: here[:, relation] ** 0.3, f"{name}_both_ways": both_ways[:, relation] ** 0.3}
    features["synonym_usually"] = usually[:, Relation.SYNONYM] ** 0.3
    features["sense_shift"] = np.log((here.sum(1) + 0.02) / (usually.sum(1) + 0.02))
    features["defined_by_word"] = lexicon.relations(entries, np.array(entry))[:, Relation.DEFINING]
    features["listed_with_opposite"] = look_up(*lexicon.related(entry), entries)[:, Relation.OPPOSED]
    return features


def _language_model_features(
    context: Context, evidence: Evidence, first: Array, last: Array, is_single: Array
) -> Features:
    target, index, statistics = context.target, evidence.index, evidence.statistics
    counts, total = evidence.lexicon.store.word_count, evidence.lexicon.store.token_count
    # The word itself goes last, as the standard that candidates are held to.
    first, last = np.append(first, target.row(0)), np.append(last, target.row(0))
    left, right = target.row(-1), target.row(1)
    features: Features = {}
    for name, words, neighbour, seen, outward, inward in [
        ("left", first, left, index.count(left, first), statistics.preceding, statistics.following),
        ("right", last, right, index.count(last, right), statistics.following, statistics.preceding),
    ]:
        is_known = words >= 0
        expected = counts[words] * is_known * ((counts[neighbour] or total / 20) / total * (neighbour >= 0))
        association = np.log((seen + 1) / (expected + 1))
        profiles = outward[words] * is_known[:, None]
        beside = evidence.lexicon.word_vectors[max(neighbour, 0)]
        fit = profiles @ beside + (evidence.lexicon.word_vectors[words] @ inward[max(neighbour, 0)]) * is_known
        features |= {
            f"{name}_association": association[:-1],
            f"{name}_association_of_word": np.full(len(is_single), association[-1]),
            f"{name}_count": np.log1p(seen[:-1]),
            f"{name}_fit": fit[:-1] - fit[-1],
            f"{name}_similarity": profiles[:-1] @ profiles[-1],
        }
    features["trigram_before"] = np.log1p(index.count(target.row(-2), left, first[:-1]))
    features["trigram_around"] = np.log1p(look_up(*context.framed, first[:-1]) * is_single)
    features["trigram_after"] = np.log1p(index.count(last[:-1], right, target.row(2)))
    return features


def _prior_features(context: Context, evidence: Evidence, entries: Array, first: Array, last: Array) -> Features:
    """Counts are shares of the corpus, so that the weights carry over to one of another size."""
    lexicon, statistics, reading = evidence.lexicon, evidence.statistics, context.target.reading
    both = np.append(entries, reading.entry)
    is_phrase = statistics.spaces[both] > 0
    counts = lexicon.count[both]
    if is_phrase.any():
        edges = statistics.edge_words[both, Form.BASE]
        counts = np.where(statistics.spaces[both] == 1, evidence.index.count(*edges.T), counts)
    frequency = np.log(counts * (1e6 / lexicon.store.token_count) + 0.05)
    senses = np.log1p(lexicon.senses.sizes(both))
    word_counts = lexicon.store.word_count[first] * (first >= 0)
    features = {
        "frequency": frequency[:-1],
        "form_share": np.log((word_counts + 5) / (counts[:-1] + 5)) * ~is_phrase[:-1],
        "senses": senses[:-1],
        "translations": np.log1p(statistics.translations.sizes(entries)),
        "length": np.log(np.maximum(statistics.characters[entries], 1)),
        "is_phrase": is_phrase[:-1],
        "is_unseen": counts[:-1] == 0,
        "same_kind": lexicon.kind[entries] == reading.kind,
        "in_sentence": (first[:, None] == [row for row in context.target.rows if row > 0]).any(1),
    }
    about_word = {
        "word_frequency": frequency[-1],
        "word_senses": senses[-1],
        "word_length": np.log(len(context.target.token.word)),
    }
    about_word |= {f"is_{kind.name.lower()}": reading.kind == kind for kind in (Kind.VERB, Kind.ADJECTIVE, Kind.ADVERB)}
    return features | {name: np.full(len(entries), value) for name, value in about_word.items()}


def _character_features(context: Context, evidence: Evidence, entries: Array) -> Features:
    word, statistics = context.target.token.word[:4], evidence.statistics
    codes, vectors = (column[entries] for column in statistics.spelling)
    lengths = np.clip(statistics.characters[entries], 1, 4)
    same = codes[:, :, None] == list(map(ord, word))
    spelled = statistics.spelled(word)
    return {
        "characters_kept": same.any(1).mean(1),
        "characters_from_word": same.any(2).sum(1) / lengths,
        "same_first_character": same[:, 0, 0],
        "same_last_character": same[np.arange(len(entries)), lengths - 1, -1],
        "same_length": lengths == len(word),
        "one_character": lengths == 1,
        "characters_to_characters": vectors @ spelled,
        "characters_to_word": vectors @ context.vector,
        "characters_to_sense": vectors @ context.sense,
        "word_to_characters": evidence.lexicon.vectors[entries] @ spelled,
    }


def _consensus_features(features: Features, vectors: Array, generated: int) -> Features:
    """How a candidate stands among the generated ones: the gap to the best, and the support of those like it."""
    likeness = features["cosine"] + features["meaning_to_sense"]
    support = likeness + features["translation_cosine"] + features["synonym"]
    collocation = features["left_association"] + features["right_association"] + features["trigram_after"]
    kernel = np.exp(_SHARPNESS * np.minimum(vectors @ vectors[:generated].T, 0.7))
    kernel /= kernel.sum(1, keepdims=True) + 1e-9
    smoothed = (
        kernel
        @ np.array([support, collocation, features["fit_near"] + features["fit_wide"]], np.float32)[:, :generated].T
    )
    found = dict(
        zip(
            ("shared_support", "shared_collocation", "shared_fit"),
            (smoothed - smoothed[:generated].sum(0) / max(generated, 1)).T,
            strict=True,
        )
    )
    gains = features["gap_gain"][:generated]
    found["shared_gap"] = kernel @ (gains - gains.sum() / max(generated, 1))
    found["supported_fit"] = support * found["shared_fit"]
    found["supported_collocation"] = support * found["shared_collocation"]
    leaders = np.exp(3 * (support + 0.1 * collocation + features["fit_near"])[:generated])
    found["cosine_to_leaders"] = vectors @ unit(leaders @ vectors[:generated])
    for name, values in [
        ("cosine", features["cosine"]),
        ("support", support),
        ("fit", features["fit_near"] + features["fit_wide"]),
    ]:
        found[f"{name}_rank"] = np.log1p(generated - np.sort(values[:generated]).searchsorted(values, "right"))
    return found
