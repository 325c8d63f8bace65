"""Blocks from a stream of HTML elements. Markdown is read as the same stream."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from ...aliases import Span
from ..blocks import Block, Kind, tidy
from ..mapped import Mapped
from .lines import blocks_of_lines
from .tables import Table

_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"title": 0}
_FURNITURE = {"nav", "footer", "button", "select", "dialog", "noscript", "menu"}
_HIDDEN = {"script", "style", "template", "svg", "rt", "rp"}
_STRUCK = {"del", "s", "strike"}
_EMPTY = {"br", "hr", "img", "input", "meta", "link", "wbr", "source", "col", "base", "area"}
_BLOCKS = {*_HEADINGS, *(_FURNITURE - {"button"})} | set(
    "html head body main article section header aside div p pre blockquote ul ol li dl dt dd hr "
    "table caption thead tbody tfoot tr figure figcaption details summary address form".split()
)
#: Any other word in angle brackets is taken for text, unless the whole text is HTML.
TAGS = {*_BLOCKS, *_FURNITURE, *_HIDDEN, *_STRUCK, *_EMPTY} | set(
    "td th a b i u em strong span font code sub sup mark small ins abbr time cite ruby".split()
)
# These close without an end tag when the next of their kind opens.
_CLOSED_BY = {"p": _BLOCKS, "li": {"li"}, "td": {"td", "th", "tr"}, "th": {"td", "th", "tr"}}
_CLOSED_BY |= {"tr": {"tr"}, "dt": {"dt", "dd"}, "dd": {"dt", "dd"}}
_STYLED_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_NAMED_FURNITURE = re.compile(r"(?:cookie|consent|gdpr)s?[-_ ]?(?:banner|bar|notice|consent|$)")
_FURNITURE_ROLES = ("navigation", "contentinfo", "dialog", "alertdialog", "search")
_DEEPEST = 200
# Stands for <br> until a block is whole. In HTML, any other new line is a space.
_LINE_BREAK = "\u2028"
_NEW_LINES, _LINE_BREAKS = re.compile(r"\n"), re.compile(_LINE_BREAK)
Attributes = dict[str, str]


@dataclass(frozen=True)
class _Inside:
    tag: str = ""
    kind: Kind = "paragraph"
    heading: int = 0
    lists: int = 0
    quoted: int = 0
    aside: Any = None


class Flow:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._open, self._counts = [_Inside()], Counter[str]()
        self._pieces: list[Mapped | str] = []
        self._asides: list[Block] = []
        self._mark = ""
        self._shape: Block | None = None
        self._links: list[Span] = []
        self._table: Table | None = None

    def open(self, tag: str, attributes: Attributes | None = None) -> None:
        attributes = attributes or {}
        while tag in _CLOSED_BY.get(self._open[-1].tag, ()):
            self.close(self._open[-1].tag)
        if tag in _BLOCKS or tag in ("br", "td", "th"):
            self._break(tag)
        if tag == "input" and attributes.get("type") == "checkbox":
            self._mark = "[x]" if "checked" in attributes else "[ ]"
        elif tag == "li":
            self._mark = attributes.get("mark", "-")
        elif tag == "table":
            self._table = Table()
        elif tag in ("td", "th") and self._table:
            self._table.open_cell(tag, attributes)
        if tag not in _EMPTY and len(self._open) < _DEEPEST:
            self._open.append(_entering(self._open[-1], tag, attributes))
            self._counts[tag] += 1

    def close(self, tag: str) -> None:
        while self._counts[tag]:
            closing = self._open[-1].tag
            if closing in ("td", "th") and self._table:
                self._table.close_cell(Mapped.join(self._pieces))
                self._pieces = []
            elif closing == "tr" and self._table:
                self._add(self._table.close_row())
            elif closing in _BLOCKS:
                self._break(closing)
            self._counts[self._open.pop().tag] -= 1
            if closing == tag:
                return

    def text(self, content: Mapped, aside: Any = None) -> None:
        """Text that is struck out or hidden leaves its sentence, and follows it as a block."""
        if aside := aside or self._open[-1].aside:
            self._asides.append(Block("paragraph", tidy(content), aside=aside))
        else:
            self._pieces.append(content)

    def link(self, span: Span) -> None:
        self._links.append(span)

    def begin(self, shape: Block) -> None:
        """The text that follows is one block, of this one's kind."""
        self._flush()
        self._shape = shape

    def block(self, block: Block) -> None:
        """Add a block that was read elsewhere, inside whatever is open."""
        self._flush()
        self._add(block)

    def finish(self) -> list[Block]:
        while len(self._open) > 1:
            self.close(self._open[-1].tag)
        self._flush()
        return self._blocks

    def _break(self, tag: str) -> None:
        """In a cell that holds only text, a new line is a space."""
        in_cell = self._counts["td"] or self._counts["th"]
        in_heading = self._open[-1].kind == "heading"
        if (in_cell and tag in ("br", "p", "div")) or (in_heading and tag == "br"):
            self._pieces.append(" ")
        elif tag == "br":
            self._pieces.append(_LINE_BREAK)
        else:
            self._flush()

    def _flush(self) -> None:
        content, self._pieces = Mapped.join(self._pieces).sub(_NEW_LINES, " "), []
        shape, self._shape = self._shape, None
        if self._open[-1].kind == "heading":
            self._add(Block("heading", tidy(content)))
        elif shape:
            self._add(replace(shape, content=tidy(content)))
        else:
            for block in blocks_of_lines(content.sub(_LINE_BREAKS, "\n")):
                self._add(block)
        self._add(None)

    def _add(self, block: Block | None) -> None:
        inside = self._open[-1]
        if block and block.content:
            if self._mark and block.kind in ("paragraph", "item", "heading"):
                block.level = 0 if inside.lists else 1
                block.kind, block.mark, self._mark = "item", block.mark or self._mark, ""
            if inside.kind == "heading":
                block.level = inside.heading
            elif block.kind != "heading":
                block.level += inside.lists
            block.quoted += inside.quoted
            block.aside = block.aside or inside.aside
            block.links, self._links = tuple(self._links), []
            self._blocks.append(block)
        self._blocks += [each for each in self._asides if each.content]
        self._asides = []


def _entering(outer: _Inside, tag: str, attributes: Attributes) -> _Inside:
    style, aside = attributes.get("style", "").lower(), outer.aside
    names = [attributes.get(name, "").lower() for name in ("id", "class")]
    if tag in _HIDDEN or "hidden" in attributes or _STYLED_HIDDEN.search(style):
        aside = "hidden"
    elif tag in _STRUCK or "line-through" in style:
        aside = "struck"
    elif tag in _FURNITURE or attributes.get("role") in _FURNITURE_ROLES:
        aside = aside or "furniture"
    elif tag not in ("html", "body") and any(map(_NAMED_FURNITURE.search, names)):
        aside = aside or "furniture"
    inner = replace(outer, tag=tag, aside=aside)
    if tag in _HEADINGS:
        return replace(inner, kind="heading", heading=_HEADINGS[tag])
    lists, quoted = outer.lists + (tag in ("ul", "ol")), outer.quoted + (tag == "blockquote")
    return replace(inner, lists=lists, quoted=quoted)
