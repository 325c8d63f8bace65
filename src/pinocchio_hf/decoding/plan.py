"""What is done for one input, written as if it were alone.

A plan yields an `Attempt` or a list of entailment questions, and is resumed with the result.
"""

from collections.abc import Generator
from statistics import fmean
from typing import Any

from ..aliases import Tokens
from ..report import Sentence
from .ladder import Ladder
from .lane import Lane
from .output import Output, abstention, answer
from .transcription import Transcription
from .translation import translate


def plan(lane: Lane, count: int) -> Generator[Any, Any, list[Output]]:
    policy, source = lane.policy, lane.source
    checked = policy.checker is not None
    if policy.max_no_speech is not None:
        return (yield from Transcription(lane).plan(count))
    if policy.needs_source and source.start == source.end:
        return [abstention(lane, "empty_source", []) for _ in range(count)]
    if policy.translated_numbers:
        return (yield from translate(lane, count))
    search = yield from lane.draft()
    drafts = [hypothesis.tokens for hypothesis in search.finished]
    if checked:
        drafts, outputs = drafts or list(search.beams) or [lane.start], []
        for rank in range(count):
            outputs.append((yield from Ladder(lane, drafts, rank).climb()))
        return outputs
    # A caller's stopping criteria can end a text in the middle of a name.
    drafts = [d for d in drafts if not lane.breaks_word_rules(lane.vocabulary.decode(d))]
    if search.gave_up and not policy.word_rules:
        drafts = []  # As in the paper, even if a hypothesis had finished.
    outputs = [_filtered(lane, draft) for draft in drafts[:count]]
    reached = [lane.vocabulary.decode(beam).strip() for beam in search.beams][:1]
    missing = range(count - len(outputs))
    return outputs + [abstention(lane, "dead_end", list(filter(None, reached))) for _ in missing]


def _filtered(lane: Lane, draft: Tokens) -> Output:
    """The paper's filters on backtracks and entropy, and the limit on sentences."""
    policy, begin = lane.policy, len(lane.start)
    # Tokens before the first word, such as a language code, stay whatever is dropped.
    first = lane.first_word(draft)
    sentences = lane.sentences(draft, first)

    def entropy(positions: range) -> float:
        return fmean([lane.entropy(draft, position) for position in positions] or [0.0])

    limits, backtracks = policy.entropy_limits, lane.backtracks
    if limits is not None and backtracks:
        wanted = [text for text, _ in sentences]
        if backtracks > len(limits):
            return abstention(lane, "too_many_backtracks", wanted)
        if entropy(range(begin, len(draft))) >= limits[backtracks - 1]:
            return abstention(lane, "high_entropy", wanted)

    kept: list[Sentence] = []
    dropped, positions = [], list(range(begin, first))
    for text, spelling in sentences:
        own, first = range(first, first + len(spelling)), first + len(spelling)
        limit = policy.max_sentence_entropy if len(sentences) > 1 else None
        if len(kept) == policy.max_sentences or (limit is not None and entropy(own) > limit):
            dropped.append(text)
        else:
            kept.append(Sentence(text))
            positions += own
    if dropped and not kept:
        return abstention(lane, "high_entropy", dropped)
    if not kept and policy.checks_tokens:
        return abstention(lane, "empty_output", dropped)
    positions += range(first, len(draft))
    tokens = lane.start + tuple(draft[position] for position in positions)
    if dropped and tokens[-1] not in lane.limits.end_tokens:
        tokens += lane.end
    trace = {
        "tokens": lane.trace.tokens(draft, positions),
        "taken_back": lane.trace.backtracks(tokens),
    }
    return answer(lane, tokens, kept, dropped=dropped, **trace)
