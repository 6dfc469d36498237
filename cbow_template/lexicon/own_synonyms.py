"""The user's own thesaurus."""

from ..config.paths import user_path
from ..languages import Language
from ..text.tables import read_table


def read_synonyms(language: Language, path: str) -> list[tuple[str, str]]:
    rows = read_table(user_path(path), ("word", "synonym"))
    pairs = ([" ".join(language.fold(cell).split()) for cell in cells] for _, cells in rows)
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})
