"""What the line breaks of plain text mean: a margin, or the start of an item, a turn or a field."""

import re
from itertools import groupby, pairwise

from ..blocks import LOWEST_LEVEL, Block, ends_sentence, tidy
from ..hyphens import seam
from ..lexicon import stopwords
from ..mapped import Mapped
from ..sentences import ends_before, opens_sentence
from .delimited import has_columns, read_columns

_ITEM = re.compile(
    r"(?:[•◦▪‣●·*+-]\s++)?(?P<box>\[[ xX]\](?=\s)|[✅☑✔✓❌☐✗✘✖⬜☒❎])\s*+"
    r"|(?P<number>\d{1,3}[.)]|\(?(?:[a-z]|[ivx]{2,4})\)|[a-h]\.|\(\d{1,2}\))\s++"
    r"|[•◦▪‣●]\s*+|[·*+-]\s++"
)
_LABEL = r"[*_#]{0,2}[^\W\d_a-z][^\s:]{0,25}(?: [^\s:]{1,25}){0,4}:[*_]{0,2}(?:\s|$)"
_OPENS_ENTRY = re.compile(
    rf"{_LABEL}|[a-z][\w.-]{{1,30}}: |\[?\d{{1,2}}:\d\d|\[?\d{{4}}[-/]\d\d[-/]\d\d|\[\^?\d{{1,3}}\]"
    r"|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d|\d{1,2}(?:\.\d{1,2})+\.? [A-Z]|[-_=]{2,}"
)
_HYPHEN_AT_MARGIN = re.compile(r"(?<=[^\W_])[-‐]\n(?=[^\W_])")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]{1,120}\1:?")
# No text is wrapped closer than the first, and a line longer than the second was not wrapped.
NARROWEST, WIDEST = 30, 200
#: The space that stands where two lines were joined early, so that the margin is still known.
JOINT = "\u2002"
# Fonts of uneven width, and people, break lines early.
_FULL = 0.7
_EMPTY_LINES = re.compile(r"\n\s*\n")
_RULED = re.compile(r"[-_=]{3}(?:.*[-_=]{3})?")
_LOGGED = re.compile(r".{0,12}\d\d:\d\d:\d\d")


def blocks_of_lines(text: Mapped) -> list[Block]:
    """Wrapped lines are joined."""
    if "\n" not in text.text:
        return [_block([text])] if text.text.strip() else []
    paragraphs = text.split(_EMPTY_LINES)
    return [block for paragraph in paragraphs for block in _blocks_of_paragraph(paragraph)]


def _blocks_of_paragraph(paragraph: Mapped) -> list[Block]:
    blocks, prose = list[Block](), list[Mapped]()
    lines = [line for line in paragraph.lines() if line.text.strip()]
    for in_columns, run in groupby(lines, key=lambda line: has_columns(line.text)):
        own = list(run)
        if in_columns and (table := read_columns(own)):
            blocks += _joined(prose) + table
            prose = []
        else:
            prose += own
    blocks += _joined(prose)
    # The lines under one that ends in a colon are its list, though they have no bullets.
    is_led = False
    for block in blocks:
        ends_in_colon = block.content.text.endswith(":")
        block.level += is_led and block.kind == "paragraph" and not ends_in_colon
        is_led = is_led or (ends_in_colon and block.kind == "paragraph")
    return blocks


def _joined(lines: list[Mapped]) -> list[Block]:
    texts = [line.text.strip() for line in lines]
    width = max((len(part) for text in texts for part in text.split(JOINT)), default=0)
    has_entries = sum(map(_is_marked, texts)) > 1
    groups = [[line] for line in lines[:1]]
    for line, (above, text) in zip(lines[1:], pairwise(texts), strict=True):
        is_listed = has_entries and _is_marked(groups[-1][0].text.strip())
        is_title = len(groups[-1]) == 1 and _is_title(above, text)
        if not is_title and _goes_on(above, text, width, is_listed):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_block(group) for group in groups]


def _is_title(line: str, following: str) -> bool:
    """Inside a sentence, "The" or "It" would have no capital."""
    return line[-1].isalnum() and not _is_open(line) and opens_sentence(following)


def _is_open(line: str) -> bool:
    last = line.rpartition(" ")[2]
    return last.islower() and last in stopwords()


def _is_marked(line: str) -> bool:
    return bool(_OPENS_ENTRY.match(line) or _ITEM.match(line))


def _goes_on(line: str, following: str, width: int, is_listed: bool) -> bool:
    """In doubt it does: half a sentence can say the opposite of the whole."""
    reach = len(line) + 1 + len(following.split(None, 1)[0])
    last = line.rpartition(" ")[2]
    is_open, is_closed = _is_open(line), line.endswith(":") or ends_before(line, following)
    if _RULED.fullmatch(line) or (_LOGGED.match(line) and _LOGGED.match(following)):
        return False
    is_form = any(has_columns(each) and re.match(_LABEL, each) for each in (line, following))
    is_full = max(NARROWEST, _FULL * width) < reach and width <= WIDEST and not is_form
    if _is_marked(following):
        item, is_overfull = _ITEM.match(following), is_full and reach > width
        if is_closed or (item and not item["number"]):
            return False
        if is_listed:  # Among turns or items, only a figure can have been brought here by a margin.
            return is_overfull and is_open and not re.match(_LABEL, following)
        return is_overfull or (is_full and not item and (is_open or following[0].islower()))
    if _BOLD_LINE.fullmatch(line) or _BOLD_LINE.fullmatch(following):
        return False
    if is_full:
        return True
    if is_closed:
        return following[0].islower() and line.endswith(":")
    is_broken = bool(_HYPHEN_AT_MARGIN.search(f"{last}\n{following[0]}"))
    return following[0].islower() or is_open or is_broken or (line[-1] == "," and reach > NARROWEST)


def _block(lines: list[Mapped]) -> Block:
    content = tidy(Mapped.join(map(Mapped.strip, lines), "\n").sub(_HYPHEN_AT_MARGIN, _seam))
    if content.text[0] == content.text[-1] == "|":
        return Block("row", content)
    if (item := _ITEM.match(content.text)) and item.end() < len(content):
        indent = len(lines[0].text) - len(lines[0].text.lstrip())
        mark = (item["box"] or item["number"] or "-").lower()
        return Block("item", content[item.end() :], 1 + (indent > 1), mark=mark)
    if _BOLD_LINE.fullmatch(content.text) and not ends_sentence(content.text):
        return Block("heading", content, LOWEST_LEVEL - 1)
    return Block("paragraph", content)


def _seam(hyphen: re.Match[str]) -> str:
    text, (start, end) = hyphen.string, hyphen.span()
    head = re.findall(r"[^\W_]+", text[max(0, start - 40) : start])[-1]
    return seam(head, re.findall(r"[^\W_]+", text[end : end + 40])[0])
