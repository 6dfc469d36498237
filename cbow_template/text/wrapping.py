"""Tell the line ends that only keep lines short from those that end a sentence."""

import re
from collections.abc import Iterator

_WIDTHS = range(20, 201)  # at which people wrap
_LINES_AT_ONCE = 300  # so that the width may change within a file
_LONG_LINE = 1 << 20
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_SENTENCE_END = re.compile(r"""[.!?]["'’”)\]]*(?!\S)|[。！？]""")
_CLOSED = re.compile(r"""[.!?:。！？：]["'’”)\]」』）]*$""")
_FIRST_WORD = re.compile(r"[!-\u2fff]+|.")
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


class Unwrapper:
    """For the texts of one file. A row too short to show whether it is wrapped follows the rows before it."""

    def __init__(self) -> None:
        self.joined = 0
        self._width = 0

    def __call__(self, text: str) -> str:
        if "\n" not in text:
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
        if len(lengths) < 2 or (width := lengths[len(lengths) * 9 // 10]) > _WIDTHS[-1]:
            return []
        lines = [line.rstrip() for line in lines]
        following = {
            place: after
            for place, (line, after) in enumerate(zip(lines, map(str.lstrip, lines[1:]), strict=False))
            if line and after and not _LIST_ITEM.match(after)
        }

        def is_full(place: int, width: int) -> bool:
            """The next word would not have fitted. Proportional fonts and `fmt` leave some slack."""
            return len(lines[place]) + 1 + len(_FIRST_WORD.findall(following[place][:80])[0]) > 0.85 * width

        unclosed = [place for place in following if not _CLOSED.search(lines[place], len(lines[place]) - 4)]
        if unclosed and len(_SENTENCE_END.findall("\n".join(lines))) >= len(unclosed) / 10:
            full = [place for place in unclosed if is_full(place, width)]
            # Headlines and titles start with a capital. Most lines of a wrapped paragraph do not.
            running_on = [place for place in full if not (following[place][:2] + "a").istitle()]
            if width in _WIDTHS and len(full) >= 0.6 * len(unclosed) and len(running_on) >= max(len(full) / 3, 1):
                self._width = width
            elif len(unclosed) > 3:
                self._width = 0
        elif len(unclosed) > 3:
            self._width = 0
        if not self._width or width > 1.15 * self._width:
            return []
        goes_on = {place for place in unclosed if following[place][0].islower() and len(lines[place]) > width / 2}
        return [place for place in following if place in goes_on or is_full(place, self._width)]


def _joint(line: str, following: str, nearby: list[str]) -> str:
    """A line, with what stood between it and the next before they were broken apart."""
    if broken := _HYPHENATED.search(line, max(len(line) - 40, 0)):
        whole = broken[1] + re.split(r"\W", following, maxsplit=1)[0]
        return line[:-1] if any(whole in other for other in nearby) else line
    return line + soft_space(line, following)


def soft_space(before: str, after: str) -> str:
    """What a line break inside a paragraph stands for: a space, but nothing in Chinese."""
    return "" if _UNSPACED.search(before[-2:] + after[:2]) else " "
