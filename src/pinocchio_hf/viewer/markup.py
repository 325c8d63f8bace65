"""HTML in which every plain string is escaped, so that no text can become markup."""

import re
from collections.abc import Iterable
from html import escape

# A browser drops NUL, and UTF-8 cannot hold half of a surrogate pair.
_UNWRITABLE = re.compile(r"[\x00\ud800-\udfff]")


class Html(str):
    """Markup, which is not escaped again."""


def join(children: Iterable[str | None], separator: str = "") -> Html:
    kept = (child if isinstance(child, Html) else _escape(child) for child in children if child)
    return Html(separator.join(kept))


def tag(name: str, /, *children: str | None, kind: str = "", **attributes: object) -> Html:
    """`kind` names classes, which get a prefix to keep them clear of a notebook's own."""
    if kind:
        attributes["class"] = " ".join(f"pin-{each}" for each in kind.split())
    written = "".join(
        f' {key.replace("_", "-")}="{_escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{written}>{join(children)}</{name}>")


def _escape(text: str) -> str:
    return escape(_UNWRITABLE.sub("\ufffd", text))
