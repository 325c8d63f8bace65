"""Mail threads: header lines, and the earlier mails that stand under a reply."""

import re

from ..blocks import Block

_HEADER = re.compile(r"(?P<name>From|To|Cc|Bcc|Subject|Date|Sent|Reply-To|Attachments):", re.I)
_SEPARATOR = re.compile(
    r"-{2,} ?(?:original|forwarded) message ?-{2,}|begin forwarded message:", re.IGNORECASE
)
_NAMES_WRITER = re.compile(r"On .{4,200} wrote:")


def mark_thread(blocks: list[Block]) -> list[Block]:
    """What follows a separator is quoted, though no ">" says so."""
    earlier = 0
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        text = block.content.text
        block.quoted += earlier
        if block.kind != "paragraph":
            continue
        if _HEADER.match(text):
            block.kind = "field"
        elif _SEPARATOR.fullmatch(text):
            block.kind, earlier = "field", earlier + 1
        elif following and _NAMES_WRITER.fullmatch(text):
            earlier += following.quoted + earlier <= block.quoted
    return blocks
