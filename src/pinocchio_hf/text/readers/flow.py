"""Blocks from a stream of HTML elements. Markdown is read as the same stream."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby

from ...aliases import Span
from ..blocks import Aside, Block, tidy
from ..mapped import Mapped
from .elements import BLOCKS, CELLS, CLOSED_BY, EMPTY, Attributes, Element
from .lines import blocks_of_lines
from .tables import Cell, read_table

# A table's text is copied once for each table around it.
_DEEPEST_TABLE = 20
# Stands for <br> until a block is whole. In HTML, any other new line is a space.
_LINE_BREAK = "\u2028"
_NEW_LINES, _LINE_BREAKS = re.compile(r"\n"), re.compile(_LINE_BREAK)
_RAISED_FIGURE = re.compile(r"[\d.,!?][-−]?\d")


class Flow:
    def __init__(self) -> None:
        #: By where its text starts and ends, the range of each emphasis, link or code span.
        self.markup: dict[int, Span] = {}
        self._open, self._counts = [Element()], Counter[str]()
        #: The text's blocks, and then those of each open cell.
        self._blocks: list[list[Block]] = [[]]
        self._asides: list[Block] = []
        self._tables: list[list[list[Cell]]] = []
        self._pieces: list[tuple[Aside | None, Mapped]] = []
        self._mark = ""
        self._shape: Block | None = None

    def open(self, tag: str, attributes: Attributes | None = None) -> None:
        attributes = attributes or {}
        while tag in CLOSED_BY.get(self._open[-1].block, ()):
            self.close(self._open[-1].block)
        is_stray = (tag in CELLS or tag == "tr") and not self._tables
        if is_stray or (tag in (*CELLS, "table") and len(self._blocks) > _DEEPEST_TABLE):
            tag = "div"
        if tag in BLOCKS:
            self._flush()
        if tag == "br":
            self.text(Mapped.join([_LINE_BREAK]))
        elif tag == "input" and attributes.get("type") == "checkbox":
            self._mark = "[x]" if "checked" in attributes else "[ ]"
        elif tag == "li":
            self._mark = attributes.get("mark") or next(self._open[-1].marks)
        elif tag == "table":
            self._tables.append([[]])
        elif tag == "tr":
            self._tables[-1].append([])
        elif tag in CELLS:
            self._blocks.append([])
        if tag not in EMPTY:
            self._open.append(self._open[-1].child(tag, attributes))
            self._counts[tag] += 1

    def close(self, tag: str) -> None:
        while self._counts[tag]:
            if self._open[-1].tag in BLOCKS:
                self._flush()
            closing = self._open.pop()
            self._counts[closing.tag] -= 1
            if closing.tag in CELLS:
                is_header = closing.tag == "th" or self._counts["thead"] > 0
                self._tables[-1][-1].append(Cell(self._blocks.pop(), is_header, closing.attributes))
            elif closing.tag == "table":
                self._close_table()
            elif closing.tag == "li":
                self._mark = ""
            if closing.tag == tag:
                return

    def text(self, content: Mapped, aside: Aside | None = None) -> None:
        """Text that is struck out or hidden leaves its sentence, and follows it as a block."""
        if self._counts["pre"] or len(self._open) == 1:
            content = content.sub(_NEW_LINES, _LINE_BREAK)
        before = self._pieces[-1][1].text[-1:] if self._pieces else ""
        if self._counts["sup"] and before and _RAISED_FIGURE.match(before + content.text):
            content = Mapped.join(["^", content])  # Ten to the sixth is not 106.
        self._pieces.append((aside or self._open[-1].aside, content))

    def begin(self, shape: Block) -> None:
        """The text that follows is one block, of this one's kind."""
        self._flush()
        self._shape = shape

    def add(self, blocks: list[Block]) -> None:
        """Blocks that were read elsewhere, inside whatever is open."""
        self._flush()
        self._place(blocks)

    def finish(self) -> list[Block]:
        while len(self._open) > 1:
            self.close(self._open[-1].tag)
        self._flush()
        return self._blocks[0]

    def _close_table(self) -> None:
        for block in read_table(self._tables.pop()):
            if block.kind in ("row", "header"):
                block.quoted, block.level = self._open[-1].quoted, self._open[-1].lists
            block.markup = self.markup
            self._blocks[-1].append(block)

    def _flush(self) -> None:
        shape, self._shape = self._shape, None
        if self._pieces:
            self._place(self._blocks_of([p for aside, p in self._pieces if not aside], shape))
            for aside, run in groupby(self._pieces, key=lambda piece: piece[0]):
                if aside and (content := tidy(Mapped.join(piece for _, piece in run))):
                    self._asides.append(Block("paragraph", content, aside=aside))
            self._pieces = []
        if not self._tables:
            self._blocks[0] += self._asides
            self._asides = []

    def _blocks_of(self, pieces: list[Mapped], shape: Block | None) -> list[Block]:
        content, heading = Mapped.join(pieces), self._open[-1].heading
        if heading is not None:
            return [Block("heading", tidy(content), heading)]
        if shape:
            return [replace(shape, content=tidy(content))]
        return blocks_of_lines(content.sub(_NEW_LINES, " ").sub(_LINE_BREAKS, "\n"))

    def _place(self, blocks: list[Block]) -> None:
        inside = self._open[-1]
        for block in (block for block in blocks if block.content):
            if self._mark and block.kind in ("paragraph", "item", "heading"):
                block.level = 0 if inside.lists else 1
                block.kind, block.mark, self._mark = "item", block.mark or self._mark, ""
            block.level += inside.lists * (block.kind != "heading")
            block.quoted += inside.quoted
            block.aside, block.markup = inside.aside, self.markup
            self._blocks[-1].append(block)
