"""Number the forms and the words of a corpus, from the most frequent down."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Array
from ..arrays.columns import as_numpy
from ..languages import Language
from ..storage.folders import FolderWriter
from .counting import Counter

# Shares of the tokens that have cased letters. Ordinary text has a capital in over 3%, and few in capitals alone.
_MIN_CAPITALISED, _MAX_SHOUTED = 0.01, 1 / 3
_COMMON_FORMS = 50_000


def write_vocabulary(language: Language, counts: Counter, out: FolderWriter) -> None:
    """From the table `block_forms`. Leaves the table `forms`, which gives each its id."""
    for name in ("forms", "words"):
        out.append_strings(name, [""])
    for name, dtype in [("form_kind", np.uint8), ("word_kind", np.uint8), ("word_count", np.int64)]:
        out.append(name, [0], dtype)
    counts.load("forms", _described_forms(language, counts, out))

    # A word's first form is its most frequent one, and gives the word its kind.
    counts.execute(
        "CREATE TABLE words AS SELECT word, sum(n)::BIGINT AS n, min(id) AS first, arg_min(kind, id) AS kind "
        "FROM forms GROUP BY word"
    )
    out.append("form_word", np.zeros(len(out.mapped("form_kind")), np.int32))
    form_word, seen = out.mapped("form_word"), 1
    for batch in counts.batches("SELECT word, n, first, kind FROM words ORDER BY n DESC, first"):
        out.append_strings("words", batch["word"].to_pylist())
        out.append("word_count", batch["n"].to_numpy())
        out.append("word_kind", batch["kind"].to_numpy())
        form_word[batch["first"].to_numpy()] = np.arange(seen, seen + len(batch))
        seen += len(batch)
    for rest in counts.columns("SELECT id, first FROM forms JOIN words USING (word) WHERE id != first"):
        form_word[rest["id"]] = form_word[rest["first"]]


def _described_forms(language: Language, counts: Counter, out: FolderWriter) -> Iterator[dict[str, Any]]:
    seen, has_case = 1, True
    for batch in counts.batches(
        "SELECT form, sum(count)::BIGINT AS n FROM block_forms WHERE form != '' AND count > 0 "
        "GROUP BY form ORDER BY n DESC, form"
    ):
        surfaces, words, kinds = language.describe_forms(batch["form"].to_pylist())
        if seen == 1:
            has_case = _has_case(batch["form"][:_COMMON_FORMS], as_numpy(batch["n"])[:_COMMON_FORMS])
        if not has_case:
            kinds = language.kinds_without_case(surfaces, kinds)
        kind_array = np.frombuffer(bytes(kinds), np.uint8)
        out.append_strings("forms", surfaces)
        out.append("form_kind", kind_array)
        ids = np.arange(seen, seen + len(words), dtype=np.int32)
        yield {"id": ids, "form": batch["form"], "word": words, "kind": kind_array, "n": batch["n"]}
        seen += len(words)


def _has_case(forms: pa.Array, counts: Array) -> bool:
    """Whether capitals tell names from other words."""
    tests = (pc.utf8_is_lower, pc.utf8_is_upper, pc.utf8_is_title)
    lower, upper, title = (as_numpy(test(forms)) for test in tests)
    total = counts[lower | upper | title].sum()
    is_shouted = counts[upper & ~title].sum() > _MAX_SHOUTED * total
    return bool(counts[title & ~upper].sum() >= _MIN_CAPITALISED * total and not is_shouted)
