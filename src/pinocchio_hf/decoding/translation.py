"""The plan for a translation: the model's own, unless it changes or loses a number."""

import re
from collections.abc import Generator
from typing import Any

from torch import Tensor

from ..aliases import Tokens
from ..report import Backtrack, Sentence
from .lane import Lane
from .output import Output, abstention, answer

# In nats, for the source's own digits, in the search after one that lost a number.
_NUMBER_BONUS = 3.0
_SIGN_OF_NUMBER = re.compile(r"[<>≤≥≠±~≈\ufffd](?==? ?[$£€]?\d)(?!£)")


def translate(lane: Lane, count: int) -> Generator[Any, Any, list[Output]]:
    search = yield from lane.draft()
    drafts = [found.tokens for found in search.finished]
    kept = [draft for draft in drafts if not _fault(lane, draft)]
    wanted = lane.vocabulary.decode(drafts[0]).strip() if drafts else ""
    reason, fault = (_fault(lane, drafts[0]) or ("", "")) if drafts else ("dead_end", "dead end")
    if not kept and reason == "changed_number":
        search = yield from lane.search(steer=_toward_numbers(lane))
        kept = [found.tokens for found in search.finished if not _fault(lane, found.tokens)]
    lane.backtracks += bool(fault)
    history: dict[str, Any] = {
        "dropped": [wanted] if fault and wanted else [],
        "taken_back": [Backtrack(0, wanted, fault)] if fault else [],
    }
    outputs = [_answer(lane, path, path in drafts, history) for path in kept[:count]]
    refusals = range(count - len(outputs))
    return outputs + [abstention(lane, reason or "changed_number", **history) for _ in refusals]


def _fault(lane: Lane, path: Tokens) -> tuple[str, str] | None:
    """The reason code, and the same for a reader."""
    numbers, text = lane.source.translated_numbers, lane.vocabulary.decode(path)
    if lane.was_cut_off(path):
        return "cut_off", "cut off by the length limit"
    if not text.strip():
        return "empty_output", "nothing was written"
    if _loses_sign(lane) or (lane.vocabulary.read(path) != text and _is_unspellable(lane)):
        return "lost_character", "a character that the vocabulary lacks"
    if invented := numbers.invented(text):
        return "changed_number", f"unsupported number: {invented[0]}"
    if missing := numbers.missing(text):
        return "changed_number", f"lost number: {missing[0]}"
    return None


def _is_unspellable(lane: Lane) -> bool:
    """Otherwise a hole is the model's own misspelling, and nothing of the source is lost."""
    # A pound sign that was decoded twice has a stray character before it.
    source = lane.source.text.replace("\ufffd£", "£")
    return "\ufffd" in source or lane.vocabulary.spellable(source, keep_accents=True) is None


def _loses_sign(lane: Lane) -> bool:
    """A model that cannot read the "<" of "< 5" leaves no hole, and says "5"."""
    signs = set(_SIGN_OF_NUMBER.findall(lane.source.text))
    return any(sign == "\ufffd" or not lane.vocabulary.spellable(sign, True) for sign in signs)


def _toward_numbers(lane: Lane) -> Any:
    spell = lane.vocabulary.text
    digits = {token for token in lane.source_tokens if any(map(str.isdecimal, spell(token)))}

    def steer(prefix: Tokens, scores: Tensor) -> Tensor:
        steered = scores.clone()
        steered[sorted(digits.difference(prefix))] += _NUMBER_BONUS
        return steered

    return steer


def _answer(lane: Lane, path: Tokens, drafted: bool, history: dict[str, Any]) -> Output:
    origin: Any = "model" if drafted else "steered"
    sentences = [Sentence(text, origin) for text, _ in lane.sentences(path, lane.first_word(path))]
    tokens = lane.trace.tokens(path, list(range(len(lane.start), len(path))))
    return answer(lane, path, sentences, tokens=tokens, **history)
