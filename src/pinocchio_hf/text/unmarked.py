"""Headings and records that only their layout shows."""

import re
from collections import Counter
from itertools import groupby, pairwise

from .blocks import LOWEST_LEVEL, Block, ends_sentence

FIELD = re.compile(r"(?P<name>[^:.!?]{1,40}): \S")
_LONGEST_HEADING = 120
# The levels of a bold line and of a bare one lie below this.
_TITLE_LEVEL = LOWEST_LEVEL - 2
_PROSE = re.compile(r"[.!?:](?![^\W_])|[。！？]|\d:\d\d")
_NOT_A_TITLE = re.compile(r"\[?[\d/T -]*\d:\d\d|[\W\d]*$|.*[✅☑✔✓❌☐✗✘✖]")


def mark_headings(blocks: list[Block]) -> None:
    """A short line with no full stop, above text that has them or above a list or a table."""
    for before, block, following in zip([None, *blocks], blocks, blocks[1:], strict=False):
        is_prose = following.kind == "paragraph" and _PROSE.search(following.content.text)
        opens = following.kind in ("item", "row", "header") or following.speaker
        if (_is_line(block) and (is_prose or opens)) or (is_prose and _is_section(block, before)):
            block.kind, block.level = "heading", LOWEST_LEVEL
    # A title stands straight above a heading. Unless the text opens so, that is a signature.
    titles = [a for a, b in pairwise(blocks) if b.kind == "heading" and _is_line(a)]
    if titles and titles[0] is blocks[0] and blocks[1].level > _TITLE_LEVEL:
        for title in titles:
            title.kind, title.level = "heading", _TITLE_LEVEL


def _is_line(block: Block) -> bool:
    return block.kind == "paragraph" and not block.level and _is_bare(block)


def _is_section(block: Block, before: Block | None) -> bool:
    """As in "2. Payment", which is a list of one."""
    is_listed = before and (before.kind == "item" or before.content.text.endswith(":"))
    return block.mark[:1].isdigit() and block.level == 1 and not is_listed and _is_bare(block)


def _is_bare(block: Block) -> bool:
    text = block.content.text
    if block.speaker or len(text) > _LONGEST_HEADING or ends_sentence(text) or text[-1] in ",:;":
        return False
    return not (text[0].islower() or FIELD.match(text) or _NOT_A_TITLE.match(text))


def mark_records(blocks: list[Block]) -> None:
    """Where the same "Name: value" lines come again, each record lies under its first line."""
    fields = [(_field_name(block), block) for block in blocks]
    pairs = Counter(pairwise(name for name, _ in fields))
    for _, run in groupby(fields, key=lambda field: bool(field[0])):
        names, own = zip(*run, strict=True)
        if len(names) > 1 and names[0] != names[1] and pairs[names[:2]] > 1:
            for name, block in zip(names, own, strict=True):
                block.level += name != names[0]


def _field_name(block: Block) -> str:
    found = block.kind == "paragraph" and not block.speaker and FIELD.match(block.content.text)
    return found["name"] if found else ""
