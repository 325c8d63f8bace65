"""Mail threads: header lines, and the earlier mails that stand under a reply."""

import re

from ..blocks import Block, ends_sentence

_HEADER = re.compile(r"(?P<name>From|To|Cc|Bcc|Subject|Date|Sent|Reply-To|Attachments):", re.I)
_SEPARATOR = re.compile(
    r"-{2,} ?(?:original|forwarded) message ?-{2,}|begin forwarded message:", re.IGNORECASE
)
_NAMES_WRITER = re.compile(r"On .{4,200} wrote:")


def mark_thread(blocks: list[Block]) -> list[Block]:
    """An earlier mail is quoted, though no ">" says so."""
    headers = [_header(block) for block in blocks]
    has_own_header = any(headers[:1])
    earlier, has_body, depth = 0, False, 0
    for number, block in enumerate(blocks):
        text, after = block.content.text, blocks[number + 1 : number + 2]
        has_body, depth = has_body and block.quoted <= depth, block.quoted
        block.quoted += earlier
        if headers[number]:
            block.kind = "field"
            # Mails that are filed one after another each have a header, but none says "Sent".
            below = headers[number + 1 : number + 3]
            is_earlier = "sent" in below or (any(below[:1]) and not has_own_header)
            if headers[number] == "from" and has_body and is_earlier:
                earlier, has_body = earlier + 1, False
        elif _SEPARATOR.fullmatch(text):
            block.kind, earlier, has_body = "field", earlier + 1, False
        elif after and _NAMES_WRITER.fullmatch(text):
            earlier, has_body = earlier + (after[0].quoted <= depth), False
        else:
            has_body = has_body or has_own_header or ends_sentence(text)
    return blocks


def _header(block: Block) -> str | None:
    found = block.kind == "paragraph" and _HEADER.match(block.content.text)
    return found["name"].lower() if found else None
