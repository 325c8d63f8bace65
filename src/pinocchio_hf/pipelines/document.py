"""One input of a pipeline: checked, then encoded whole, cut short, or split into parts."""

import re
from dataclasses import dataclass, field, replace

from ..aliases import Span
from ..support.layout import blocks, plain_text, without_struck_out
from ..support.prompt import translation_request, without_instructions
from ..support.sentences import split_sentences
from ..support.source import MAX_CHARACTERS
from .window import Inputs, Window

MAX_WORD = 10_000
_WORD = re.compile(r"[^\s。！？，、]+")
_LONGEST_TRANSLATED = 160  # tokens
# Only a long line can have been wrapped. A short one is an item or a heading.
_BLOCK = re.compile(r"(?:[^\n]{50,}+\n)*+[^\n]*")
_MAY_RUN_ON = re.compile(r"\b(?:\d\d?|[^\W\d_]|[b-df-hj-np-tv-xz]{2,4})\. \Z", re.IGNORECASE)


@dataclass
class Document:
    """Has `inputs` if the model reads it at once, `parts` if it cannot, and neither if blank."""

    text: str
    window: Window
    read: int
    inputs: Inputs | None = None
    parts: list[Span] = field(default_factory=list)
    is_translated: bool = False
    #: What the parts are cut from: the text, with its markup blanked.
    shown: str = ""


def prepare(text: object, window: Window, truncation: bool = False) -> Document:
    text = _checked(text)
    shown = plain_text(text)
    if not shown.strip():
        return Document(text, window, len(text))
    if len((inputs := window.inputs(shown))["input_ids"]) <= window.size:
        return Document(text, window, len(text), inputs)
    # An instruction written into the text survives a cut, and goes with every part.
    start, end = without_instructions(shown)
    start, end = start if shown[:start].strip() else 0, end if shown[end:].strip() else len(text)
    window = replace(window, before=window.before + shown[:start], after=shown[end:] + window.after)
    if truncation:
        inputs, read = window.truncate(shown[start:end])
        return Document(text, window, start + read, inputs)
    parts = [(start + a, start + b) for a, b in window.split(shown[start:end])]
    return Document(text, window, len(text), parts=parts, shown=shown)


def prepare_translation(text: object, window: Window, truncation: bool = False) -> Document:
    """Always in parts. A translator that is given many sentences at once skips some."""
    text = _checked(text)
    start, read = translation_request(text), len(text)
    if start:
        before = "" if translation_request(window.before) else window.before
        window = replace(window, before=before + text[:start])
    if truncation and not window.fits(text[start:]):
        read = start + window.truncate(text[start:])[1]
    shown = without_struck_out(text)
    body = shown[start:read]
    longest = replace(window, size=min(window.size, len(window.encode("")) + _LONGEST_TRANSLATED))
    parts = []
    for first, last in _sentences(body):
        pieces = (
            [(0, last - first)]
            if longest.fits(body[first:last])
            else longest.split(body[first:last])
        )
        parts += [(start + first + a, start + first + b) for a, b in pieces]
    return Document(text, window, read, parts=parts, is_translated=True, shown=shown)


def _sentences(text: str) -> list[Span]:
    spans: list[Span] = []
    # A translator drops bullets and numbers, and breaks code, so they are left outside its parts.
    laid_out = [block.span for block in blocks(text, 0, len(text)) if block.kind != "code"]
    for block in (each for span in laid_out for each in _BLOCK.finditer(text, *span)):
        for start, end in split_sentences(block[0]):
            # Other languages have full stops that English lacks: "am 4. März", "bzw."
            if start and _MAY_RUN_ON.search(block[0][max(0, start - 8) : start]):
                spans[-1] = (spans[-1][0], block.start() + end)
            else:
                spans.append((block.start() + start, block.start() + end))
    return spans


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
