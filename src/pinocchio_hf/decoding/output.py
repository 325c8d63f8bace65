"""A finished output, and the tensor that `generate()` returns for a batch of them."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..aliases import Tokens
from ..report import Report, Sentence
from .call import Call
from .lane import Lane


class Output(NamedTuple):
    tokens: Tokens
    report: Report


def answer(lane: Lane, path: Tokens, sentences: list[Sentence], **fields: Any) -> Output:
    text = lane.vocabulary.decode(path).strip()
    return Output(path, _report(lane, text, sentences=sentences, **fields))


def abstention(lane: Lane, reason: str, dropped: list[str], **fields: Any) -> Output:
    # Without an end token, padding is what marks an empty output.
    end = lane.end or (lane.vocabulary.tokenizer.pad_token_id,)
    return Output(
        lane.start + end,
        _report(lane, "", abstained=True, reason=reason, dropped=dropped, **fields),
    )


def _report(lane: Lane, text: str, **fields: Any) -> Report:
    source = lane.source
    fields |= {"backtracks": lane.backtracks, "passages": source.passages}
    return Report(text, source.text, lane.policy.name, **fields)


def reports(outputs: list[list[Output]]) -> list[Report]:
    for first, *others in outputs:
        first.report.others = [other.report for other in others]
    return [group[0].report for group in outputs]


def sequences(outputs: list[list[Output]], call: Call) -> Tensor:
    """Padded as stock `generate()` pads: beam search fills with the end token if padding is 0."""
    pad, ends = call.config.pad_token_id, call.end_tokens
    if pad is None or (pad == 0 and call.config.num_beams > 1):
        pad = ends[0] if ends else 0
    paths = [output.tokens for group in outputs for output in group]
    length = max(map(len, paths))
    rows = [path + (pad,) * (length - len(path)) for path in paths]
    return call.whole(torch.tensor(rows, device=call.prompt_ids.device))
