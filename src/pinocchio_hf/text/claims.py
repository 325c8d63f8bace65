"""A summary as the sentences to check, each with the passages that it cites."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

from .blocks import Block, tidy
from .mapped import Mapped
from .outline import Statement, outline, together
from .readers import read_blocks, visible

_NAMED = r"(?:sources?|passages?|documents?|docs?|refs?\.?|references?|cite|citation)[ :#_]{0,2}"
_NUMBERS = rf"[1-9]\d{{0,2}}(?:(?:[,;–-]|,? and|,? &) ?(?:{_NAMED})?\^?\d{{1,3}}){{0,20}}"
_CITATION = re.compile(
    rf"^\[\^?\d{{1,3}}\]:|(?:^|, |(?<=[.!?] ))according to (?:{_NAMED}{_NUMBERS}|\[{_NUMBERS}\])"
    r"(?:,|(?=[.;]))"
    rf"| ?(?:\[{{1,2}}\^?(?:{_NAMED})?{_NUMBERS}\^?\]{{1,2}}(?:,(?= ?\[))?|【\d[^】]{{0,30}}】"
    rf"|\((?:see |from )?(?:{_NAMED}){{1,2}}\[?{_NUMBERS}\]?\))",
    re.IGNORECASE,
)
_MAY_BE_LINK = re.compile(
    r" ?\((?:[Ss]ource: |see )?([A-Z][^()]{0,60}|[^()\s]{1,60})\)| ?(\d{1,3})(?!\d| ?[a-z])"
)
_RANGE = re.compile(r"(\d+)(?:[–-] ?(\d+))?")
_WIDEST_RANGE = 50
#: Where a citation stands in the summary, and the passages that it names.
_Citation = tuple[int, set[int]]


@dataclass
class Claimed:
    statement: Statement
    cited: set[int] = field(default_factory=set)
    #: It is a table's header, whose words are checked with each row.
    names_columns: bool = False
    #: It is struck out or hidden.
    is_aside: bool = False


def read_claims(summary: str) -> list[Claimed]:
    """What is struck out or hidden is read too, so that nothing goes unchecked."""
    cited: list[_Citation] = []
    written = read_blocks(visible(Mapped.of(summary)))
    blocks = [_without_citations(replace(block, aside=None), summary, cited) for block in written]
    asides = {id(block) for block, own in zip(blocks, written, strict=True) if own.aside}
    runs = together(outline([block for block in blocks if block.content], None, 0))
    claims = [Claimed(_as_one(run), is_aside=id(run[0].block) in asides) for run in runs]
    _mark_headers(claims)
    in_order = sorted(claims, key=lambda claim: claim.statement.span)
    starts = [claim.statement.span[0] for claim in in_order]
    for place, numbers in cited if claims else ():
        in_order[max(0, bisect_right(starts, place) - 1)].cited |= numbers
    return claims


def _mark_headers(claims: list[Claimed]) -> None:
    """The name of an empty column is in no row, so such a header is checked itself."""
    for number, claim in enumerate(claims):
        if claim.statement.block.kind == "header":
            below = (each.statement for each in islice(claims, number + 1, None))
            rows = " ".join(s.text for s in takewhile(lambda s: s.block.kind == "row", below))
            names = (_CITATION.sub("", name.text) for name in claim.statement.block.values)
            claim.names_columns = all(name in rows for name in names)


def _without_citations(block: Block, summary: str, cited: list[_Citation]) -> Block:
    content = block.content

    def take(citation: re.Match[str]) -> str:
        ranges = [(int(a), int(b or a)) for a, b in _RANGE.findall(citation[0].partition("†")[0])]
        numbers = {n for a, b in ranges for n in (*range(a, min(b, a + _WIDEST_RANGE)), a, b)}
        # One that opens a line or a sentence belongs to the words after it.
        leads_in = not citation.start() or citation[0][0].isalpha()
        place = min(citation.end() + 1, len(content) - 1) if leads_in else citation.start()
        cited.append((content.starts[place], numbers))
        return ""

    def take_link(found: re.Match[str]) -> str:
        """A link is a citation if it is a number between clauses, or a name in brackets."""
        start, end = content.span(*found.span(found.lastindex or 0))
        whole = block.markup.get(start)
        if not (whole and whole == block.markup.get(end) and summary[whole[0]] == "["):
            return found[0]
        return take(found) if found[2] else ""

    content = content.sub(_CITATION, take)
    content = content.sub(_MAY_BE_LINK, take_link)
    return replace(block, content=tidy(content))


def _as_one(run: list[Statement]) -> Statement:
    """The sentences of one quotation stand or fall together."""
    run[0].content = Mapped.join((statement.content for statement in run), " ")
    return run[0]


def is_unclosed(text: str) -> bool:
    return len(re.findall('["“”]', text)) % 2 == 1 or text.count("(") > text.count(")")
