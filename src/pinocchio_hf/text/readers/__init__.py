"""One small reader for each format. A text's content says which, since a string has no name."""

from ..blocks import Block
from ..mapped import Mapped
from .characters import visible
from .html import end_of_html, read_html
from .mail import mark_thread
from .markdown import read_markdown
from .records import read_records
from .speakers import mark_speakers
from .transcripts import read_transcript

__all__ = ["read_blocks", "visible"]


def read_blocks(text: Mapped) -> list[Block]:
    """`text` has been through `visible`."""
    end = end_of_html(text.text)
    if not end and (blocks := read_transcript(text) or read_records(text.strip())):
        return blocks
    page = read_html(text[:end]) if end else []
    return mark_speakers(mark_thread(page + read_markdown(text[end:])))
