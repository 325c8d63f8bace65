"""What every reader gives: a flat list of blocks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..aliases import Span
from .mapped import Mapped

#: A `header` names a table's columns, and a `field` is a line of a mail's header.
Kind = Literal["paragraph", "heading", "item", "row", "header", "field", "code"]
#: The level of a heading that has no marks, which is under every marked one.
LOWEST_LEVEL = 7
ENDS_SENTENCE = re.compile(r"""[.!?…。！？؟।]["'”’»)\]*_]{0,4}$""")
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
    #: Why a reader would not take it for part of the text. Furniture is a page's menu or banner.
    aside: Literal["struck", "hidden", "furniture"] | None = None
    #: For a row, its cells without their columns' names.
    values: tuple[Mapped, ...] = ()
    #: The ranges in the user's text of its Markdown links.
    links: tuple[Span, ...] = ()


def tidy(content: Mapped) -> Mapped:
    return content.strip().sub(_SPACING, " ")


def ends_sentence(text: str) -> bool:
    return bool(ENDS_SENTENCE.search(text[-6:]))


def row(names: Sequence[str], cells: Sequence[Mapped], kind: Kind = "row") -> Block:
    """A figure means nothing without its column, so a row reads "Plan: Basic; Price: $5"."""
    padded = [*names, *[""] * (len(cells) - len(names))]
    named = [(name, cell) for name, cell in zip(padded, map(tidy, cells), strict=False) if cell]
    pieces: list[Mapped | str] = []
    for name, cell in named:
        pieces += ["; " * bool(pieces), Mapped.join([f"{name}: " * bool(name), cell])]
    return Block(kind, Mapped.join(pieces), values=tuple(cell for _, cell in named))
