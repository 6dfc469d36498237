"""Build the inventory: the templates that the corpus attests, with their slots' fillers and entity pairs."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from ..arrays import Array
from ..arrays.keys import ranges
from ..arrays.matrices import matrix, whitening
from ..arrays.vectors import unit
from ..config.schema import Config, IndexConfig
from ..corpus.counting import Counter
from ..languages import Language
from ..languages.grammar import Role, Shape
from ..lexicon.lexicon import Lexicon
from ..model.layout import Layout
from ..storage.folders import FolderWriter
from .occurrences import find_occurrences
from .profiles import input_means, profile, search_vectors
from .roles import Grammar
from .shape import shape_of

_VARIANTS_PER_TEMPLATE = 4  # the most frequent wordings are read; this bounds the memory
_HEAD_START = 0.03  # in the search for candidates, for each factor of e in a template's count
_PAIRS_LISTED = 100
_MAX_TEMPLATES_PER_PAIR = 30  # a pair with more, such as a country and a year, says nothing
_SHARED_PAIRS_SHOWN = 3
_EXTRAS = (Role.ASIDE, Role.ADVERB)

# The best example has two names, then a good length, then comes first. One number is far quicker to sort by.
_MACROS = """
    CREATE MACRO position_limit() AS 1::BIGINT << 48;
    CREATE MACRO example_rank(names, misfit, start) AS ((2 - names)::BIGINT * 256 + misfit) * position_limit() + start;
    CREATE MACRO names_first(names, place) AS (2 - names)::BIGINT << 61 | place;
"""
_COORDINATED = """
    WITH owned AS NOT MATERIALIZED (
        SELECT sentence, start, is_joined, template::BIGINT AS t FROM found JOIN owners USING (variant)
    ), both_ways AS (
        SELECT unnest([a.t << 32 | b.t, b.t << 32 | a.t]) AS key FROM owned a JOIN owned b USING (sentence)
        WHERE b.is_joined AND b.start - a.start BETWEEN 1 AND 30 AND a.t != b.t
    )
    SELECT key, count(*)::INTEGER AS count FROM both_ways GROUP BY key HAVING count > 1 ORDER BY key
"""


def write_inventory(
    lexicon: Lexicon, inputs: Array, layout: Layout, config: Config, counts: Counter, out: FolderWriter
) -> None:
    store, language, grammar = lexicon.store, lexicon.language, Grammar(lexicon)
    words = list(map(grammar.read, store.words.tolist(layout.words)))
    counts.load("found", find_occurrences(store, words, counts.threads))
    counts.execute(_MACROS)
    variants = counts.table(
        "SELECT variant, count(*) AS n, sum(names)::BIGINT AS names, min(length) AS length, "
        "min(example_rank(names, length_misfit, start)) % position_limit() AS start "
        f"FROM found GROUP BY variant ORDER BY n DESC, variant "
        f"LIMIT {_VARIANTS_PER_TEMPLATE * config.index.max_templates}"
    )
    places = ranges(variants["start"], variants["length"].astype(np.int64))[1]
    wordings = list(map(words.__getitem__, store.form_word[store.tokens[places]].tolist()))
    ends = np.cumsum(variants["length"]).tolist()
    shapes = [shape_of(wordings[start:end], grammar) for start, end in pairwise([0, *ends])]
    seen = variants["n"].tolist()
    groups = _fold(shapes, seen, config.index, language)
    out.json("inventory", {"size": len(groups)})
    if not groups:
        return
    kept = np.concatenate(groups)
    owner = np.repeat(np.arange(len(groups), dtype=np.int32), list(map(len, groups)))
    uses = variants["n"][kept]
    count = np.bincount(owner, uses)
    shown = np.array([_wordings_shown(group, shapes, seen, language) for group in groups])
    main = [shapes[variant] for variant in shown[:, 0]]
    number = {shape.key: index for index, shape in enumerate(main)}

    out.append_strings("keys", list(number))
    out.append_strings("texts", [language.join(word.text for word in shapes[v].words) for v in shown.ravel()])
    out.append_strings("examples", [store.sentence(start) for start in variants["start"][shown.ravel()].tolist()])
    out.append("count", count, np.int64)
    out.append("name_share", np.bincount(owner, variants["names"][kept]) / (2 * count + 4), np.float32)
    out.append("is_finite", [language.is_finite(shape) for shape in main])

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


def _fold(shapes: list[Shape], counts: list[int], config: IndexConfig, language: Language) -> list[list[int]]:
    """The variants of each template, for the most frequent templates first."""
    groups: dict[str, list[int]] = defaultdict(list)
    for variant, shape in enumerate(shapes):
        if language.is_whole(shape):
            groups[shape.key].append(variant)
    totals = {key: sum(counts[variant] for variant in group) for key, group in groups.items()}
    # A small corpus repeats few templates, and rare ones are better than none.
    least = config.min_count if sum(total >= config.min_count for total in totals.values()) >= 1000 else 1
    ranked = sorted((key for key in groups if totals[key] >= least), key=lambda key: -totals[key])
    return [groups[key] for key in ranked[: config.max_templates]]


def _wordings_shown(group: list[int], shapes: list[Shape], counts: list[int], language: Language) -> list[int]:
    """The variant that stands for a template in the past, and the one in the present."""
    merit = {variant: counts[variant] * _fitness(shapes[variant], language) for variant in group}
    return [
        max(group, key=lambda variant: merit[variant] * (1 if shapes[variant].is_present == is_present else 0.05))
        for is_present in (False, True)
    ]


def _fitness(shape: Shape, language: Language) -> float:
    """How well a wording can stand for its whole template: "was founded by" before "also founded by"."""
    extras = sum(word.role in _EXTRAS for word in shape.words)
    return language.wording_merit(shape) * (1 if language.is_finite(shape) else 0.02) * 0.01**extras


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
        "CREATE TABLE informative AS SELECT * FROM pairs "
        f"QUALIFY count(*) OVER (PARTITION BY least(x, y), greatest(x, y)) BETWEEN 2 AND {_MAX_TEMPLATES_PER_PAIR}"
    )
    shown = ", ".join(f"coalesce(places[{rank + 1}], 0) AS place{rank}" for rank in range(_SHARED_PAIRS_SHOWN))
    for name, match in [("straight", "a.x = b.x AND a.y = b.y"), ("crossed", "a.x = b.y AND a.y = b.x")]:
        sql = (
            f"SELECT key, n, {shown} FROM (SELECT a.template::BIGINT << 32 | b.template AS key, "
            "count(*)::INTEGER AS n, "
            f"arg_min(a.place, names_first(a.names, a.place), {_SHARED_PAIRS_SHOWN}) AS places "
            f"FROM informative a JOIN informative b ON {match} GROUP BY key) ORDER BY key"
        )
        for rows in counts.columns(sql):
            out.append(f"{name}.key", rows.pop("key"))
            out.append(f"{name}.count", rows.pop("n"))
            out.append(f"{name}.places", np.column_stack(list(rows.values())))
