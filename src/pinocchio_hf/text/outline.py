"""From blocks to sentences, and which headings and leads stand over each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ..aliases import Span
from .blocks import LOWEST_LEVEL, Block, ends_sentence
from .lexicon import content_lemmas
from .mapped import Mapped
from .sentences import split_sentences
from .utterances import utterances

_LONGEST_SENTENCE = 700
_LONGEST_WITHOUT_MARKS = 45
_LONGEST_HEADING = 120
# No outline is deeper, and a text made to be would take time by the square of its length.
_MOST_LEADS = 8
_MARK = re.compile(r"[.,;:!?…。，]")
_FIELD = re.compile(r"[^:.!?]{1,40}: \S")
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
        return self.content.span()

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
    _find_unmarked_headings(seen)
    speakers = {block.speaker for block in seen if block.speaker}
    statements: list[Statement] = []
    over, is_open = _Governors(), False
    for block in seen:
        headings, leads = over.entering(block, statements[-1] if statements else None)
        is_open = is_open and block.speaker is None and block.kind == "paragraph"
        for number, (content, fragment) in enumerate(_sentences(block)):
            if number == 1 and (block.kind == "row" or _FIELD.match(statements[-1].text)):
                leads = (*leads, statements[-1])  # "Family history: ..." holds for its paragraph.
            index = first_index + len(statements)
            statement = Statement(index, content, block, passage, headings, leads)
            was_open, is_open = is_open, _leaves_quotation_open(content.text, is_open)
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
        self._leads = [(past, lead) for past, lead in self._leads if past < depth]
        leads = [lead for _, lead in self._leads[-_MOST_LEADS:]]
        if last.kind not in ("heading", "header", "field") and block.kind != "heading":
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


def _find_unmarked_headings(blocks: list[Block]) -> None:
    """A short line with no full stop, above text that has them or above a list or a table."""
    for block, following in zip(blocks, blocks[1:], strict=False):
        text = block.content.text
        is_line = block.kind == "paragraph" and not block.level and not block.speaker
        is_bare = len(text) <= _LONGEST_HEADING and not (ends_sentence(text) or text[-1] in ",:;")
        opens = following.kind in ("item", "row", "header") or following.speaker
        is_prose = following.kind == "paragraph" and re.search(r"[.!?:]", following.content.text)
        is_title = not _FIELD.match(text) and not text[0].islower() and re.search(r"[^\W\d]", text)
        if is_line and is_bare and is_title and (opens or is_prose):
            block.kind, block.level = "heading", LOWEST_LEVEL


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


def _leaves_quotation_open(sentence: str, is_open: bool) -> bool:
    # Going by each mark's side also handles a quotation that is reopened at every paragraph.
    for mark in re.finditer(r'["“”]', sentence):
        before, after = sentence[mark.start() - 1 : mark.start()], sentence[mark.end() :][:1]
        is_open = mark[0] != "”" and (not before or before in " ([:-") and after.strip() != ""
    return is_open
