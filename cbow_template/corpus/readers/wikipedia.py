"""The titles and prose of a MediaWiki XML dump."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, Node, Tag, Template, Wikilink
from mwparserfromhell.wikicode import Wikicode

from ...errors import CbowError
from ...text.files import open_bytes
from .tally import NoProseError, Tally

# Notes and code are not prose, and bold marks that nobody closed derail the parser.
_NOT_PROSE = re.compile(
    r"<!--.*?-->|<ref[^<>]*/>|<(ref|gallery|math|source|syntaxhighlight|pre)\b[^<>]*>.*?</\1>|'{2,}|__[A-Z]+__", re.S
)
_TABLE_EDGE = re.compile(r"^[ :]*\{\||^ *\|\}(?!\})", re.M)
_UNSEEN_LINK = re.compile(r"(?i)\s*(file|image|category|文件|图像|圖像|檔案|分类|分類) *:")
_OTHER_WIKI = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+)*|simple):")
_VARIANTS = re.compile(r"-\{(?:([A-Z-](?:;[A-Z-])*)\|)?((?:(?!-\{).){0,2000}?)\}-", re.S)
_VARIANT = re.compile(r"\s*(zh(?:-[a-zA-Z]+)?)\s*:(.*)", re.S)
_RANGE_WORDS = {"to", "and", "or", "by", "x", "-", "–", "+/-"}
# Templates that stand in running text, and which of their unnamed parameters a reader sees.
_INLINE = {
    **dict.fromkeys("nowrap nobr small big sic abbr nihongo val lang-xx flag flagcountry ill".split(), slice(1)),
    **dict.fromkeys(("lang", "transl", "transliteration"), slice(-1, None)),
    **dict.fromkeys(("link-xx", "le"), slice(1)),
}
_FIXED = {"nbsp": " ", "ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "'": "'", "'s": "'s"}


def read_articles(path: Path, tally: Tally) -> Iterator[str]:
    with open_bytes(path) as stream:
        try:
            events = ElementTree.iterparse(stream, ("start", "end"))
            _, root = next(events)
            if not root.tag.endswith("mediawiki"):
                raise NoProseError("XML, but not a MediaWiki dump")
            for event, page in events:
                if event == "end" and page.tag.rpartition("}")[2] == "page":
                    if page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None:
                        markup = page.findtext("{*}revision[last()]/{*}text") or ""
                        yield f"{page.findtext('{*}title', '')}\n\n{_prose(markup, tally)}"
                    else:
                        tally.skipped["redirects and pages that are not articles"] += 1
                    root.clear()
        except ElementTree.ParseError as error:
            raise CbowError(f"{path} is broken XML: {error}.") from None


def _prose(markup: str, tally: Tally) -> str:
    markup = _VARIANTS.sub(_one_variant, _without_tables(_NOT_PROSE.sub("", markup), tally))
    return _seen(mwparserfromhell.parse(markup))


def _without_tables(markup: str, tally: Tally) -> str:
    """One that is never closed ends at its first blank line."""
    kept, depth, start = [], 0, 0
    for edge in _TABLE_EDGE.finditer(markup):
        if edge[0].endswith("|"):
            if depth == 0:
                kept.append(markup[start : edge.start()])
                tally.skipped["tables"] += 1
            depth, start = depth + 1, edge.end()
        elif depth:
            depth, start = depth - 1, edge.end()
    return "".join([*kept, markup[start:].partition("\n\n")[2] if depth else markup[start:]])


def _one_variant(match: re.Match[str]) -> str:
    """Chinese Wikipedia spells a term for each region. The mainland's is taken."""
    if set(match[1] or "") & set("HT-"):  # these only set a rule or the title
        return ""
    spellings = {found[1].lower(): found[2] for found in map(_VARIANT.match, match[2].split(";")) if found}
    return (spellings.get("zh-cn") or spellings.get("zh-hans") or next(iter(spellings.values()), match[2])).strip()


def _seen(code: Wikicode) -> str:
    return "".join(map(_node_text, code.nodes))


def _node_text(node: Node) -> str:
    if isinstance(node, Template):
        return _template_text(node)
    if isinstance(node, Wikilink):
        title = str(node.title)
        if _UNSEEN_LINK.match(title) or (not node.text and _OTHER_WIKI.match(title)):
            return ""
        return _seen(node.text or node.title).removeprefix(":")
    if isinstance(node, ExternalLink) and node.title:
        return _seen(node.title)
    if isinstance(node, Tag):
        if node.tag == "br":
            return "\n"
        return _seen(node.contents) if node.tag != "table" and node.__strip__() else ""
    return "" if isinstance(node, Heading) else str(node.__strip__(normalize=True) or "")


def _template_text(template: Template) -> str:
    name = re.sub(r"(?<=^l(?:ang|ink)-).+", "xx", str(template.name).strip().lower())
    if name not in _INLINE and name not in ("convert", "cvt", "as of"):
        return _FIXED.get(name, "")
    values = [_seen(parameter.value).strip() for parameter in template.params if str(parameter.name).isdecimal()]
    if name in _INLINE:
        return "".join(values[_INLINE[name]])
    if name == "as of":
        return f"{'as' if template.has('lc') else 'As'} of {''.join(values[:1])}"
    # The amount as it was given: a number and a unit, with any range or second pair, as in 5|to|7|km or 6|ft|2|in.
    shown = 2
    while values[shown - 1 : shown] and values[shown - 1].removesuffix("(-)") in _RANGE_WORDS:
        shown += 2
    if len(values) > shown + 1 and values[shown][:1].isdigit() and values[shown + 1].isalpha():
        shown += 2
    return " ".join(values[:shown]).replace("(-)", "")
