"""A summary as the sentences to check, each with the passages that it cites."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from itertools import pairwise

from .blocks import Block, tidy
from .mapped import Mapped
from .outline import Statement, outline
from .readers import read_blocks, visible

_NAMED = r"(?:sources?|passages?|documents?|docs?|refs?\.?)[ :#]{0,2}"
_NUMBERS = rf"\d{{1,3}}(?:(?:[,;–-]|,? and|,? &) ?(?:{_NAMED})?\d{{1,3}}){{0,20}}"
_CITATION = re.compile(
    rf" ?(?:\[\^?(?:{_NAMED})?{_NUMBERS}\](?:,(?= ?\[))?|\({_NAMED}{_NUMBERS}\)|【\d[^】]{{0,30}}】)"
    r"|^\[\^?\d{1,3}\]:",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r" ?\((?:[Ss]ource: |see )?(?P<inside>[^()]{1,60})\)| ?(?P<number>\d{1,3})")
_RANGE = re.compile(r"(\d+)(?:[–-] ?(\d+))?")


@dataclass
class Claimed:
    statement: Statement
    cited: set[int] = field(default_factory=set)
    #: It is a table's header, whose words are checked with each row.
    names_columns: bool = False


def read_claims(summary: str) -> list[Claimed]:
    """What is struck out or hidden is read too, so that nothing goes unchecked."""
    cited: list[tuple[int, set[int]]] = []
    blocks = [
        _without_citations(replace(block, aside=None), cited)
        for block in read_blocks(visible(Mapped.of(summary)))
    ]
    claims = [Claimed(s) for s in _joined(outline([b for b in blocks if b.content], None, 0))]
    for claim, following in pairwise(claims):
        kinds = claim.statement.block.kind, following.statement.block.kind
        claim.names_columns = kinds == ("header", "row")
    in_order = sorted(claims, key=lambda claim: claim.statement.span)
    starts = [claim.statement.span[0] for claim in in_order]
    for place, numbers in cited if claims else ():
        in_order[max(0, bisect_right(starts, place) - 1)].cited |= numbers
    return claims


def _without_citations(block: Block, cited: list[tuple[int, set[int]]]) -> Block:
    content = block.content

    def take(citation: re.Match[str]) -> str:
        ranges = _RANGE.findall(citation[0].partition("†")[0])
        numbers = {n for a, b in ranges for n in range(int(a), min(int(b or a), int(a) + 50) + 1)}
        # One that opens a line belongs to the sentence after it.
        place = citation.start() or min(citation.end() + 1, len(content) - 1)
        cited.append((content.starts[place], numbers))
        return ""

    def take_link(found: re.Match[str]) -> str:
        """A link is a citation if it is a number, or is all that a bracket holds."""
        start, end = content.span(*found.span(found.lastgroup or 0))
        is_whole = end == content.ends[-1] or content.starts[found.end(found.lastgroup or 0)] > end
        if not (is_whole and any(a + 1 == start and end < b for a, b in block.links)):
            return found[0]
        return take(found) if found["number"] else ""

    content = content.sub(_CITATION, take)
    if block.links:
        content = content.sub(_BRACKETED, take_link)
    return replace(block, content=tidy(content))


def _joined(statements: list[Statement]) -> list[Statement]:
    """The sentences of one quotation stay together, to stand or fall as one."""
    joined: list[Statement] = []
    for statement in statements:
        last = joined[-1] if joined else None
        is_open = last and last.block is statement.block and is_unclosed(last.text)
        rest = statement.block.content.text.partition(statement.text)[2]
        if last and is_open and re.search('["”]', statement.text + rest):
            last.content = Mapped.join([last.content, " ", statement.content])
        else:
            joined.append(statement)
    return joined


def is_unclosed(text: str) -> bool:
    return len(re.findall('["“”]', text)) % 2 == 1 or text.count("(") > text.count(")")
