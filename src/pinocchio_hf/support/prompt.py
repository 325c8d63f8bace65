"""Telling the source from the instruction that surrounds it."""

import re
from collections.abc import Sequence

from .lexicon import fold
from .sentences import Span, split_sentences, trim

_TEXT = "(?:article|text|dialogue|conversation|passage|document)"
_ASKS = (
    r"(?:please,? |briefly |now |(?:can|could|would) you (?:please )?)*"
    r"(?:summari[sz]e|sum up|condense|paraphrase|rewrite|tl;?dr"
    r"|(?:write|give|generate|create|produce|provide|make|read|describe|explain|extract|list|tell"
    r"|what|how|here is|in)\b[^.:?!]{0,100}"
    r"\b(?:summar\w+|gist|headline|tl;?dr|(?:main|key) (?:points?|ideas?)"
    rf"|(?:following|above|preceding) (?:\w+ )?{_TEXT}"
    rf"|th(?:is|at|e) {_TEXT} (?:about|above|below)))"
)
_LABEL = rf"(?:{_TEXT}|input|summary|answer|tl;?dr)\s*:"
# What often follows the request itself: "Keep it short. Use at most 20 words."
_CONDITION = (
    r"(?:use|keep|be|do not|don't|mention|include|focus|avoid|answer|respond|write|only|always"
    r"|never|make sure)\b"
)
_CLAUSE = r"[^\n]{0,200}?(?:[.:?!](?=\s|$)|\n|$)"
_OPENING = re.compile(rf"\s*(?:{_LABEL}|{_ASKS}\b{_CLAUSE}(?:\s*{_CONDITION}{_CLAUSE})*)", re.I)
_ROLE = re.compile(rf"\s*you are an? {_CLAUSE}", re.I)
# "In summary, ..." and "What the summary shows is ..." are prose, not requests.
_PROSE = re.compile(
    r"\s*(?:in (?:summary|the|a summary|its|his|her)\b|(?:what|how)\b[^?]*\.)", re.I
)


def check_prompt(prompt: str | None) -> None:
    if prompt is not None and prompt.count("{text}") != 1:
        raise ValueError("the prompt must hold {text} once, where the source goes")


def source_span(text: str, prompt: str | None, task_prefixes: Sequence[str]) -> Span:
    """The part of a model's input that is neither template, task prefix nor instruction."""
    start, end = 0, len(text)
    for prefix in task_prefixes:
        start += _matched_length(text[start:], prefix)
    before, _, after = (prompt or "").partition("{text}")
    head = _matched_length(text[start:], before)
    tail = _matched_length(text[start + head :][::-1], after[::-1])
    if head or tail:
        return trim(text, start + head, end - tail)
    return without_instructions(text, start)


def without_instructions(text: str, start: int = 0) -> Span:
    role = _ROLE.match(text, start)
    position = role.end() if role else start
    while request := _request_at(text, position):
        start = position = request.end()
    end = len(text)
    tail = max(start, end - 400)
    for begin, _ in split_sentences(text[tail:]):
        request = _request_at(text, tail + begin)
        if request and (begin or tail == start) and _only_requests(text, request.end()):
            end = tail + begin
            break
    return trim(text, start, end)


def _request_at(text: str, position: int) -> re.Match[str] | None:
    request = _OPENING.match(text, position)
    return None if request is None or _PROSE.match(request[0]) else request


def _only_requests(text: str, position: int) -> bool:
    while request := _request_at(text, position):
        position = request.end()
    return not text[position:].strip()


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
