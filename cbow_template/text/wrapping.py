"""Tell the line ends that only keep lines short from those that end a sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_WIDTHS = range(20, 201)  # at which people wrap
_LINES_AT_ONCE = 300  # so that the width may change within a file
_EVIDENCE_FOR_A_FILE = 10  # wrapped lines in the rows before
_LONG_LINE = 1 << 20
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_SENTENCE_END = re.compile(r"""[.!?]["'’”)\]]*(?!\S)|[。！？]""")
_CLOSED = re.compile(r"""[.!?:。！？：]["'’”)\]」』）]*(?:/[a-z]+)?$""")  # tagged text ends in "。/w"
_OPEN_BREAK = re.compile(r"\n(?<![.!?:。！？：\n]\n)[^\n]")
_LIST_ITEM = re.compile(r"(?:[-*+•#]+|\(?\d{1,2}[.)])\s+[^\sa-z]|[-=*_]{3}")
_HYPHENATED = re.compile(r"([^\W_]+)([-\u00ad])$")
_SURE_SENTENCE_END = re.compile(r"(?s).*(?:[a-z]{5}[.!?](?=\s[A-Z])|。(?=\w))")


def whole_sentences(pieces: Iterator[str]) -> Iterator[str]:
    """Cut the pieces again at line ends or, in a very long line, at the best place that it has."""
    held = ""
    for piece in pieces:
        if len(held) >= _LONG_LINE // 4 and (cut := _best_cut(held)):
            yield held[:cut]
            held = held[cut:]
        held += piece
    yield held


def _best_cut(text: str) -> int:
    for end in ("\n\n", ".\n", "\n"):
        if (place := text.rfind(end, len(text) // 2)) >= 0:
            return place + len(end)
    if len(text) < _LONG_LINE:
        return 0
    sentence = _SURE_SENTENCE_END.match(text)
    return sentence.end() if sentence else text.rfind(" ") + 1 or len(text)


class _Break(NamedTuple):
    place: int  # of the line that it ends
    length: int
    length_with_next_word: int
    is_closed: bool  # by a mark that can end a sentence
    next: str  # the character after it

    def is_full(self, width: int) -> bool:
        """The next word would not have fitted. Proportional fonts and `fmt` leave some slack."""
        return self.length_with_next_word > 0.85 * width


class Unwrapper:
    """For the texts of one file. A row too short to show whether it is wrapped follows the rows before it."""

    def __init__(self) -> None:
        self.joined = 0
        self._width, self._evidence = 0, 0

    def __call__(self, text: str) -> str:
        if self._evidence < _EVIDENCE_FOR_A_FILE and not _OPEN_BREAK.search(text):  # most rows, quickly
            self._evidence = 0 if len(text) > _WIDTHS[-1] else self._evidence
            return text
        lines = text.split("\n")
        step = len(lines) // (len(lines) // _LINES_AT_ONCE + 1) + 1
        breaks = [
            start + line
            for start in range(0, len(lines) - 1, step)
            for line in self._soft_breaks(lines[start : start + step + 1])
        ]
        if not breaks:
            return text
        self.joined += len(breaks)
        ends = ["\n"] * (len(lines) - 1) + [""]
        for line in breaks:
            lines[line + 1] = lines[line + 1].lstrip()
            nearby = lines[max(line - _LINES_AT_ONCE, 0) : line + _LINES_AT_ONCE] if lines[line][-1] == "-" else []
            lines[line], ends[line] = _joint(lines[line].rstrip(), lines[line + 1], nearby), ""
        return "".join(map(str.__add__, lines, ends))

    def _soft_breaks(self, lines: list[str]) -> list[int]:
        """The lines that go on in the next one."""
        lengths = sorted(filter(None, map(len, lines)))
        width = lengths[len(lengths) * 9 // 10] if lengths else 0
        if width > 1.15 * self._width:
            self._evidence = 0
        if len(lengths) < 2 or width > _WIDTHS[-1]:
            return []
        lines = list(map(str.rstrip, lines))
        breaks = [
            _Break(place, len(line), len(line) + 1 + _next_word_length(line, after), _is_closed(line), after[0])
            for place, (line, after) in enumerate(zip(lines, map(str.lstrip, lines[1:]), strict=False))
            if line and after and not _LIST_ITEM.match(after)
        ]
        unclosed = [each for each in breaks if not each.is_closed]
        if evidence := _evidence_of_wrapping(unclosed, width, "\n".join(lines)):
            self._width = max(width, self._width) if self._evidence and width > 0.75 * self._width else width
            self._evidence += evidence
        elif self._evidence < _EVIDENCE_FOR_A_FILE or sum(not each.is_full(self._width) for each in unclosed) > 3:
            return []
        return [
            each.place
            for each in breaks
            if each.is_full(self._width) or (not each.is_closed and _runs_on(each.next) and each.length > width / 2)
        ]


def _next_word_length(line: str, after: str) -> int:
    """Between two Chinese characters, a line can break anywhere."""
    return 1 if _UNSPACED.match(line[-1]) and _UNSPACED.match(after) else len(after.split(maxsplit=1)[0])


def _is_closed(line: str) -> bool:
    return _CLOSED.search(line, max(len(line) - 8, 0)) is not None


def _evidence_of_wrapping(unclosed: list[_Break], width: int, text: str) -> int:
    """How many lines were broken for lack of room, in the middle of a sentence. Or 0, if the text is not wrapped."""
    full = [each for each in unclosed if each.is_full(width)]
    if not full or width not in _WIDTHS or len(full) < 0.6 * len(unclosed):
        return 0
    if len(_SENTENCE_END.findall(text)) < len(unclosed) / 10:  # then line ends are all that parts its sentences
        return 0
    # Headlines and titles start with a capital. Most lines of a wrapped paragraph do not.
    lower = sum(each.next.islower() for each in full)
    if lower >= len(full) / 3:
        return lower
    opening = text[:2000]
    is_shouted = sum(map(str.isupper, opening)) > len(opening) / 2
    caseless = len(full) if is_shouted else sum(_runs_on(each.next) for each in full)
    return caseless if caseless >= max(len(full) / 2, 2) else 0


def _runs_on(character: str) -> bool:
    """A letter that is no capital, in a script with or without them."""
    return character.isalpha() and not character.isupper()


def _joint(line: str, following: str, nearby: list[str]) -> str:
    """A line, with what stood between it and the next before they were broken apart."""
    if broken := _HYPHENATED.search(line, max(len(line) - 40, 0)):
        whole = broken[1] + re.split(r"\W", following, maxsplit=1)[0]
        return line[:-1] if any(whole in other for other in nearby) else line
    return line + soft_space(line, following)


def soft_space(before: str, after: str) -> str:
    """What a line break inside a paragraph stands for: a space, but nothing in Chinese."""
    return "" if _UNSPACED.search(before[-2:] + after[:2]) else " "
