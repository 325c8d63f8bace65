"""One input of a pipeline: checked, then encoded whole, cut short, or split into parts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..aliases import Span
from ..support.prompt import translation_request, without_instructions
from ..text.blocks import tidy
from ..text.document import MAX_CHARACTERS, read
from ..text.mapped import Mapped
from ..text.passages import as_source
from ..text.readers import visible
from ..text.rendering import render
from ..text.sentences import split_sentences
from .window import Inputs, Window

MAX_WORD = 10_000
_WORD = re.compile(r"[^\s。！？，、]+")
_LONGEST_TRANSLATED = 160  # tokens
_SHORT_LINE = 25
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
    #: What the model is shown of each part.
    shown: dict[Span, str] = field(default_factory=dict)


def prepare(source: object, window: Window, truncation: bool = False) -> Document:
    text = _checked(source)
    mapped = _as_shown(text)
    if not (shown := mapped.text).strip():
        return Document(text, window, len(text))
    if len((inputs := window.inputs(shown))["input_ids"]) <= window.size:
        return Document(text, window, len(text), inputs)
    # An instruction written into the text survives a cut, and goes with every part.
    start, end = without_instructions(shown)
    start, end = start if shown[:start].strip() else 0, end if shown[end:].strip() else len(shown)
    window = replace(window, before=window.before + shown[:start], after=shown[end:] + window.after)
    body = mapped[start:end]
    if truncation:
        inputs, length = window.truncate(body.text)
        return Document(text, window, body.ends[max(0, length - 1)], inputs)
    parts = {body.span(a, b): body.text[a:b] for a, b in window.split(body.text)}
    return Document(text, window, len(text), parts=list(parts), shown=parts)


def _as_shown(text: str) -> Mapped:
    """Without markup. A text that has none is shown as it is."""
    statements, whole = read(text).statements, Mapped.of(text)
    words = "".join(statement.text for statement in statements).split()
    is_plain = "".join(words) == "".join(visible(whole).text.split())
    return whole if is_plain else render(statements, bullets=False)


def prepare_translation(source: object, window: Window, truncation: bool = False) -> Document:
    """Always in parts. A translator that is given many sentences at once skips some."""
    text = _checked(source)
    start, end = translation_request(text), len(text)
    if start:
        before = "" if translation_request(window.before) else window.before
        window = replace(window, before=before + text[:start])
    if truncation and not window.fits(text[start:]):
        end = start + window.truncate(text[start:])[1]
    longest = replace(window, size=min(window.size, len(window.encode("")) + _LONGEST_TRANSLATED))
    parts: dict[Span, str] = {}
    for sentence in _sentences(text, (start, end)):
        fits = longest.fits(sentence.text)
        pieces = [(0, len(sentence))] if fits else longest.split(sentence.text)
        parts |= {sentence.span(a, b): sentence.text[a:b] for a, b in pieces}
    return Document(text, window, end, parts=list(parts), is_translated=True, shown=parts)


def _sentences(text: str, span: Span) -> Iterator[Mapped]:
    # A translator drops bullets and numbers, and breaks code, so they are left outside its parts.
    for block in read(text, span).blocks:
        if block.kind == "code" or block.aside in ("struck", "hidden"):
            continue
        for content in (
            line for cell in block.values or [block.content] for line in _lines(cell, text)
        ):
            spans: list[Span] = []
            for start, end in split_sentences(content.text):
                # Other languages have full stops that English lacks: "am 4. März", "bzw."
                runs_on = spans and _MAY_RUN_ON.search(content.text[max(0, start - 8) : start])
                spans.append((spans.pop()[0] if runs_on else start, end))
            yield from (_as_written(content[start:end], text) for start, end in spans)


def _lines(content: Mapped, text: str) -> Iterator[Mapped]:
    """Parted after a short line, and at a cue's times or other marks that must stay in place."""
    start = 0
    for space in re.finditer(" ", content.text):
        end, following = content.ends[space.start() - 1], content.starts[space.end()]
        line = text[max(0, end - _SHORT_LINE - 1) : end].rpartition("\n")[2]
        if "\n" in (gap := text[end:following]) and (gap.strip() or len(line) < _SHORT_LINE):
            yield content[start : space.start()]
            start = space.end()
    yield content[start:]


def _as_written(sentence: Mapped, text: str) -> Mapped:
    """A link's address would be lost with the markup, so the translator is shown it."""
    written = Mapped.of(text, *sentence.span())
    return tidy(written) if "](" in written.text and "~~" not in written.text else sentence


def _checked(source: object) -> str:
    text = as_source(source)
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the input has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    if (longest := max((len(word[0]) for word in _WORD.finditer(text)), default=0)) > MAX_WORD:
        raise ValueError(
            f"the input runs for {longest:,} characters without a space; the limit is {MAX_WORD:,}"
        )
    text.encode()  # Names a lone surrogate, which a tokenizer would call a wrong type.
    return text
