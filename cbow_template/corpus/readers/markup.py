"""The text that a reader sees in HTML and Markdown."""

import html
import re
from functools import cache

import webencodings
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from ...text.wrapping import soft_space
from .tally import Tally

_UNSEEN = (
    "script, style, template, noscript, iframe, svg, math, select, textarea, rt, rp, a.headerlink, [hidden], "
    "[style*='display:none'], [style*='display: none']"
)
_BLOCKS = (
    "address, article, aside, blockquote, button, caption, center, dd, details, div, dl, dt, fieldset, figcaption, "
    "figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, ol, p, section, summary, "
    "table, td, th, tr, ul"
)
_PARAGRAPH, _LINE = "\u2029", "\u2028"  # Unicode's separators, which stand apart from the source's own line ends
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(\w[\w-]* *[:=].*?)\n\1 *$", re.S | re.M)
_FRONT_TITLE = re.compile(r"""^title *[:=] *["']?(.*?)["']? *$""", re.M)
_CHARSET = re.compile(rb"""(?i)<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""")
_PAGE = re.compile(r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b")
_TAG = re.compile(r"(?i)</(?:p|div|span|a|b|i|em|strong|li|td|h[1-6]|body|font)>|<br ?/?>")
_ENTITY = re.compile(r"&(?:[a-z]{2,6}|#\d{2,6}|#x[\da-fA-F]{2,5});")
_MARKDOWN = {
    "]": re.compile(r"\]\((?:https?:|[./#]|[\w/-]+\.(?:md|html|png))"),
    "`": re.compile("```"),
    "*": re.compile(r"\*\*\w[^*\n]{0,200}\*\*"),
}


def declared_encoding(opening: bytes) -> str | None:
    """As in a browser, a page that calls itself UTF-16 in ASCII letters is not believed."""
    label = _CHARSET.search(opening)
    encoding = label and webencodings.lookup(label[1].decode())
    return encoding.codec_info.name if encoding and not encoding.name.startswith("utf") else None


def is_page(opening: str) -> bool:
    return bool(_PAGE.match(opening))


def html_text(source: str, tally: Tally) -> str:
    """Paragraphs with a blank line between them. The page's title comes first, unless a heading repeats it."""
    page = LexborHTMLParser(source)
    if page.body is None:
        return ""
    title = page.css_first("head > title")
    tally.skipped["code blocks"] += len(page.css("pre"))
    for node in reversed(page.body.css(f"pre, {_UNSEEN}")):  # inner ones first
        node.replace_with(_PARAGRAPH if node.tag == "pre" else "")
    for node in page.body.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    for node in page.body.css("br"):
        node.insert_after(_LINE)
    paragraphs = [
        "\n".join(map(_one_line, paragraph.split(_LINE)))
        for paragraph in page.body.text().split(_PARAGRAPH)
        if paragraph.strip()
    ]
    if title and (name := _one_line(title.text())) not in paragraphs:
        paragraphs.insert(0, name)
    return "\n\n".join(paragraphs)


def _one_line(text: str) -> str:
    lines = [" ".join(words) for line in text.split("\n") if (words := line.split())]
    return "".join(line + soft_space(line, after) for line, after in zip(lines, [*lines[1:], ""], strict=False)).strip()


@cache
def _markdown(keeps_lines: bool) -> MarkdownIt:
    return MarkdownIt("commonmark", {"breaks": keeps_lines, "maxNesting": 100}).enable(["table", "strikethrough"])


def markdown_text(source: str, tally: Tally) -> str:
    if front := _FRONT_MATTER.match(source):
        title = _FRONT_TITLE.search(front[2])
        source = f"<title>{html.escape(title[1]) if title else ''}</title>\n\n{source[front.end() :]}"
    return html_text(_markdown(False).render(source), tally)


def cell_text(cell: str, tally: Tally) -> str:
    """Posts and tickets are often exported with their markup. Single characters are by far the quickest to find."""
    if "<" in cell and _TAG.search(cell):
        tally.notes["HTML in rows was read as a browser shows it."] = None
        has_paragraphs = re.search(r"(?i)<(p|div|br|li|td)\b", cell)
        return html_text(cell if has_paragraphs else cell.replace("\n", "<br>"), tally)
    for first, pattern in _MARKDOWN.items():
        if first in cell and pattern.search(cell):
            tally.notes["Markdown in rows was read as a browser shows it."] = None
            return html_text(_markdown(True).render(cell), tally)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell) if "&" in cell else cell
