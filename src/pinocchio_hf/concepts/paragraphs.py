"""A paper's prose: its document, less page numbers, running headers and the reference list."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby

from ..text.blocks import ends_sentence
from ..text.mapped import Mapped
from ..text.outline import Statement, outline
from ..text.readers import read_blocks, visible

_SECTION_NUMBER = r"(?:\d{1,2}|[A-Z]|[IVX]{1,4})(?:\.\d{1,2}){0,3}\.?\s+"
_REFERENCES = re.compile(
    rf"^[#* ]*(?:{_SECTION_NUMBER})?(?=[A-Z])"
    r"(?i:references|bibliography|(?:works|literature) cited)"
    r"[*: ]*\r?$.*?(?=^(?:#|(?i:appendi|supplement)|(?:\d|[A-H])(?:\.\d)?\.? [A-Z][^.,\n]*$)|\Z)",
    re.MULTILINE | re.DOTALL,
)
_LINE = re.compile(r"[^\n\r\f]+(?:\r\n|[\n\r\f])?")
_PAGE_NUMBER = re.compile(r"(?:[Pp]age )?\d{1,4}(?: of \d{1,4})?")
_NUMBERED_HEADING = re.compile(
    rf"(?:\A|(?<=[\n\f])){_SECTION_NUMBER}[A-Z][^\s.,]*(?: [^\s.,]+){{0,6}}(?=[ \r]*\n\s*[A-Z])"
)
# A sentence that a page or a column broke goes on in lower case.
_BROKEN_SENTENCE = re.compile(r"(?<=[\w,])[ \t]*+\n\s*+(?=[a-z])")
_PROSE = ("paragraph", "item")
_DIGITS = re.compile(r"\d+")


def paragraphs(text: str) -> Iterator[list[Statement]]:
    running = _running_lines(text)

    def kept(line: re.Match[str]) -> str:
        words = line[0].strip()
        return "" if _PAGE_NUMBER.fullmatch(words) or _DIGITS.sub("", words) in running else line[0]

    body = Mapped.of(text).sub(_REFERENCES, "").sub(_LINE, kept)
    body = visible(body).sub(_BROKEN_SENTENCE, " ")
    body = body.sub(_NUMBERED_HEADING, lambda title: _as_heading(title, body.text))
    statements = outline(read_blocks(body), None, 0)
    above: tuple[Statement, ...] = ()
    for _, own in groupby(statements, key=lambda statement: id(statement.block)):
        sentences = list(own)
        block = sentences[0].block
        if not block.level or block.kind == "heading":
            above = (sentences[-1],) if block.kind == "heading" else ()
        if block.kind in _PROSE:
            yield [_led(each, above) for each in sentences if not each.text.startswith("$$")]


def _led(statement: Statement, heading: tuple[Statement, ...]) -> Statement:
    """An item keeps all that leads into its list, and other text only what ends in a colon."""
    is_listed = statement.block.level > 0
    leads = [lead for lead in statement.leads if lead.block.kind in _PROSE]
    leads = [lead for lead in leads if is_listed or lead.text.endswith(":")]
    return replace(statement, leads=(*heading, *leads))


def _as_heading(title: re.Match[str], text: str) -> str:
    before = text[max(0, title.start() - 20) : title.start()]
    is_inside_sentence = before.strip() and not (ends_sentence(before.rstrip()) or "\n\n" in before)
    return title[0] if is_inside_sentence or title[0][1:3] == ". " else f"\n## {title[0]}\n"


def _running_lines(text: str) -> set[str]:
    """Headers and footers, less their digits: lines at the edge of three pages or more."""
    pages = [page.strip().splitlines() for page in text.split("\f")]
    edges = ({_DIGITS.sub("", line.strip()) for line in page[:1] + page[-1:]} for page in pages)
    return {line for line, count in Counter(chain.from_iterable(edges)).items() if count >= 3}
