"""Mending what Markdown would misread in a text that was not written in it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..mapped import Mapped
from ..sentences import ends_before
from .lines import JOINT, NARROWEST, WIDEST

_MARKED_LINE = re.compile(r"[ \t]*(?:[-+*>]|#{1,6}|\d{1,9}[.)])(?:[ \t]|$)")
_COMPARISON = re.compile(r"^>(?=[ =]?[£$€]?\d)", re.MULTILINE)
_QUOTED_WORDS = re.compile(r"^ {0,3}>[> ]*[^\W\d]", re.MULTILINE)
# In mail, a line straight under a quoted one is the answer to it. One under a table is no row.
_ENDS_BLOCK = re.compile(r"^ {0,3}>.*[.!?]\n(?=[^\s>])|^\|.*\| *\n(?=[^|\n]+$)", re.MULTILINE)
_NEW_LINE = re.compile("\n")
_PARAGRAPH = re.compile(r"^(?:[^\S\n]*+\S.*+(?:\n|\Z))++", re.MULTILINE)
_RULE_UNDER_PROSE = re.compile(r"(?<=[.!?,:]\n)(?=(?:-+|=+)[ \t]*$)|(?<=\n)(?=-- ?$)", re.MULTILINE)


def without_false_marks(text: Mapped) -> Mapped:
    ends = {line.end() - 1: "\n\n" for line in _ENDS_BLOCK.finditer(text.text)}
    for paragraph in _PARAGRAPH.finditer(text.text):
        lines = paragraph[0].rstrip("\n").split("\n")
        ends |= {paragraph.start() + end: JOINT for end in _ends_before_false_marks(lines)}
    text = text.sub(_NEW_LINE, lambda end: ends.get(end.start(), "\n")) if ends else text
    if not _QUOTED_WORDS.search(text.text):
        text = text.sub(_COMPARISON, "\\>")  # "> 5 mg"
    return text.sub(_RULE_UNDER_PROSE, "\n")


def _ends_before_false_marks(lines: list[str]) -> Iterator[int]:
    """The margin can bring a dash, or a sentence's last figure, to the start of a line."""
    width, end = max(NARROWEST, *map(len, lines)), -1
    if _MARKED_LINE.match(lines[0]) or width > WIDEST:
        return
    for line, following in pairwise(lines):
        end += len(line) + 1
        if mark := _MARKED_LINE.match(following):
            fits = len(line) + 1 + len(mark[0].strip()) <= width or following[0].isspace()
            opens_list = mark[0].strip() in "-*#>1.1)" and following[mark.end() :][:1].isupper()
            if fits or opens_list or ends_before(line, following) or line.rstrip().endswith(":"):
                return
            yield end
