"""Who speaks where in a dialogue, whose turns open with "Name:"."""

import re
from collections import defaultdict
from dataclasses import replace

from ..blocks import Block, ends_sentence
from ..english import english
from ..lexicon import WORD, stopwords

_CAPITALISED = r"[^\W\d_a-z][\w.'’-]{0,20}"
NAME = (
    rf"{_CAPITALISED}(?:[ ](?:(?:van|von|de|der|den|da|di|la|le|al|bin)[ ]){{0,2}}"
    rf"(?:{_CAPITALISED}|\d\w{{0,20}})){{0,2}}"
)
_ROLE = r"(?:[ ]\([^()\n]{1,30}\))?"
# A tokenizer may have turned line breaks into spaces, so a turn can also begin after a sentence.
_TURN = re.compile(
    rf"(?:^|(?<=[.!?…\"”)])[ ]?)(?P<time>\[?\d+(?::\d\d){{1,2}}\]? ?)?(?P<name>{NAME}{_ROLE}):(?!\d|//)"
    r"|(?P<tag>#\w{1,20}#):"
    r"|^\[?\d+(?::\d\d){1,2}\]? (?!error|warn|info|debug)(?P<nick>[a-z][\w.-]{1,30}):"
)
_LONGEST_JOINED = 500
# People speak to each other, and the fields of a form do not.
_ADDRESSES = re.compile(r"\b(?:I|[Yy]our?|[Ww]e|[Mm][ey])\b|\?")


def mark_speakers(blocks: list[Block]) -> list[Block]:
    labels = [list(_TURN.finditer(b.content.text)) if b.kind == "paragraph" else [] for b in blocks]
    speakers = _speakers(blocks, labels)
    marked: list[Block] = []
    speaker = None
    for block, own in zip(blocks, labels, strict=True):
        turns = [label for label in own if _name(label) in speakers]
        is_field = own and not own[0].start() and own[0] not in turns[:1]
        speaker = None if block.kind in ("heading", "field") or is_field else speaker
        edges = [*(label.start() for label in turns), len(block.content)]
        add_turn(marked, replace(block, content=block.content[: edges[0]], speaker=speaker))
        for label, end in zip(turns, edges[1:], strict=True):
            speaker, said = _name(label), block.content[label.end() : end].strip()
            add_turn(marked, replace(block, content=said, speaker=speaker))
    return marked


def add_turn(blocks: list[Block], turn: Block) -> None:
    """People send a sentence in several messages, and it goes on with "to", "if" or the like."""
    last, opening = blocks[-1] if blocks else None, turn.content.text.partition(" ")[0]
    is_same = last and turn.speaker and (last.speaker, last.kind) == (turn.speaker, turn.kind)
    if last and is_same and opening in stopwords() and not ends_sentence(last.content.text):
        if len(last.content) < _LONGEST_JOINED and opening not in ("i", "we", "it", "you"):
            last.content = last.content.join([last.content, " ", turn.content])
            return
    if turn.content:
        blocks.append(turn)


def _name(label: re.Match[str]) -> str:
    return str(label["name"] or label["tag"] or label["nick"])


def _speakers(blocks: list[Block], labels: list[list[re.Match[str]]]) -> set[str]:
    turns: dict[str, list[str]] = defaultdict(list)
    for block, own in zip(blocks, labels, strict=True):
        ends = [*(label.start() for label in own[1:]), None]
        for label, end in zip(own, ends, strict=False):
            turns[_name(label)].append(block.content.text[label.end() : end])
    if len(turns) < 2:
        return set()
    talking = {name for name, said in turns.items() if any(map(_ADDRESSES.search, said))}
    people = talking | set(filter(_is_a_name, turns))
    count, length = (sum(map(f, turns.values())) for f in (len, lambda t: sum(map(len, t))))
    spoken = sum(len(turns[name]) for name in people)
    is_whole = 3 * length > sum(len(block.content) for block in blocks)
    if (
        not is_whole
        or (len(people) < 2 and 2 * spoken <= count)
        or (not talking and spoken < count)
    ):
        return set()
    return people | {name for name, said in turns.items() if talking and len(said) > 1}


def _is_a_name(label: str) -> bool:
    """Unlike "Plan" or "HPI"."""
    words = WORD.findall(label)
    unknown = [word for word in words if word.lower() not in english().ordinary]
    return len(label) == 1 or any(not word.isupper() or len(word) > 4 for word in unknown)
