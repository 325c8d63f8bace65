"""Records in JSON or CSV, which may have a title above them."""

from ..blocks import Block
from ..mapped import Mapped
from .delimited import read_delimited
from .json_records import read_json
from .lines import blocks_of_lines

_MOST_TITLE_LINES = 2


def read_records(text: Mapped) -> list[Block] | None:
    start = 0
    for _ in range(_MOST_TITLE_LINES + 1):
        if records := read_json(text[start:]) or read_delimited(text[start:]):
            return blocks_of_lines(text[:start]) + records
        line, start = start, text.text.find("\n", start) + 1
        if not start or not text.text[line].isalnum():  # A marked line is Markdown's to read.
            break
    return None
