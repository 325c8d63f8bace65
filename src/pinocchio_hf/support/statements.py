"""The source as sentences that know who speaks them and whether they still stand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..aliases import Span
from .layout import Block, blocks, cells, plain_text
from .leads import TO_DO_LABEL, Leads
from .lexicon import content_lemmas
from .sentences import split_sentences, trim
from .transcripts import BLANK, utterances
from .turns import read_turns

_CORRECTS = re.compile(
    r"^\W*(?:(?:sorry|no|wait|actually|oh|oops)\W+)*(?:correction|i meant|(?:scratch|make) that)\b"
    r"|^\W*(?:(?:sorry|no|wait|actually|oops|i mean)\W+)+(?:it(?:'s| is| was) )?(?:at |on )?"
    r"(?:\W?\d|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
    r"|\bturned out (?:to be (?:false|wrong|untrue|a hoax)|not to)"
    r"|\b(?:later|since|subsequently)\b(?: \w+){0,2} (?:corrected|revised|retracted|clarified)\b"
    r"|\b(?:corrected|retracted|revised) (?:th(?:e|at|is)|its|their) (?:\w+ )?"
    r"(?:figure|number|toll|count|statement|report|claim|date|total)\b"
    r"|\bth(?:e|at|is) (?:\w+ )?(?:report|figure|number|toll) (?:was|is|proved) "
    r"(?:wrong|false|incorrect|mistaken|an error|a mistake)",
    re.IGNORECASE,
)
_LOOK_BACK = 30
_LONGEST_SENTENCE = 700
_LONGEST_WITHOUT_MARKS = 45
_MARK = re.compile(r"[.,;:!?…。，]")


@dataclass(eq=False)
class Statement:
    index: int
    span: Span
    text: str
    speaker: str | None = None
    #: In a dialogue of two, the other one.
    listener: str | None = None
    #: It starts inside a quotation that an earlier sentence opened, or leaves one open.
    quoted: bool = False
    #: A later sentence corrects it.
    corrected: bool = False
    #: It is part of a run of words too long to be a sentence, so it may start or end anywhere.
    fragment: bool = False
    lemmas: frozenset[str] = field(default_factory=frozenset)
    #: The lines that lead into its list or quoted reply, outermost first.
    leads: tuple["Statement", ...] = ()
    #: It is a heading or a lead, and says nothing by itself.
    introduces: bool = False
    #: It has a box that is not ticked.
    to_do: bool = False
    #: For a table's row: each column's name and cell.
    cells: tuple[tuple[str, str], ...] = ()

    @property
    def with_leads(self) -> list["Statement"]:
        return [self, *self.leads]


def read_statements(written: str, start: int, end: int) -> list[Statement]:
    text = written[:start] + plain_text(written[start:end])
    turns = read_turns(text, start, end)
    speakers = {speaker for speaker, _ in turns if speaker}
    statements: list[Statement] = []
    for speaker, span in turns:
        listener = min(speakers - {speaker}) if speaker and len(speakers) == 2 else None
        is_open = False
        for statement in _in_blocks(text, blocks(written, *span)):
            was_open, is_open = is_open, _leaves_quotation_open(statement.text, is_open)
            statement.speaker, statement.listener = speaker, listener
            statement.index, statement.quoted = len(statements), was_open or is_open
            statement.lemmas = frozenset(content_lemmas(statement.text))
            statements.append(statement)
    _mark_corrected(statements)
    return statements


def _in_blocks(text: str, laid_out: list[Block]) -> Iterator[Statement]:
    leads, last, columns = Leads(), None, list[str]()
    for block in laid_out:
        start, end = block.span
        row = cells(text[start:end]) if block.kind in ("header", "row") else []
        if block.kind != "row":
            columns = row
        elif len(row) == len(columns) and end - start <= _LONGEST_SENTENCE:
            yield (last := _row(trim(text, start, end), tuple(zip(columns, row, strict=True))))
            continue
        pieces = list(_pieces(text[start:end]))
        over = leads.over(block, last) if pieces else ()
        for lead in over:
            lead.introduces = True
        for a, b, fragment in pieces:
            words = " ".join(text[start + a : start + b].replace(BLANK, "").split())
            last = Statement(0, (start + a, start + b), words, fragment=fragment, leads=over)
            last.introduces = block.kind in ("heading", "header")
            if block.kind == "task":
                last.text, last.to_do = TO_DO_LABEL + words, True
            yield last


def _row(span: Span, named: tuple[tuple[str, str], ...]) -> Statement:
    """A figure means nothing without its column."""
    words = "; ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
    return Statement(0, span, words, cells=named)


def _pieces(text: str) -> Iterator[tuple[int, int, bool]]:
    for start, end in split_sentences(text):
        run = text[start:end]
        unpunctuated = not _MARK.search(run) and len(run.split()) > _LONGEST_WITHOUT_MARKS
        if len(run) > _LONGEST_SENTENCE or unpunctuated:
            yield from ((*span, True) for span in utterances(text, start, end))
        else:
            yield start, end, False


def _leaves_quotation_open(sentence: str, is_open: bool) -> bool:
    # Going by each mark's side also handles a quotation that is reopened at every paragraph.
    for mark in re.finditer(r'["“”]', sentence):
        before, after = sentence[mark.start() - 1 : mark.start()], sentence[mark.end() :][:1]
        is_open = mark[0] != "”" and (not before or before in " ([:-") and after.strip() != ""
    return is_open


def _mark_corrected(statements: list[Statement]) -> None:
    """A correction is of the earlier sentence that it has most in common with, or the last."""
    for statement in statements[1:]:
        if _CORRECTS.search(statement.text):
            earlier = statements[max(0, statement.index - _LOOK_BACK) : statement.index]
            last = earlier[-1]
            # One shared word is chance, unless the sentence before has none.
            target = max(earlier, key=lambda s: (len(s.lemmas & statement.lemmas), s.index))
            shared = len(target.lemmas & statement.lemmas)
            (target if shared > 1 or not last.lemmas & statement.lemmas else last).corrected = True
