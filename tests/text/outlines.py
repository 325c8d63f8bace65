"""A document as lines that are easy to compare."""

import re
from html import unescape

from pinocchio_hf.text.document import read
from pinocchio_hf.text.lexicon import WORD


def outline(text):
    """Each sentence after its governors: "Heading / Lead / > [Speaker] mark Sentence"."""
    statements = read(text).statements
    for statement in statements:
        assert_in_place(text, statement)
    return [
        " / ".join([*(each.text for each in s.governors), _marked(s)])
        for s in statements
        if s.block.kind not in ("heading", "header", "field")
    ]


def sentences(text):
    return [line.rpartition(" / ")[2] for line in outline(text)]


def _marked(statement):
    block = statement.block
    marks = [">" * block.quoted, block.speaker and f"[{block.speaker}]", block.mark]
    return " ".join([*filter(None, marks), statement.text])


def assert_in_place(text, statement):
    """Each letter or digit is our own addition, or stands where its offsets say."""
    content, (first, last) = statement.content, statement.span
    assert 0 <= first <= last <= len(text)
    for word in WORD.finditer(content.text):
        for place in range(*word.span()):
            written = text[content.starts[place] : content.ends[place]]
            is_escape = re.fullmatch(r"(?:\\u\w{4})+", written)
            assert not written or is_escape or content.text[place] in unescape(written)
