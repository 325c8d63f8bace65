"""What every reader gives: a flat list of blocks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Literal

from ..aliases import Span
from .mapped import Mapped

#: A `header` names a table's columns, and a `field` is a line of a mail's header.
Kind = Literal["paragraph", "heading", "item", "row", "header", "field", "code"]
#: Why a reader would not take a block for part of the text. Furniture is a menu or a banner.
Aside = Literal["struck", "hidden", "furniture"]
#: A column's name is repeated in every row, so a longer one is cut there.
LONGEST_NAME = 200
#: The level of a heading that has no marks, which is under every marked one.
LOWEST_LEVEL = 7
_ENDS_SENTENCE = re.compile(r"""[.!?…。！？؟।]["'”’»)\]*_]{0,4}$""")
_SPACING = re.compile(r"\s{2,}|[^\S ]")


@dataclass(slots=True)
class Block:
    """Text that no sentence runs out of, without its markup."""

    kind: Kind
    content: Mapped
    #: A heading's level. For other blocks, how many lists or records they are inside.
    level: int = 0
    #: How many times over it is quoted. An earlier mail in a thread counts as quoted.
    quoted: int = 0
    #: An item's bullet, number or box: "-", "2.", "(a)", "[ ]", "[x]", "❌".
    mark: str = ""
    speaker: str | None = None
    aside: Aside | None = None
    #: For a row, its cells without their columns' names.
    values: tuple[Mapped, ...] = ()
    #: By where its words start and end, the whole range of each emphasis, link or code span.
    markup: Mapping[int, Span] = field(default_factory=dict, repr=False)

    def span_of(self, part: Mapped) -> Span:
        """Its range in the user's text, which holds both marks of a pair or neither."""
        start, end = part.span()
        first, last = self.markup.get(start, (start, end)), self.markup.get(end, (start, end))
        opens_here, closes_here = first[1] <= last[1], first[0] <= last[0]
        if first == last:
            return start, end
        return first[0] if opens_here else start, last[1] if closes_here else end


def tidy(content: Mapped) -> Mapped:
    return content.strip().sub(_SPACING, " ")


def ends_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE.search(text[-6:]))


def row(names: Sequence[str], cells: Sequence[Mapped], kind: Kind = "row") -> Block:
    """A figure means nothing without its column, so a row reads "Plan: Basic; Price: $5"."""
    named = zip(chain(names, repeat("")), map(tidy, cells), strict=False)
    filled = [(name, cell) for name, cell in named if cell]
    fields = (Mapped.join([f"{name}: " * bool(name), cell]) for name, cell in filled)
    return Block(kind, Mapped.join(fields, "; "), values=tuple(cell for _, cell in filled))
