"""The columns of text that the analyses take."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

#: A text a row. None, NaN or an empty text is an abstention.
Texts = Iterable[str | None]
#: Each system's texts by its name, or one system's alone.
Systems = Mapping[str, Texts] | Texts


def column(name: str, texts: Texts, rows: int | None = None) -> list[str]:
    """With "" for what is missing."""
    if isinstance(texts, str):
        raise TypeError(f"{name} must be a list of texts, not one text")
    found = [_text(name, number, text) for number, text in enumerate(texts, 1)]
    if rows is not None and len(found) != rows:
        raise ValueError(f"{name} has {len(found)} rows, where {rows} were expected")
    if not any(found):
        raise ValueError(f"{name} has no text")
    return found


def columns(systems: Systems, default: str, rows: int | None = None) -> dict[str, list[str]]:
    named = systems if isinstance(systems, Mapping) else {default: systems}
    if not named:
        raise ValueError(f"no {default} were given")
    return {name: column(name, texts, rows) for name, texts in named.items()}


def source_column(sources: Texts) -> list[str]:
    found = column("sources", sources)
    if "" in found:
        raise ValueError(f"source {found.index('') + 1} is empty")
    return found


def user_pattern(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.IGNORECASE | re.DOTALL)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None


def not_one_text(name: str, given: Iterable[str]) -> list[str]:
    if isinstance(given, str):
        raise TypeError(f"{name} must be a list, not one text")
    return list(dict.fromkeys(given))


def _text(name: str, number: int, text: Any) -> str:
    if text is None or (isinstance(text, float) and text != text):
        return ""
    if not isinstance(text, str):
        raise TypeError(f"row {number} of {name} holds {type(text).__name__}, not text")
    return text.strip()
