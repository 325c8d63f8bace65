"""Who speaks where in a dialogue, whose turns open with "Name:"."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from ..blocks import Block, ends_sentence
from ..english import english
from ..lexicon import WORD, stopwords
from ..mapped import Mapped
from ..people import may_be_a_person

_CAPITALISED = r"[^\W\d_a-z][\w.'’-]{0,20}"
NAME = (
    rf"{_CAPITALISED}(?:[ ](?:(?:van|von|de|der|den|da|di|la|le|al|bin)[ ]){{0,2}}"
    rf"(?:{_CAPITALISED}|\d\w{{0,20}})){{0,2}}"
)
ROLE = r"(?:[ ]\([^()\n]{1,30}\))?"
# A tokenizer may have turned line breaks into spaces, so a turn can also begin after a sentence.
_TURN = re.compile(
    rf"(?:^|(?<=[.!?…\"”)])[ ]?)(?P<time>\[?\d+(?::\d\d){{1,2}}\]? ?)?"
    rf"(?P<name>{NAME}{ROLE}):(?!\d|//)"
    r"|(?P<tag>#\w{1,20}#):"
    r"|^\[?\d+(?::\d\d){1,2}\]? (?!error|warn|info|debug)(?P<nick>[a-z][\w.-]{1,30}):"
)
_TIMED = re.compile(r"\[?\d+:\d\d")
_LONGEST_JOINED = 500
# People speak to each other, and the fields of a form do not.
# In a note, "I+II" is a numeral and "?fracture" a doubt.
_ADDRESSES = re.compile(r"\bI(?=['’]| [a-z])|\b(?:[Yy]our?|[Ww]e|[Mm][ey])\b|\?(?!\w)")
_SAYS_YOU = re.compile(r"\b[Yy]ou\b")


def mark_speakers(blocks: list[Block]) -> list[Block]:
    labels = [list(_TURN.finditer(b.content.text)) if b.kind == "paragraph" else [] for b in blocks]
    speakers = _speakers(blocks, labels)
    marked: list[Block] = []
    speaker = None
    for block, own in zip(blocks, labels, strict=True):
        turns = [label for label in own if _name(label) in speakers]
        is_field = own and not own[0].start() and own[0] not in turns[:1]
        if block.kind in ("heading", "field") or is_field or _TIMED.match(block.content.text):
            speaker = None
        edges = [*(label.start() for label in turns), len(block.content)]
        _add_turn(marked, replace(block, content=block.content[: edges[0]], speaker=speaker))
        for label, end in zip(turns, edges[1:], strict=True):
            speaker, said = _name(label), block.content[label.end() : end].strip()
            _add_turn(marked, replace(block, content=said, speaker=speaker))
    return marked


def _add_turn(blocks: list[Block], turn: Block) -> None:
    if blocks and _goes_on(blocks[-1], turn):
        blocks[-1].content = Mapped.join([blocks[-1].content, turn.content], " ")
    elif turn.content:
        blocks.append(turn)


def _goes_on(last: Block, turn: Block) -> bool:
    """People send a sentence in several messages, and it goes on with "to", "if" or the like."""
    opening = turn.content.text.partition(" ")[0]
    if not turn.speaker or (last.speaker, last.kind) != (turn.speaker, turn.kind):
        return False
    is_open = len(last.content) < _LONGEST_JOINED and not ends_sentence(last.content.text)
    return is_open and opening in stopwords() and opening not in ("i", "we", "it", "you")


def _name(label: re.Match[str]) -> str:
    return str(label["name"] or label["tag"] or label["nick"])


def _speakers(blocks: list[Block], labels: list[list[re.Match[str]]]) -> set[str]:
    """The labels that are people. There are none unless the text is largely their talk."""
    turns = [
        (_name(label), block.content.text[label.end() : end].strip())
        for block, own in zip(blocks, labels, strict=True)
        for label, end in zip(own, [*(label.start() for label in own[1:]), None], strict=False)
    ]
    counts = Counter(name for name, _ in turns)
    length = sum(len(said) for _, said in turns)
    if len(counts) < 2 or 3 * length <= sum(len(block.content) for block in blocks):
        return set()
    talking = {name for name, said in turns if _ADDRESSES.search(said)}
    people = _people(turns, counts, talking)
    spoken = sum(counts[name] for name in people)
    if (len(people) < 2 and 2 * spoken <= len(turns)) or (not talking and spoken < len(turns)):
        return set()
    return people | {name for name, count in counts.items() if talking and count > 1}


def _people(turns: list[tuple[str, str]], counts: Counter[str], talking: set[str]) -> set[str]:
    """A note's "Plan: We will ..." talks too, but it asks nothing and nobody answers it."""
    sure = set(filter(_is_a_name, counts)) | {name for name, said in turns if "?" in said}
    sure |= {name for name, said in turns if counts[name] > 1 and _SAYS_YOU.search(said)}
    answering = {name for (_, said), (name, _) in pairwise(turns) if said.endswith("?")}
    roles = {n for n in talking | answering if any(map(may_be_a_person, n.lower().split()))}
    people = sure | roles
    last = max((n for n, (name, _) in enumerate(turns) if name in people), default=0)
    answered = turns if sure and len(counts) == 2 else turns[:last]
    return people | (talking & {name for name, _ in answered})


def _is_a_name(label: str) -> bool:
    """Unlike "Plan" or "HPI"."""
    words = WORD.findall(label)
    unknown = [word for word in words if word.lower() not in english().ordinary]
    return len(label) == 1 or any(not word.isupper() or len(word) > 4 for word in unknown)
