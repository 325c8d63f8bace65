"""Telling the source from the instruction that surrounds it."""

import re
from collections.abc import Sequence

from ..aliases import Span
from ..text.lexicon import fold
from ..text.sentences import split_sentences, trim

_TEXT = "(?:article|text|dialogue|conversation|passage|document|paragraph|story)"
_WITHIN = r"[^.:?!\n]"
_CLAUSE = r"[^\n]{0,200}?(?:[.:?!](?=\s|$)|\n|$)"
# A request is an order or a question about the text. A source's own orders point elsewhere.
# T5's way to ask for a translation, and Marian's to name the language.
_TRANSLATE = re.compile(
    r"\s*(?:translate (?:this |the following )?(?:text )?(?:from )?(?:\w+ )?(?:in)?to \w+\s*:"
    r"|>>\w{2,12}<<)\s*",
    re.IGNORECASE,
)
_REQUESTS = (
    r"question:[^\n]{1,300}?\scontext:",
    rf"(?:{_TEXT}|input|summary|answer|tl;?dr)\s*:|tl;?dr\b",
    rf"(?:summari[sz]e|sum up)\b{_CLAUSE}",
    r"(?:write|give|generate|create|produce|provide)(?: me)? an? (?:[\w-]+ ){0,3}"
    rf"(?:summary|headline|abstract)\b{_CLAUSE}",
    r"(?:write|give|make|read|describe|explain|extract|list|condense|paraphrase|rewrite|shorten)"
    rf"\b{_WITHIN}{{0,60}}\b(?:the (?:following|above) (?:{_TEXT}|\w+er\b)|(?:this|that) {_TEXT}"
    rf"|the {_TEXT} (?:above|below)){_CLAUSE}",
    rf"(?:what|how)\b{_WITHIN}{{0,60}}\b(?:summari[sz]e|th(?:is|at|e) (?:\w+ )?{_TEXT})\b"
    rf"{_WITHIN}{{0,60}}\?",
)
# What often follows a request: "Keep it short. Use at most 20 words."
_CONDITION = (
    rf"(?:use|keep|be|do not|don't|answer|respond|write|only)\b(?={_WITHIN}{{0,60}}\b(?:short|brief"
    rf"|concise|plain|simple|words|sentences?|bullets?|summary|facts?|{_TEXT})\b){_CLAUSE}"
)
_REQUEST = re.compile(
    r"\s*(?:please,? |briefly |now |(?:can|could|would) you )*"
    rf"(?:{'|'.join(_REQUESTS)})(?:\s*{_CONDITION})*",
    re.IGNORECASE,
)
_ROLE = re.compile(rf"\s*you are an? {_CLAUSE}", re.IGNORECASE)


def check_prompt(prompt: str | None) -> None:
    if prompt is not None and prompt.count("{text}") != 1:
        raise ValueError("the prompt must hold {text} once, where the source goes")


def translation_request(text: str) -> int:
    """The length of the request to translate that opens the text; 0 if there is none."""
    request = _TRANSLATE.match(text)
    return request.end() if request else 0


def asks_to_translate(text: str) -> bool:
    return bool(translation_request(text)) and not text.lstrip().startswith(">>")


def source_span(text: str, prompt: str | None, task_prefixes: Sequence[str]) -> Span:
    """The part of a model's input that is neither template, task prefix nor instruction."""
    opening = text.lstrip()
    prefix = next((p.strip() for p in task_prefixes if opening.startswith(p.strip())), "")
    start = len(text) - len(opening) + len(prefix)
    before, _, after = (prompt or "").partition("{text}")
    for position in (0, start):
        if head := _matched_length(text[position:], before):
            start = position + head
            break
    tail = _matched_length(text[start:][::-1], after[::-1])
    if head or tail or prompt == "{text}":
        return trim(text, start, len(text) - tail)
    return without_instructions(text, start)


def without_instructions(text: str, start: int = 0) -> Span:
    role = _ROLE.match(text, start)
    start = _after_requests(text, role.end() if role else start) or start
    tail = max(start, len(text) - 400)
    for begin, _ in split_sentences(text[tail:]):
        end = _after_requests(text, tail + begin)
        if end and (begin or tail == start) and not text[end:].strip():
            return trim(text, start, tail + begin)
    return trim(text, start, len(text))


def _after_requests(text: str, position: int) -> int | None:
    end = None
    while request := _REQUEST.match(text, position):
        end = position = request.end()
    return end


def _matched_length(text: str, template: str) -> int:
    """How much of `text` the template covers. Tokenizers change spacing, case and marks."""
    wanted = [char for char in fold(template) if char.isalnum()]
    marks = [char for char in re.split(r"[^\W_]", template)[-1] if not char.isspace()]
    position = 0
    for char in wanted:
        while position < len(text) and not text[position].isalnum():
            position += 1
        if fold(text[position : position + 1]) != char:
            return 0
        position += 1
    for mark in marks:
        rest = text[position:].lstrip()
        if rest.startswith(mark):
            position = len(text) - len(rest) + 1
    return position
