"""One source written out with every combination of some details."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

from .terms import Terms
from .texts import not_one_text

MOST_VARIATIONS = 1000
#: The value that each detail was given, and the source that results.
Variation = tuple[dict[str, str], str]


def variations(source: str, details: Mapping[str, Sequence[str]]) -> list[Variation]:
    """`details` maps a piece of the source, or a blank in it, to what is put in its place."""
    if not details or not all(details):
        raise ValueError("name at least one detail to vary, by its text in the source")
    choices = [not_one_text(f"the values of {k!r}", values) for k, values in details.items()]
    pattern = re.compile("|".join(map(_whole, sorted(details, key=len, reverse=True))))
    present = set(pattern.findall(source))
    for detail, values in zip(details, choices, strict=True):
        if detail not in present:
            raise ValueError(f"the source does not have {detail!r}: match its spelling and case")
        if len(values) < 2 or len(Terms(values)) < len(values):
            raise ValueError(f"{detail!r} needs two or more values, which differ in their words")
    if (count := prod(map(len, choices))) > MOST_VARIATIONS:
        raise ValueError(f"that is {count:,} variations, and the limit is {MOST_VARIATIONS:,}")

    def written(chosen: dict[str, str]) -> Variation:
        return chosen, pattern.sub(lambda found: chosen[found[0]], source)

    return [written(dict(zip(details, values, strict=True))) for values in product(*choices)]


def _whole(detail: str) -> str:
    before = r"(?<!\w)" if detail[0].isalnum() else ""
    after = r"(?!\w)" if detail[-1].isalnum() else ""
    return before + re.escape(detail) + after
