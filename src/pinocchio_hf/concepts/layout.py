"""Where a paper's prose is: not in its headings, tables, code, page numbers or reference list."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from ..aliases import Span

_LINE = re.compile(r"[^\n\r\f]*(?:\r\n|[\n\r\f])?")
_SECTION_NUMBER = r"(?:\d{1,2}|[A-Z]|[IVX]{1,4})(?:\.\d{1,2}){0,3}\.?\s+"
_REFERENCES = re.compile(
    rf"[#*\s]*(?:{_SECTION_NUMBER})?(?:references|bibliography|(?:works|literature) cited)[*:\s]*",
    re.IGNORECASE,
)
_AFTER_REFERENCES = re.compile(r"#|(?i:appendi|supplement)|(?:\d|[A-H])(?:\.\d)?\.? [A-Z][^.,]*$")
_NUMBERED_HEADING = re.compile(rf"{_SECTION_NUMBER}[A-Z]")
_NOT_PROSE = re.compile(r"#{1,6}\s|\||!\[|[-=*_\s]{3,}$|\$\$")
_PAGE_NUMBER = re.compile(r"(?:[Pp]age )?\d{1,4}(?: of \d{1,4})?")
_DIGITS = re.compile(r"\d+")
_FENCE = re.compile(r"```|~~~")
_BULLET = re.compile(r"\s*(?:[-*•>]|\d{1,2}\))\s+")
_ENDS = re.compile(r"""[.!?:。]["'”’)\]*_]*\d{0,2}$""")
_HAS_VERB = re.compile(r"\b(?:is|are|was|were|has|have|can|we)\b")
_LONGEST_HEADING = 200


def paragraphs(text: str) -> Iterator[list[Span]]:
    """Each paragraph, as the ranges of its lines. One may run on over a page break."""
    lines = list(_prose_lines(text))
    paragraph: list[Span] = []
    before, gap = "", False
    for n, (start, end) in enumerate(lines):
        line = text[start:end]
        if not line:
            gap = True
            continue
        after = text[slice(*lines[n + 1])] if n + 1 < len(lines) else ""
        is_open = bool(paragraph) and not _ENDS.search(before[-12:])
        runs_on = is_open and line[0].islower()
        heading = not runs_on and _is_heading(line, after, is_open and not gap)
        bullet = _BULLET.match(line)
        if paragraph and (heading or (gap and not runs_on) or (bullet and line[0] != ">")):
            yield paragraph
            paragraph = []
        if not heading:
            paragraph.append((start + (bullet.end() if bullet else 0), end))
        before, gap = line, False
    if paragraph:
        yield paragraph


def _prose_lines(text: str) -> Iterator[Span]:
    """Without white space at their ends. What is not prose gives an empty range."""
    in_code = in_references = False
    running = _running_lines(text)
    for found in _LINE.finditer(text):
        line = found[0].strip()
        start = found.end() - len(found[0].lstrip())
        is_short = len(line) <= _LONGEST_HEADING
        if _FENCE.match(line):
            in_code, line = not in_code, ""
        elif is_short and _REFERENCES.fullmatch(line) and not line.islower():
            in_references = True
        elif is_short and _AFTER_REFERENCES.match(line):
            in_references = False
        is_prose = not (_NOT_PROSE.match(line) or _PAGE_NUMBER.fullmatch(line))
        is_prose = is_prose and not (is_short and _DIGITS.sub("", line) in running)
        yield start, start + len(line) * (is_prose and not in_code and not in_references)


def _running_lines(text: str) -> set[str]:
    """Headers and footers, less their digits: lines at the edge of three pages or more."""
    pages = [page.strip().splitlines() for page in text.split("\f")]
    edges = ({_DIGITS.sub("", line.strip()) for line in page[:1] + page[-1:]} for page in pages)
    return {line for line, count in Counter(chain.from_iterable(edges)).items() if count >= 3}


def _is_heading(line: str, after: str, inside_sentence: bool) -> bool:
    if len(line) > _LONGEST_HEADING or _ENDS.search(line) or line.endswith((",", ";", "-")):
        return False
    if after[:1].islower() or _HAS_VERB.search(line):
        return False
    if _NUMBERED_HEADING.match(line) and len(line.split()) <= 8 and ". " not in line[8:]:
        return True
    long_words = [word for word in line.split() if len(word) > 4 and word[0].isalpha()]
    in_title_case = all(word[0].isupper() for word in long_words)
    # A wrapped line reaches the margin, and a heading seldom does.
    stops_short = len(line.split()) <= 8 and (not after or len(line) < 0.6 * len(after))
    return not inside_sentence and ". " not in line and (in_title_case or stops_short)
