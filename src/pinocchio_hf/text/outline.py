"""From blocks to sentences, and which headings and leads stand over each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from ..aliases import Span
from .blocks import Block
from .lexicon import content_lemmas
from .mapped import Mapped
from .quotations import leaves_open, may_continue, runs
from .sentences import split_sentences
from .unmarked import FIELD, mark_headings, mark_records
from .utterances import utterances

_LONGEST_SENTENCE = 700
_LONGEST_WITHOUT_MARKS = 45
# No outline is deeper, and a text made to be would take time by the square of its length.
_MOST_LEADS = 8
_MARK = re.compile(r"[.,;:!?…。，]")
_UNTICKED = {"[ ]", *"❌☐✗✘✖⬜❎"}


@dataclass(eq=False)
class Statement:
    """One sentence, or one row."""

    index: int
    content: Mapped
    block: Block
    passage: int | None = None
    #: Its headings, and then what leads into its list, quotation or record. Outermost first.
    headings: tuple["Statement", ...] = field(default=(), repr=False)
    leads: tuple["Statement", ...] = field(default=(), repr=False)
    #: The sentences that it leads into directly.
    led: list["Statement"] = field(default_factory=list, repr=False)
    #: In a dialogue of two, the one who is spoken to.
    listener: str | None = None
    #: It starts inside a quotation that an earlier sentence opened, or leaves one open.
    in_quotation: bool = False
    #: It is part of a run of words too long to be a sentence, so it may start or end anywhere.
    fragment: bool = False

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def span(self) -> Span:
        return self.block.span_of(self.content)

    @property
    def speaker(self) -> str | None:
        return self.block.speaker

    @property
    def unticked(self) -> bool:
        return self.block.mark in _UNTICKED

    @property
    def governors(self) -> tuple["Statement", ...]:
        return self.headings + self.leads

    @cached_property
    def lemmas(self) -> frozenset[str]:
        return frozenset(content_lemmas(self.text))


def outline(blocks: list[Block], passage: int | None, first_index: int) -> list[Statement]:
    seen = [block for block in blocks if not block.aside]
    mark_headings(seen)
    mark_records(seen)
    speakers = {block.speaker for block in seen if block.speaker}
    statements: list[Statement] = []
    over, is_open = _Governors(), False
    for block, continues in zip(seen, may_continue(seen), strict=True):
        headings, leads = over.entering(block, statements[-1] if statements else None)
        is_open = is_open and continues
        for number, (content, fragment) in enumerate(_sentences(block)):
            if number == 1 and (block.kind == "row" or FIELD.match(statements[-1].text)):
                leads = (*leads, statements[-1])  # "Family history: ..." holds for its paragraph.
            index = first_index + len(statements)
            statement = Statement(index, content, block, passage, headings, leads)
            was_open, is_open = is_open, leaves_open(content.text, is_open)
            statement.in_quotation, statement.fragment = was_open or is_open, fragment
            if block.speaker and len(speakers) == 2:
                statement.listener = min(speakers - {block.speaker})
            for lead in leads[-1:]:
                lead.led.append(statement)
            statements.append(statement)
    return statements


class _Governors:
    """Keeps the headings and leads that still hold as the blocks go by."""

    def __init__(self) -> None:
        self._headings: list[Statement] = []
        #: Each lead with the depth past which it holds.
        self._leads: list[tuple[int, Statement]] = []
        #: By depth of quotation, the line that says who wrote it.
        self._writers: dict[int, Statement] = {}

    def entering(
        self, block: Block, before: Statement | None
    ) -> tuple[tuple[Statement, ...], tuple[Statement, ...]]:
        if before is None:
            return (), ()
        last, depth = before.block, _depth(block)
        if last.kind == "heading":
            self._headings.append(before)
        if block.kind == "heading":
            self._headings = [each for each in self._headings if each.block.level < block.level]
        introduces = before.text.endswith(":")
        if block.quoted > last.quoted and (introduces or last.kind == "field"):
            self._writers[block.quoted] = before
        while self._leads and self._leads[-1][0] >= depth:
            self._leads.pop()
        leads = [lead for _, lead in self._leads[-_MOST_LEADS:]]
        ends_table = last.kind == "row" and block.kind != "row"
        may_lead = last.kind not in ("heading", "header", "field") and not ends_table
        if may_lead and block.kind != "heading":
            if depth > _depth(last):
                self._leads.append((_depth(last), before))
                leads.append(before)
            elif introduces and depth == _depth(last) and block.quoted == last.quoted:
                leads.append(before)
        # An answer between the quoted lines does not change who wrote them.
        writer = self._writers.get(block.quoted) or self._writers.get(block.quoted - 1)
        return tuple(self._headings), (*([writer] if writer else []), *leads)


def _depth(block: Block) -> int:
    if block.kind == "heading":
        return 0
    # An item's further paragraphs lie between it and the items inside it.
    return 2 * block.level + (block.kind in ("row", "header"))


def _sentences(block: Block) -> Iterator[tuple[Mapped, bool]]:
    content = block.content
    if block.kind not in ("paragraph", "item") and len(content) <= _LONGEST_SENTENCE:
        yield content, False
        return
    for start, end in split_sentences(content.text):
        run = content.text[start:end]
        unpunctuated = not _MARK.search(run) and run.count(" ") >= _LONGEST_WITHOUT_MARKS
        if len(run) > _LONGEST_SENTENCE or unpunctuated:
            yield from ((content[a:b], True) for a, b in utterances(content.text, start, end))
        else:
            yield content[start:end], False


def together(statements: Iterable[Statement]) -> Iterator[list[Statement]]:
    """The sentences of one quotation or bracket as one list, and each of the others alone."""
    for _, group in groupby(statements, key=lambda statement: id(statement.block)):
        own, first = list(group), 0
        for length in runs(statement.text for statement in own):
            yield own[first : first + length]
            first += length
