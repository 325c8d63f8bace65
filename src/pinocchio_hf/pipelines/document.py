"""One input of a pipeline: checked, then encoded whole, cut short, or split into parts."""

import re
from dataclasses import dataclass, field, replace

from ..support.prompt import without_instructions
from .window import Window

MAX_CHARACTERS = 2_000_000
MAX_WORD = 10_000
_WORD = re.compile(r"[^\s。！？，、]+")


@dataclass
class Document:
    """Has `ids` if the model reads it at once, `parts` if it cannot, and neither if blank."""

    text: str
    window: Window
    read: int
    ids: list[int] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)


def prepare(text: object, window: Window, truncation: bool = False) -> Document:
    text = _checked(text)
    if not text.strip():
        return Document(text, window, len(text))
    if len(ids := window.encode(text)) <= window.size:
        return Document(text, window, len(text), ids)
    # An instruction written into the text survives a cut, and goes with every part.
    start, end = without_instructions(text)
    start, end = start if text[:start].strip() else 0, end if text[end:].strip() else len(text)
    window = replace(window, before=window.before + text[:start], after=text[end:] + window.after)
    if truncation:
        ids, read = window.truncate(text[start:end])
        return Document(text, window, start + read, ids)
    return Document(text, window, len(text), parts=window.split(text[start:end]))


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"an input must be a str, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the input has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    if (longest := max((len(word[0]) for word in _WORD.finditer(text)), default=0)) > MAX_WORD:
        raise ValueError(
            f"the input runs for {longest:,} characters without a space; the limit is {MAX_WORD:,}"
        )
    text.encode()  # Names a lone surrogate, which a tokenizer would call a wrong type.
    return text
