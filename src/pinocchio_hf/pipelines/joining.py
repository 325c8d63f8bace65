"""One output from the outputs for several parts of a document."""

from dataclasses import replace

import torch

from ..report import Report
from .writer import Output, Writer


def append(whole: Report, part: Report, separator: str = " ", shift: int = 0) -> None:
    """`shift` is where the part's source starts in the whole's."""
    whole.text += separator if whole.text and part.text else ""
    whole.taken_back += [replace(step, at=step.at + len(whole.text)) for step in part.taken_back]
    for token in part.tokens:
        token.attended = token.attended and (token.attended[0] + shift, token.attended[1] + shift)
        token.attention = [(a + shift, b + shift, weight) for a, b, weight in token.attention]
    whole.text += part.text
    whole.sentences += part.sentences
    whole.tokens += part.tokens
    whole.dropped += part.dropped
    whole.backtracks += part.backtracks


def with_ids(report: Report, writer: Writer) -> Output:
    ids = (
        writer.tokenizer(text_target=report.text, verbose=False)["input_ids"] if report.text else []
    )
    return Output(report, torch.tensor(ids, dtype=torch.long))
