"""The lines that lead into a list or a quoted reply, and say how to take what follows."""

import re
from typing import TYPE_CHECKING

from .layout import Block
from .moods import TO_DO, moods

if TYPE_CHECKING:
    from .statements import Statement

TO_DO_LABEL = "To do: "
_POINTS_AHEAD = re.compile(r"\b(?:following|these|below)\b", re.IGNORECASE)
_LISTED = ("item", "task")


class Leads:
    """Is told of each block in turn."""

    def __init__(self) -> None:
        self._last = Block("prose", (0, 0))
        #: The headings that still hold, with their levels. Mere topics are not kept.
        self._headings: list[tuple[int, Statement]] = []
        #: Each open list's lead, with the indent past which it holds.
        self._lists: list[tuple[int, Statement]] = []
        self._writers: dict[int, Statement] = {}

    def over(self, block: Block, before: "Statement | None") -> "tuple[Statement, ...]":
        """The leads of this block's sentences. `before` is the sentence before it."""
        last, self._last = self._last, block
        if before is None:
            return ()
        if last.kind == "heading":
            self._headings = [each for each in self._headings if each[0] < last.depth]
            self._headings += [(last.depth, before)] if moods(before.text) else []
        if block.kind in _LISTED:
            self._open_list(block, last, before)
            return tuple(lead for _, lead in self._headings + self._lists)
        return self._over_quote(block, last, before) if block.kind == "quote" else ()

    def _open_list(self, item: Block, last: Block, before: "Statement") -> None:
        text = before.text
        opens = text.endswith(":") or bool(_POINTS_AHEAD.search(text) and moods(text))
        if last.kind not in _LISTED:
            is_kept = any(heading is before for _, heading in self._headings)
            self._lists = [(-1, before)] if opens and not is_kept else []
        elif item.depth > last.depth and (opens or moods(text)):
            self._lists.append((last.depth, before))
        self._lists = [(depth, lead) for depth, lead in self._lists if depth < item.depth]

    def _over_quote(
        self, quote: Block, last: Block, before: "Statement"
    ) -> "tuple[Statement, ...]":
        if before.text.endswith("wrote:"):
            self._writers[quote.depth] = before
        elif before.text.endswith(":") and last.kind == "prose":
            return (before,)
        # An answer between the quoted lines does not change who wrote them.
        depths = [depth for depth in self._writers if depth <= quote.depth]
        return (self._writers[max(depths)],) if depths else ()


def drops_lead(claim: str, statement: "Statement") -> bool:
    """Whether it states as fact what is listed as false, proposed, conditional or still to do.

    Checkers pass such a claim, since it has the very words of its evidence.
    """
    own = statement.text.removeprefix(TO_DO_LABEL)
    over = [mood for lead in statement.leads for mood in moods(lead.text)]
    return not all(mood.is_kept(claim, own) for mood in over + [TO_DO] * statement.to_do)
