"""One small reader for each format. A text's content says which, since a string has no name."""

import re

from ..blocks import Block
from ..mapped import Mapped
from .html import is_html, read_html
from .mail import mark_thread
from .markdown import read_markdown
from .records import read_json
from .speakers import mark_speakers
from .tables import read_delimited
from .transcripts import read_transcript

# In Arabic and Indic scripts the two joiners are spelling. A soft hyphen may end a line.
_INVISIBLE = re.compile(
    r"\xad\r?\n(?=[a-zà-ÿ])|(?<![\u0600-\u0dff])[\u200c\u200d]|\r(?=\n)"
    r"|[\xad\u034f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff\x00-\x08\x0e-\x1f]"
)
_OTHER_LINE_ENDS = re.compile(r"[\r\v\f\x85\u2028\u2029]")
# As in "Â£": a sign that was decoded twice.
_DECODED_TWICE = re.compile(r"Â([\xa0-\xbf])")


def visible(text: Mapped) -> Mapped:
    text = text.sub(_INVISIBLE, "").sub(_OTHER_LINE_ENDS, "\n")
    return text.sub(_DECODED_TWICE, lambda sign: sign[1])


def read_blocks(text: Mapped) -> list[Block]:
    """`text` has been through `visible`."""
    blocks = read_json(text) or read_transcript(text) or read_delimited(text.strip())
    if blocks:
        return blocks
    return mark_speakers(mark_thread(read_html(text) if is_html(text) else read_markdown(text)))
