"""A claim as our network reads it."""

from typing import Any, NamedTuple

from ..aliases import Span

# Stands between what a claim leans on and the claim.
_AFTER_CONTEXT = " >> "


class Encoded(NamedTuple):
    ids: list[int]
    #: The range in the claim of each of the last tokens, which are the claim's own.
    offsets: list[Span]


def encode_claim(tokenizer: Any, text: str, context: str = "") -> Encoded:
    before = context + _AFTER_CONTEXT if context else ""
    encoded = tokenizer(before + text, return_offsets_mapping=True, verbose=False)
    offsets = [(a - len(before), b - len(before)) for a, b in encoded["offset_mapping"][1:-1]]
    return Encoded(encoded["input_ids"], [(max(0, a), b) for a, b in offsets if b > 0])
