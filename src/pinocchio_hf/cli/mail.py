"""An email file as the text that its reader sees."""

import codecs
import email
from collections.abc import Iterator
from email import policy
from email.errors import MessageError
from typing import Any

_HEADERS = ("From", "To", "Date", "Subject")


def read_mail(data: bytes, encoding: str) -> tuple[str, list[str]]:
    """The text, and the name of each part that is not in it."""
    try:
        message = email.message_from_bytes(
            data.removeprefix(codecs.BOM_UTF8), policy=policy.default
        )
        # An encoded header can hold a line break, which would start a header of its own.
        head = [f"{key}: {' '.join(message[key].split())}" for key in _HEADERS if message[key]]
        parts = list(_parts(message, encoding))
    except (MessageError, IndexError, AttributeError, RecursionError) as error:
        raise ValueError(f"a damaged email: {error}") from error
    if not message.keys():
        raise ValueError("not an email, as it starts with no header: see --format")
    inline = [part for part in parts if _is_body(part) and _text(part, encoding).strip()]
    # Some programs split the body in two round a picture.
    body = [part for part in inline if part.get_content_subtype() == "plain"] or inline
    unread = [
        part.get_filename() or part.get_content_type()
        for part in parts
        if part not in body and (part in inline or not _is_body(part))
    ]
    if not body:
        attached = f", and attachments are not read: {', '.join(unread)}" if unread else ""
        raise ValueError(f"the email has no text{attached}")
    blocks = ["\n".join(head), *(_text(part, encoding).strip("\n") for part in body)]
    return "\n\n".join(filter(None, blocks)) + "\n", unread


def _parts(part: Any, encoding: str) -> Iterator[Any]:
    """The single parts, with one form of any body that comes in several. A mail inside is one."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    inner = [leaf for child in part.iter_parts() for leaf in _parts(child, encoding)]
    if part.get_content_subtype() == "alternative" and any(
        _is_body(leaf) and leaf.get_content_subtype() == "plain" and _text(leaf, encoding).strip()
        for leaf in inner
    ):
        inner = [p for p in inner if not (_is_body(p) and p.get_content_subtype() == "html")]
    yield from inner


def _is_body(part: Any) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not part.is_attachment() and not part.get_filename()


def _text(part: Any, encoding: str) -> str:
    """Not `get_content()`, which replaces what it cannot decode in silence."""
    charset = part.get_content_charset(encoding)
    try:
        text: str = part.get_payload(decode=True).decode(charset)
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"the email's body cannot be read as {charset}") from error
    return text.replace("\r\n", "\n")
