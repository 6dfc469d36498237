"""Build the inventory: the templates that the corpus attests, with their slots' fillers and entity pairs."""

from collections import defaultdict
from collections.abc import Iterator

import numba
import numpy as np

from ..config import Config, IndexConfig
from ..corpus.counting import Counter, map_in_order
from ..lexicon.inflection import Form
from ..lexicon.lexicon import Lexicon
from ..matrices import matrix, whitening
from ..model.layout import Layout
from ..sparse import unit
from ..storage import Array, FolderWriter
from ..text import english
from ..text.query import join
from ..text.tokens import Kind
from .profiles import input_means, profile, search_vectors
from .roles import Grammar, Role
from .shape import Shape, Voice, shape_of
from .spans import find_spans, hash_words

_VARIANTS_PER_TEMPLATE = 4  # the most frequent wordings are read; this bounds the memory
_HEAD_START = 0.03  # in the search for candidates, for each factor of e in a template's count
_PAIRS_LISTED = 100
_MAX_TEMPLATES_PER_PAIR = 30  # a pair with more, such as a country and a year, says nothing
_SHARED_PAIRS_SHOWN = 3

_COORDINATED = """
    WITH owned AS NOT MATERIALIZED (
        SELECT sentence, start, is_joined, template::BIGINT AS t FROM found JOIN owners USING (variant)
    ), both_ways AS (
        SELECT unnest([a.t << 32 | b.t, b.t << 32 | a.t]) AS key FROM owned a JOIN owned b USING (sentence)
        WHERE b.is_joined AND b.start - a.start BETWEEN 1 AND 30 AND a.t != b.t
    )
    SELECT key, count(*)::INTEGER AS count FROM both_ways GROUP BY key HAVING count > 1 ORDER BY key
"""

_find_spans = numba.njit(nogil=True, cache=True)(find_spans)
_hash_words = numba.njit(nogil=True, cache=True)(hash_words)


def write_inventory(
    lexicon: Lexicon, inputs: Array, layout: Layout, config: Config, counts: Counter, out: FolderWriter
) -> None:
    store, grammar = lexicon.store, Grammar(lexicon)
    words = store.words.tolist(layout.words)
    counts.load("found", _occurrences(grammar, words, counts.threads))
    # The example is a short sentence about two names, if there is one.
    variants = counts.table(
        "SELECT variant, count(*) AS n, sum(names)::BIGINT AS names, min(length) AS length, "
        "min(((2 - names)::BIGINT << 56) | (sentence_length::BIGINT << 48) | start) & ((1::BIGINT << 48) - 1) AS start "
        f"FROM found GROUP BY variant ORDER BY n DESC, variant "
        f"LIMIT {_VARIANTS_PER_TEMPLATE * config.index.max_templates}"
    )
    shapes = [
        shape_of(
            [grammar.word(words[word]) for word in store.form_word[store.tokens[start : start + length]].tolist()],
            grammar,
        )
        for start, length in zip(variants["start"].tolist(), variants["length"].tolist(), strict=True)
    ]
    groups = _fold(shapes, variants["n"].tolist(), config.index)
    out.json("inventory", {"size": len(groups)})
    if not groups:
        return
    kept = np.concatenate(groups)
    owner = np.repeat(np.arange(len(groups), dtype=np.int32), list(map(len, groups)))
    uses = variants["n"][kept]
    count = np.bincount(owner, uses)
    shown = np.array(
        [
            [
                max(group, key=lambda v: variants["n"][v] * _fitness(shapes[v], is_present))
                for is_present in (False, True)
            ]
            for group in groups
        ]
    )
    main = [shapes[variant] for variant in shown[:, 0]]
    number = {shape.key: index for index, shape in enumerate(main)}

    out.append_strings("keys", list(number))
    out.append_strings("texts", [join((word.text for word in shapes[v].words), store.language) for v in shown.ravel()])
    out.append_strings("examples", [store.sentence(start) for start in variants["start"][shown.ravel()].tolist()])
    out.append("count", count, np.int64)
    out.append("name_share", np.bincount(owner, variants["names"][kept]) / (2 * count + 4), np.float32)
    out.append("is_finite", [_is_finite(shape) for shape in main])
    out.append("mirror", [number.get(shape.mirror_key, -1) for shape in main], np.int32)

    means = matrix(owner, np.arange(len(kept)), uses / count[owner], (len(groups), len(kept))) @ input_means(
        [shapes[v] for v in kept], inputs, layout
    )
    mean, axes = whitening(means, np.sqrt(count))
    out.append("whitening", np.vstack([mean, axes]))
    profiles = profile(main, unit((means - mean) @ axes), np.arange(len(groups), dtype=np.int32), lexicon)
    for name, column in profiles._asdict().items():
        out.append(f"profiles.{name}", column)
    is_mean = config.model.scorer == "mean"
    out.append(
        "search_vectors",
        unit(input_means(main, inputs, layout)) if is_mean else search_vectors(profiles, _HEAD_START * np.log(count)),
    )
    held = np.array(
        sorted({(entry, template) for template, shape in enumerate(main) for entry in shape.entries}), np.int32
    )
    out.append_columns("by_entry", [{"entry": held[:, 0], "template": held[:, 1]}])

    counts.load("owners", [{"variant": variants["variant"][kept], "template": owner}])
    for slot in "xy":
        out.append(f"{slot}_fillers", _filler_vectors(slot, len(groups), lexicon, counts))
    _write_pairs(counts, out)
    # Nobody says the same thing twice in "born in Ulm and died in Bern": such templates are siblings.
    out.append_columns("coordinated", counts.columns(_COORDINATED))


def _occurrences(grammar: Grammar, words: list[str], threads: int) -> Iterator[dict[str, Array]]:
    store = grammar.lexicon.store
    word_role = np.array([Role.BOUNDARY, *(grammar.read(word).role for word in words[1:]), Role.RARE], np.uint8)
    role = word_role[np.minimum(store.form_word, len(words))]
    role[(role == Role.RARE) & (store.form_kind < Kind.NUMBER)] = Role.OTHER
    role[store.form_kind == Kind.NUMBER] = Role.NUMBER
    # Any word has a capital at the start of a sentence.
    opening_role = np.where(
        (store.word_kind[store.form_word] == Kind.NAME) & (store.form_kind == Kind.NAME), np.uint8(Role.NAME), role
    )
    role[store.form_kind == Kind.NAME] = Role.NAME

    def scan(chunk: tuple[int, int]) -> dict[str, Array]:
        forms = np.pad(store.tokens[chunk[0] : chunk[1]], 1)
        roles, ids = role[forms], store.form_word[forms]
        boundaries = np.flatnonzero(forms == 0)
        roles[boundaries[:-1] + 1] = opening_role[forms[boundaries[:-1] + 1]]
        spans, hashes = _scan(roles, ids)
        x_start, x_end, start, end, y_start, y_end = spans.T
        sentence = boundaries.searchsorted(start)
        x_role, y_role = np.where(x_end > x_start, roles[x_start], Role.OTHER), roles[y_start]
        offset = chunk[0] - 1
        return {
            "variant": hashes[:, 1].copy(),
            "start": start + offset,
            "length": (end - start).astype(np.uint8),
            "sentence_length": np.minimum(np.abs(boundaries[sentence] - boundaries[sentence - 1] - 14), 255).astype(
                np.uint8
            ),
            "names": (x_role == Role.NAME).astype(np.uint8) + (y_role == Role.NAME),
            "sentence": boundaries[sentence] + offset,
            "is_joined": x_end == x_start,
            "is_pair": (x_role > Role.PRONOUN) & (y_role > Role.PRONOUN),
            "x": hashes[:, 0].copy(),
            "y": hashes[:, 2].copy(),
            "x_word": np.where((x_end > x_start) & (ids[x_end - 1] < len(words)), ids[x_end - 1], 0),
            "y_word": np.where(ids[y_end - 1] < len(words), ids[y_end - 1], 0),
            "place": _pack_entities(x_start + offset, x_end - x_start, y_start - x_start, y_end - y_start),
        }

    return map_in_order(scan, store.chunks(), threads)


def _pack_entities(start: Array, x_length: Array, gap: Array, y_length: Array) -> Array:
    """One number that `Inventory.entities` takes apart again."""
    return start << 20 | x_length << 16 | np.minimum(gap, 4095) << 4 | y_length


@numba.njit(nogil=True, cache=True)
def _scan(roles: Array, words: Array) -> tuple[Array, Array]:
    found = _find_spans(roles)
    spans, hashes = np.empty((len(found), 6), np.int64), np.empty((len(found), 3), np.int64)
    for index, span in enumerate(found):
        spans[index] = span
        for part in range(3):
            hashes[index, part] = _hash_words(words[span[2 * part] : span[2 * part + 1]])
    return spans, hashes


def _fold(shapes: list[Shape], counts: list[int], config: IndexConfig) -> list[list[int]]:
    """The variants of each template, for the most frequent templates first."""
    groups: dict[str, list[int]] = defaultdict(list)
    for variant, shape in enumerate(shapes):
        if (
            shape.words[-1].role == Role.PREPOSITION
            or not shape.words[-1].text.isascii()
            or shape.entries[-1] == shape.words[-1].verb
        ):  # not "was founder", before a name
            groups[shape.key].append(variant)
    totals = {key: sum(counts[variant] for variant in group) for key, group in groups.items()}
    # A small corpus repeats few templates, and rare ones are better than none.
    least = config.min_count if sum(total >= config.min_count for total in totals.values()) >= 1000 else 1
    ranked = sorted((key for key in groups if totals[key] >= least), key=lambda key: -totals[key])
    return [groups[key] for key in ranked[: config.max_templates]]


def _is_finite(shape: Shape) -> bool:
    opener = shape.words[0]
    if opener.role == Role.AUXILIARY:
        return opener.text not in ("be", "been", "being", "having")
    is_verb = opener.verb == shape.entries[0] and shape.voice != Voice.BY
    return is_verb and (bool(opener.forms & {Form.PAST, Form.S}) or not opener.text.isascii())


def _fitness(shape: Shape, is_present: bool) -> float:
    """How well a wording can stand for its whole template: "was founded by" before "also founded by"."""
    extras = sum(word.role in (Role.ASIDE, Role.ADVERB) or word.text in english.MODALS for word in shape.words)
    is_short_passive = shape.words[0].text not in english.BE and Form.PARTICIPLE in shape.words[0].forms
    flaws = (0.02 if not _is_finite(shape) else 1) * (0.3 if is_short_passive else 1) * 0.01**extras
    return flaws * (1 if shape.is_present == is_present else 0.05) * (0.3 if shape.words[0].text in english.HAVE else 1)


def _filler_vectors(slot: str, size: int, lexicon: Lexicon, counts: Counter) -> Array:
    """The mean vector of what fills a slot. Logs keep a few frequent fillers from being all of it."""
    vectors = lexicon.word_vectors
    total = np.zeros((size, vectors.shape[1]), np.float32)
    for rows in counts.columns(
        f"SELECT template, {slot}_word AS word, count(*) AS n FROM found JOIN owners USING (variant) "
        "WHERE word != 0 GROUP BY ALL ORDER BY ALL"
    ):
        total += matrix(rows["template"], rows["word"], np.log1p(rows["n"]), (size, len(vectors))) @ vectors
    total = unit(total)
    return unit(total - total.mean(0) * total.any(1, keepdims=True))


def _write_pairs(counts: Counter, out: FolderWriter) -> None:
    counts.execute(
        "CREATE TABLE pairs AS SELECT x, y, template, count(*) AS n, max(names) AS names, min(place) AS place "
        "FROM found JOIN owners USING (variant) WHERE is_pair AND x != y GROUP BY ALL HAVING max(names) > 0 OR n > 1"
    )
    out.append_columns(
        "by_pair", counts.columns("SELECT x, y, template, n, place FROM pairs ORDER BY x, y, n DESC, template")
    )
    out.append_columns(
        "by_template",
        counts.columns(
            "SELECT template, n, place FROM pairs "
            "QUALIFY row_number() OVER (PARTITION BY template ORDER BY names DESC, n DESC, place) "
            f"<= {_PAIRS_LISTED} ORDER BY template, names DESC, n DESC, place"
        ),
    )
    counts.execute(
        "CREATE TABLE telling AS SELECT * FROM pairs "
        f"QUALIFY count(*) OVER (PARTITION BY least(x, y), greatest(x, y)) BETWEEN 2 AND {_MAX_TEMPLATES_PER_PAIR}"
    )
    shown = ", ".join(f"coalesce(places[{rank + 1}], 0) AS place{rank}" for rank in range(_SHARED_PAIRS_SHOWN))
    for name, match in [("straight", "a.x = b.x AND a.y = b.y"), ("crossed", "a.x = b.y AND a.y = b.x")]:
        sql = (
            f"SELECT key, n, {shown} FROM (SELECT a.template::BIGINT << 32 | b.template AS key, "
            "count(*)::INTEGER AS n, "
            f"arg_min(a.place, ((2 - a.names)::BIGINT << 61) | a.place, {_SHARED_PAIRS_SHOWN}) AS places "
            f"FROM telling a JOIN telling b ON {match} GROUP BY key) ORDER BY key"
        )
        for rows in counts.columns(sql):
            out.append(f"{name}.key", rows.pop("key"))
            out.append(f"{name}.count", rows.pop("n"))
            out.append(f"{name}.places", np.column_stack(list(rows.values())))
