"""The lines that lead into a list or a quoted reply, and say how to take what follows."""

import re
from typing import TYPE_CHECKING

from .layout import Block

if TYPE_CHECKING:
    from .statements import Statement

# What follows a lead with one of these is not asserted.
_SUSPENDS = (
    r"if|unless|should|not|no|never|\w+n['’]t|against|false|untrue|wrong\w*|incorrect\w*|myths?|"
    r"rumou?r\w*|reject\w*|refus\w+|declined|den(?:y|ies|ied)|cancel\w*|abandon\w*|ruled out|"
    r"avoid\w*|propos\w+|suggest\w*|recommend\w*|consider\w*|options?|ideas?|alternatives?|risks?|"
    r"possib\w+|potential\w*|might|(?-i:may)|could|would|alleg\w+|claim\w*|argue[sd]?|wrote|writes"
)
_IN_LEAD = re.compile(rf"\b(?:{_SUSPENDS})\b", re.IGNORECASE)
_IN_CLAIM = re.compile(rf"\b(?:{_SUSPENDS}|sa(?:id|ys?)|told|asked|according)\b", re.IGNORECASE)
_STILL_TO_DO = re.compile(r"\b(?:will|must|needs?|yet|to do|(?:is|are|has|have) to)\b", re.I)
_POINTS_AHEAD = re.compile(r"\b(?:following|these|below)\b", re.IGNORECASE)


class Leads:
    """Is told of each block in turn."""

    def __init__(self) -> None:
        self._last = Block("prose", (0, 0))
        self._heading: Statement | None = None
        #: Each open list's lead, with the indent past which it holds.
        self._lists: list[tuple[int, Statement]] = []
        self._writers: dict[int, Statement] = {}

    def over(self, block: Block, before: "Statement | None") -> "tuple[Statement, ...]":
        """The leads of this block's sentences. `before` is the sentence before it."""
        last, self._last = self._last, block
        if before and last.kind == "heading":
            self._heading = before
        if before and block.kind in ("item", "task"):
            return self._over_item(block, last, before)
        if before and block.kind == "quote":
            if before.text.endswith("wrote:"):
                self._writers[block.depth] = before
            elif before.text.endswith(":") and last.kind == "prose":
                return (before,)
            # An answer between the quoted lines does not change who wrote them.
            depths = [depth for depth in self._writers if depth <= block.depth]
            return (self._writers[max(depths)],) if depths else ()
        return ()

    def _over_item(self, item: Block, last: Block, before: "Statement") -> "tuple[Statement, ...]":
        text, heading = before.text, self._heading
        opens = text.endswith(":") or bool(_POINTS_AHEAD.search(text) and _IN_LEAD.search(text))
        if last.kind not in ("item", "task"):
            self._lists = [(-1, before)] if opens and before is not heading else []
            # Most headings only name a topic, and a far one may not hold for the list.
            if heading and before.index - heading.index <= opens and _IN_LEAD.search(heading.text):
                self._lists.insert(0, (-1, heading))
        elif item.depth > last.depth and (opens or _IN_LEAD.search(text)):
            self._lists.append((last.depth, before))
        self._lists = [(depth, lead) for depth, lead in self._lists if depth < item.depth]
        return tuple(lead for _, lead in self._lists)


def drops_lead(claim: str, statement: "Statement") -> bool:
    """Whether it states as fact what is listed as false, rejected, conditional or still to do.

    Checkers pass such a claim, since it has the very words of its evidence.
    """
    if statement.to_do and not _STILL_TO_DO.search(claim):
        suspended = True
    else:
        suspended = any(_IN_LEAD.search(lead.text) for lead in statement.leads)
    return suspended and _doubts(claim) <= _doubts(statement.text)


def _doubts(text: str) -> set[str]:
    return {word.lower() for word in _IN_CLAIM.findall(text)}
