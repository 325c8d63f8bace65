"""Which sentences a quotation or a bracket runs through."""

import re
from collections.abc import Iterable, Iterator

from .blocks import Block

_MARK = re.compile(r'["“”]')


def leaves_open(text: str, is_open: bool) -> bool:
    # Going by each mark's side also handles a quotation that is reopened at every paragraph.
    marks = list(_MARK.finditer(text))
    return _opens(marks[-1]) if marks else is_open


def _opens(mark: re.Match[str]) -> bool:
    before, after = mark.string[mark.start() - 1 : mark.start()], mark.string[mark.end() :][:1]
    return mark[0] != "”" and before in " ([:-–—" and after.strip() != ""


def may_continue(blocks: list[Block]) -> list[bool]:
    """For each block, whether a quotation left open above it is closed in it or further on."""
    answers, is_closed = [], False
    for block in reversed(blocks):
        if mark := _MARK.search(block.content.text):
            is_inches = mark.string[mark.start() - 1].isdigit()
            is_closed = not (_opens(mark) or is_inches)
        is_closed = is_closed and block.kind == "paragraph" and not block.speaker
        answers.append(is_closed)
    return answers[::-1]


def runs(sentences: Iterable[str]) -> Iterator[int]:
    """How many sentences stand together in turn. A mark that is never closed holds none."""
    length, is_open, brackets = 0, False, 0
    for sentence in sentences:
        length, is_open = length + 1, leaves_open(sentence, is_open)
        brackets = max(0, brackets + sentence.count("(") - sentence.count(")"))
        if not (is_open or brackets):
            yield length
            length = 0
    yield from [1] * length
