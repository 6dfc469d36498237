"""Each language's table of common pairs of terms, which a language model judged to be one thing or not.

A thesaurus cannot tell a word's usual synonym from that of a rare sense. A line of `judged_terms.txt` reads
`term: same, same | other, other`. The table is evidence for the scorer, and the corpus still has its say.
"""

from collections.abc import Iterator
from pathlib import Path

from ..languages import Language


def judged_file(language: Language) -> Path:
    return language.weights.parent / "judged_terms.txt"


def judged_pairs(language: Language) -> Iterator[tuple[str, str, bool]]:
    for line in judged_file(language).read_text("utf-8").splitlines():
        term, _, rest = line.partition(": ")
        for is_same, others in zip((True, False), rest.split("|"), strict=False):
            yield from ((term, other.strip(), is_same) for other in others.split(",") if other.strip())
