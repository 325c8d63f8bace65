"""The layout of Markdown and email: lists, headings, tables and quoted replies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ..aliases import Span
from .transcripts import BLANK, NAME, without_markup

Kind = Literal["prose", "heading", "item", "task", "quote", "header", "row", "rule", "code"]
_FENCE = r"[ \t]*+```[^\n`]*+\n(?:(?![ \t]*+```)[^\n]*+\n)*+[ \t]*+```[^\n]*+"
_UNDERLINED = r"(?P<title>[^\W_][^\n|]{0,100}+)\n(?P<underline>={3,}+|-{3,}+)[ \t\r]*+(?=\n|\Z)"
_LINE = re.compile(rf"(?:(?P<code>{_FENCE})|{_UNDERLINED}|[^\n]*)\n?")
_MARK = re.compile(
    r"(?P<indent>[ \t]*+)(?:(?P<heading>#{1,6})[ ]|(?P<quote>(?:>[ ]?)++)"
    r"|\*\*(?P<bold>[^*\n]{1,100}[^*.!?\n])\*\*:?\s*+$"
    r"|(?P<item>(?:[-*+•]|(?P<number>\d{1,2}[.)]|[a-z]\)))[ \t]++(?:\[(?P<box>[ xX])\][ ])?))?"
)
_TABLE_RULE = re.compile(r"^(?=[^\n|]*+\|)[:| \t]*+-[-:| \t]*+\r?$", re.MULTILINE)
_BOLD_LEVEL = 7
# Without these, "> 5 mg" is a comparison and "4. March" a date.
_QUOTES = re.compile(r"^>[> ]*[^\W\d]", re.MULTILINE)
_NUMBERS = re.compile(r"^[ \t]*+(?:1[.)]|a\))[ \t]", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^(?:>[ ]?)+", re.MULTILINE)
_STRUCK_OUT = re.compile(r"(?<!~)~~(?=[^\s~])(?:[^~\n]|\n(?!\s*\n)){1,2000}+~~")
_BOLD_LABEL = re.compile(rf"^\*\*(?P<name>{NAME})(?::\*\*|\*\*:)", re.MULTILINE)
# One speaker's next line, when it opens with a word that can only go on with a sentence.
_RUN_ON_LINE = re.compile(
    rf"^(?P<said>(?P<name>{NAME}):.*[\w,])(?P<label>[ \t\r]*\n(?P=name):)(?=\s++(?:for|to|of|in|"
    r"on|at|with|from|by|about|that|because|than|until|unless|if|and|or)\b)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Block:
    """Lines that no sentence runs out of. `span` leaves out a bullet or a heading's marks."""

    kind: Kind
    span: Span
    #: An item's indent, a heading's level, or how many times over a line is quoted.
    depth: int = 0


def plain_text(text: str) -> str:
    """Of the same length, without timestamps, what is struck out, or the marks of quoted lines."""
    text = without_struck_out(without_markup(text))
    text = _QUOTE_MARKS.sub(_blank, text) if _QUOTES.search(text) else text
    text = _BOLD_LABEL.sub(lambda label: f"{label['name']}:".ljust(len(label[0]), BLANK), text)
    return _RUN_ON_LINE.sub(lambda line: line["said"] + BLANK * len(line["label"]), text)


def without_struck_out(text: str) -> str:
    return _STRUCK_OUT.sub(_blank, text)


def blocks(text: str, start: int, end: int) -> list[Block]:
    """Text with no such layout is one block of prose. `text` is as it was written."""
    found: list[Block] = []
    for line in _lines(text, start, end):
        if found and _goes_on(found[-1], line, text):
            found[-1] = replace(found[-1], span=(found[-1].span[0], line.span[1]))
        elif line.kind != "rule":
            found.append(line)
        elif found and found[-1].kind == "row":
            found[-1] = replace(found[-1], kind="header")
    return found


def cells(row: str) -> list[str]:
    inside = row.strip().removeprefix("|").removesuffix("|")
    return [" ".join(cell.split()) for cell in re.split(r"(?<!\\)\|", inside)]


def _lines(text: str, start: int, end: int) -> Iterator[Block]:
    quotes, numbers, tables = (s.search(text, start, end) for s in (_QUOTES, _NUMBERS, _TABLE_RULE))
    for line in _LINE.finditer(text, start, end):
        mark = _MARK.match(text, *line.span())
        assert mark is not None
        indent, content = len(mark["indent"].expandtabs(4)), (mark.end(), line.end())
        if line.start() and text[line.start() - 1] not in "\n\ufeff":  # After a speaker's label
            yield Block("prose", line.span())
        elif line["code"]:
            yield Block("code", line.span())
        elif line["title"]:
            yield Block("heading", line.span("title"), 1 if "=" in line["underline"] else 2)
        elif mark["heading"]:
            yield Block("heading", content, len(mark["heading"]))
        elif mark["bold"]:
            yield Block("heading", mark.span("bold"), _BOLD_LEVEL)
        elif mark["quote"] and quotes and not indent:
            yield Block("quote", content, mark["quote"].count(">"))
        elif tables and _TABLE_RULE.match(text, *line.span()):
            yield Block("rule", line.span())
        elif mark["item"] and (numbers or not mark["number"]):
            yield Block("task" if mark["box"] == " " else "item", content, indent)
        elif tables and "|" in line[0]:
            yield Block("row", line.span())
        else:
            yield Block("prose", line.span(), indent)


def _goes_on(block: Block, line: Block, text: str) -> bool:
    if block.kind in ("item", "task"):
        first = text[slice(*line.span)].lstrip()[:1]
        return line.kind == "prose" and (not first or first.islower() or line.depth > block.depth)
    if block.kind == "quote":
        names_writer = text[max(0, block.span[1] - 12) : block.span[1]].rstrip().endswith("wrote:")
        return line.kind == "quote" and line.depth == block.depth and not names_writer
    return block.kind == line.kind == "prose"


def _blank(match: re.Match[str]) -> str:
    return BLANK * len(match[0])
