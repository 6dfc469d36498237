"""Each language is a folder here, named by its code, whose `LANGUAGE` follows the protocol in `base`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ..errors import CbowError
from .base import Language

__all__ = ["Language", "codes", "detect", "load"]


@cache
def codes() -> list[str]:
    return sorted(module.name for module in iter_modules(__path__) if module.ispkg)


@cache
def load(code: str) -> Language:
    if code not in codes():
        raise CbowError(f"corpus.language={code} is not one of: {', '.join(codes())}.")
    language: Language = import_module(f"{__name__}.{code}").LANGUAGE
    return language


def detect(text: str) -> Language:
    """The language that the text looks most like."""
    return max(map(load, codes()), key=lambda language: language.likeness(text))
