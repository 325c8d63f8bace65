"""Several passages as one source."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from ..aliases import Span

_GAP = "\n\n"
_NUMBERED = re.compile(
    r"^(?:\[(?P<short>\d{1,3})\]:?"
    r"|\[?(?:Source|Passage|Document|Doc) ?(?P<long>\d{1,3})(?:\]:?|:))\s",
    re.MULTILINE | re.IGNORECASE,
)


class Passages(str):
    """The passages joined by empty lines: a text like any other, which knows where they are."""

    spans: tuple[Span, ...]

    @classmethod
    def join_all(cls, passages: Sequence[str]) -> "Passages":
        joined = cls(_GAP.join(passages))
        starts = accumulate((len(passage) + len(_GAP) for passage in passages), initial=0)
        joined.spans = tuple((n, n + len(p)) for n, p in zip(starts, passages, strict=False))
        return joined


def as_source(source: object) -> str:
    """A text as it is, or a list of passages as one text."""
    if isinstance(source, str):
        return source
    if isinstance(source, list | tuple) and all(isinstance(each, str) for each in source):
        return Passages.join_all(source)
    raise TypeError(f"an input must be a str or a list of passages, not {type(source).__name__}")


def passages_in(text: str, start: int, end: int) -> Iterator[tuple[int | None, Span]]:
    """Each with its number. In a plain text they open with "[1]" or "Source 1:".

    What stands before the first has no number, and a paper's reference list is not passages.
    """
    if isinstance(text, Passages):
        yield from enumerate(text.spans, 1)
        return
    labels = list(_NUMBERED.finditer(text, start, end))
    numbers = [int(label["short"] or label["long"]) for label in labels]
    in_order = all(a < b for a, b in pairwise(numbers))
    if len(labels) > 1 and in_order and labels[0].start() - start < (end - start) / 3:
        yield None, (start, labels[0].start())
        ends = [*(label.start() for label in labels[1:]), end]
        yield from zip(numbers, zip((n.end() for n in labels), ends, strict=True), strict=True)
