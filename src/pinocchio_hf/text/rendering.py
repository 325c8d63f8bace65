"""Sentences as a model is shown them: a block a line, with plain marks of their structure."""

from collections.abc import Iterable

from .blocks import ends_sentence
from .mapped import Mapped
from .outline import Statement


def render(statements: Iterable[Statement], bullets: bool = True, numbered: bool = True) -> Mapped:
    """Tokenizers lose line breaks, so every line ends in a mark. A writer would copy bullets."""
    pieces: list[Mapped | str] = []
    last = None
    for statement in statements:
        if last and last.block is statement.block:
            pieces.append(" ")
        else:
            pieces += [_closing(last) + "\n" if last else ""]
            if bullets and numbered and statement.passage != (last and last.passage):
                pieces.append(f"[{statement.passage}] ")
            pieces.append(_opening(statement, bullets))
        pieces.append(statement.content)
        last = statement
    return Mapped.join([*pieces, _closing(last) if last and last.block.kind != "paragraph" else ""])


def _opening(statement: Statement, bullets: bool) -> str:
    block, marks = statement.block, []
    if bullets:
        marks += [">"] * min(block.quoted, 3) + ["##"] * (block.kind == "heading")
    if block.speaker:
        marks.append(f"{block.speaker}:")
    if block.mark and (bullets or statement.unticked):
        marks.append(f"- {block.mark}" if bullets and block.mark[0] == "[" else block.mark)
    return "".join(f"{mark} " for mark in marks)


def _closing(statement: Statement) -> str:
    text = statement.text
    return "" if ends_sentence(text) or text[-1] in ",:;" or statement.fragment else "."
