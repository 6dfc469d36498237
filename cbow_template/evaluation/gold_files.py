"""Find labelled files, and tell their kinds apart."""

from pathlib import Path
from typing import Any

from ..text.files import extension, matching_files
from ..text.tables import header_among
from .labelled_words import TRIPLES, WordSet, is_hanls, read_word_set
from .template_scores import KINDS, Gold, read_gold

_LABELLED = (".tsv", ".csv", ".gold", ".json")


def read_labelled(patterns: Any, setting: str) -> list[Gold | WordSet]:
    """Among several files, such as a folder's, those with other extensions are passed over."""
    files = matching_files(patterns, setting)
    chosen = [file for file in files if extension(file) in _LABELLED]
    return [_read(file) for file in chosen or files]


def _read(path: Path) -> Gold | WordSet:
    if extension(path) in (".gold", ".json") or is_hanls(path) or header_among(path, [*KINDS, TRIPLES]) == TRIPLES:
        return read_word_set(path)
    return read_gold(path)
