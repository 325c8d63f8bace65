"""What the line breaks of plain text mean: a margin, or the start of an item, a turn or a field."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from ..blocks import LOWEST_LEVEL, Block, ends_sentence, tidy
from ..hyphens import seam
from ..lexicon import stopwords
from ..mapped import Mapped
from .tables import has_columns, read_columns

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
_NARROWEST, _WIDEST = 30, 200
# Fonts of uneven width, and people, break lines early.
_FULL = 0.7
_MARKED_LINE = re.compile(r"[ \t]*(?:[-+*>]|#{1,6}|\d{1,9}[.)])(?:[ \t]|$)")
_COMPARISON = re.compile(r"^>(?=[ =]?[£$€]?\d)", re.MULTILINE)
_QUOTED_WORDS = re.compile(r"^ {0,3}>[> ]*[^\W\d]", re.MULTILINE)
_REPLY_BELOW_QUOTE = re.compile(r"^ {0,3}>.*[.!?]\n(?=[^\s>])", re.MULTILINE)
_PARAGRAPH = re.compile(r"^(?:[^\S\n]*+\S.*+(?:\n|\Z))++", re.MULTILINE)
_RULE_UNDER_PROSE = re.compile(r"(?<=[.!?,:]\n)(?=(?:-+|=+)[ \t]*$)|(?<=\n)(?=-- ?$)", re.MULTILINE)


def without_false_marks(text: Mapped) -> Mapped:
    """Mend what Markdown would misread in a text that was not written in it."""
    # In mail, a line straight under a quoted one is the answer to it.
    ends = {reply.end() - 1: "\n\n" for reply in _REPLY_BELOW_QUOTE.finditer(text.text)}
    for paragraph in _PARAGRAPH.finditer(text.text):
        lines = paragraph[0].rstrip("\n").split("\n")
        ends |= {paragraph.start() + end: " " for end in _ends_before_false_marks(lines)}
    text = text.sub(re.compile("\n"), lambda end: ends.get(end.start(), "\n")) if ends else text
    if not _QUOTED_WORDS.search(text.text):
        text = text.sub(_COMPARISON, "\\>")  # "> 5 mg"
    return text.sub(_RULE_UNDER_PROSE, "\n")


def _ends_before_false_marks(lines: list[str]) -> Iterator[int]:
    """The margin can bring a dash, or a sentence's last figure, to the start of a line."""
    width, end = max(_NARROWEST, *map(len, lines)), -1
    if _MARKED_LINE.match(lines[0]) or width > _WIDEST:
        return
    for line, following in pairwise(lines):
        end += len(line) + 1
        if mark := _MARKED_LINE.match(following):
            fits = len(line) + 1 + len(mark[0].strip()) <= width or following[0].isspace()
            opens_list = mark[0].strip() in "-*#>1.1)" and following[mark.end() :][:1].isupper()
            if fits or opens_list or ends_sentence(line) or line.rstrip().endswith(":"):
                return
            yield end


def blocks_of_lines(paragraph: Mapped) -> list[Block]:
    """`paragraph` has no empty line. Its wrapped lines are joined."""
    blocks: list[Block] = []
    lines = [line for line in paragraph.lines() if line.text.strip()]
    for in_columns, run in groupby(lines, key=lambda line: has_columns(line.text)):
        own = list(run)
        blocks += (read_columns(own) if in_columns else None) or _joined(own)
    # The lines under one that ends in a colon are its list, though they have no bullets.
    is_led = False
    for block in blocks:
        ends_in_colon = block.content.text.endswith(":")
        block.level += is_led and block.kind == "paragraph" and not ends_in_colon
        is_led = is_led or (ends_in_colon and block.kind == "paragraph")
    return blocks


def _joined(lines: list[Mapped]) -> list[Block]:
    texts = [line.text.strip() for line in lines]
    width = max(map(len, texts), default=0)
    marks = sum(bool(_OPENS_ENTRY.match(text) or _ITEM.match(text)) for text in texts)
    groups = [[line] for line in lines[:1]]
    for line, (above, text) in zip(lines[1:], pairwise(texts), strict=True):
        is_listed = marks > 1 and _is_marked(groups[-1][0].text.strip())
        if _goes_on(above, text, width, is_listed):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_block(group) for group in groups]


def _is_marked(line: str) -> bool:
    return bool(_OPENS_ENTRY.match(line) or _ITEM.match(line))


def _goes_on(line: str, following: str, width: int, is_listed: bool) -> bool:
    """In doubt it does: half a sentence can say the opposite of the whole."""
    reach = len(line) + 1 + len(following.split(None, 1)[0])
    last = line.rpartition(" ")[2]
    is_open = last.islower() and last in stopwords()
    if _is_marked(following):
        item = _ITEM.match(following)
        is_wrapped = reach > max(width, _NARROWEST) and not (item and not item["number"])
        is_closed = line.endswith(":") or (ends_sentence(line) and len(last) > 4)
        return is_wrapped and not is_closed and (is_open or not is_listed) and width <= _WIDEST
    if _BOLD_LINE.fullmatch(line) or _BOLD_LINE.fullmatch(following):
        return False
    if max(_NARROWEST, _FULL * width) < reach and width <= _WIDEST:
        return True
    if ends_sentence(line) or line.endswith(":"):
        return following[0].islower() and not ends_sentence(line)
    is_broken = bool(_HYPHEN_AT_MARGIN.search(f"{last}\n{following[0]}"))
    return (
        following[0].islower() or is_open or is_broken or (line[-1] == "," and reach > _NARROWEST)
    )


def _block(lines: list[Mapped]) -> Block:
    pieces = [piece for line in lines for piece in ("\n", line.strip())][1:]
    content = Mapped.join(pieces) if len(lines) > 1 else lines[0]
    content = tidy(content.sub(_HYPHEN_AT_MARGIN, _seam))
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
