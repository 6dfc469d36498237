"""Addresses, paths, code and placeholders. In any language each is one token, and a name."""

import re

_PART = r"[\w.@+%~-]*[\w+%~]"  # of a path; a stop at its end belongs to the sentence
_DOTTED = r"\.(?:[a-z_][a-z0-9_-]*\w|[a-z]|(?i:net|js|com|org|exe|txt|md))\b"  # "end.The" only lacks a space
_APART = r"""(?<![^\s(\["'`<=:\x85\xa0\u1680-\U0010ffff])"""  # not "and/or", "word--word" or "(end).It"
_ROOTS = "bin|dev|etc|home|lib|mnt|opt|proc|root|srv|sys|tmp|usr|var"  # "/dead air/" is only a quotation

# Bounded repeats keep the search linear in a long run of letters and stops.
TECHNICAL = rf"""(?a:
    (?:[A-Za-z][A-Za-z+]{{1,15}}://|(?i:www)\.)                             # URLs, with any brackets in pairs
      (?:[!\#-&*-;=?-Z\\^-z|~]|\([!-'*-~]{{0,99}}?\))+(?<![.,;:!?*`])
  | \w[\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)+                                   # e-mail addresses
  | (?:[A-Za-z]:|{_APART}\\\\[\w.-]+)(?:[\\/]{_PART})+[\\/]?                # C:\Users, \\host\share
  | {_APART}(?:~|\.\.?|/{_PART})(?:/{_PART})+/? | {_APART}/(?:{_ROOTS})\b/?  # ~/notes, /srv/www, /tmp
  | (?:\w[\w.-]{{0,63}}[\\/]){{1,9}}[\w-]+(?:{_DOTTED})+                    # src/main.py
  | \w(?:-?\w){{1,63}}(?<!-\w)(?:{_DOTTED})+(?:(?:/{_PART})+|\(\))?         # Node.js, example.org/a, os.getcwd()
  | {_APART}(?:\.(?:[a-z]|[A-Z]{{2}})\w+|--[a-z][\w-]*\w)                   # .NET, --help
  | [A-Za-z]\w{{0,63}}(?:\+\+\d*|\(\)|(?<=\d)(?:\.\d+)+)(?![\w+])           # C++, main(), v1.2
  | [A-Za-z]\#(?!\w)                                                        # C#
  | \$?\{{\{{[\w.:-]+\}}\}} | \$?\{{[\w.:-]*\}}                             # placeholders in braces
  | [A-Za-z][A-Za-z0-9]{{0,63}}_\w*[A-Za-z0-9](?![\w-])                     # snake_case
)"""
_WHOLE = re.compile(TECHNICAL, re.VERBOSE)
_INSIDE = re.compile(f"(?<![A-Za-z0-9_]){TECHNICAL}", re.VERBOSE)
_ASCII_RUN = re.compile("[!-~][!-~]+")  # quicker than {2,}


def technical_spans(text: str) -> list[tuple[int, int]]:
    """For a script with no spaces, in which they stand out as runs of ASCII."""
    runs = (run for run in _ASCII_RUN.finditer(text) if not run[0].isalnum())
    return [match.span() for run in runs for match in _INSIDE.finditer(text, *run.span())]


def is_technical(token: str) -> bool:
    return not token.replace("-", "", 1).isalnum() and _WHOLE.fullmatch(token) is not None
