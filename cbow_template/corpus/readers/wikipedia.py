"""The prose of a MediaWiki XML dump."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import mwparserfromhell

from ...errors import CbowError
from ...text.files import open_bytes

# Notes and tables are not prose, and bold marks that nobody closed derail the parser.
_NOT_PROSE = re.compile(r"<ref[^<>]*/>|<(ref|gallery|math)\b[^<>]*>.*?</\1>|^\{\|.*?^\|\}|'{2,}", re.S | re.M)
_NAMESPACE = re.compile(r"(?i)\s*(file|image|category|文件|图像|檔案|分类|分類|[a-z]{2,3}):")


def read_articles(path: Path) -> Iterator[str]:
    with open_bytes(path) as stream:
        try:
            events = ElementTree.iterparse(stream, ("start", "end"))
            _, root = next(events)
            if not root.tag.endswith("mediawiki"):
                raise CbowError(f"{path} is XML, but not a MediaWiki dump.")
            for event, page in events:
                if event == "end" and page.tag.rpartition("}")[2] == "page":
                    if page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None:
                        yield _prose(page.findtext("{*}revision[last()]/{*}text") or "")
                    root.clear()
        except ElementTree.ParseError as error:
            raise CbowError(f"{path} is broken XML: {error}.") from None


def _prose(markup: str) -> str:
    code = mwparserfromhell.parse(_NOT_PROSE.sub("", markup))
    code.nodes = [
        node
        for node in code.nodes
        if not isinstance(node, mwparserfromhell.nodes.Heading)
        and not (isinstance(node, mwparserfromhell.nodes.Wikilink) and _NAMESPACE.match(str(node.title)))
    ]
    return str(code.strip_code())
