"""Who speaks where in a dialogue."""

import re
from collections import Counter

from ..aliases import Span
from .lexicon import WORD, word_set
from .people import may_be_a_person
from .sentences import trim
from .transcripts import NAME, NEW_TURN

# A tokenizer may have turned line breaks into spaces, so a turn can also begin after a sentence.
_TURN = re.compile(
    r"(?:^|(?<=[\n.!?…\"”)]))[ \t]*+(?:\[?\d+(?::\d\d){1,2}\]?[ \t]*)?"
    rf"(?P<name>{NAME}):(?!\d|//)"
    r"|(?P<tag>#\w{1,20}#):"
    r"|(?:^|(?<=\n))\[?\d+(?::\d\d){1,2}\]? (?!error|warn|info|debug)(?P<nick>[a-z][\w.-]{1,30}): "
)
_MARKED_TURN = re.compile(rf"{NEW_TURN}(?P<name>.{{1,130}}?): ")
MAIL_HEADERS = word_set("From To Cc CC Bcc Subject Date Sent Re RE Fwd Reply-To Attachments")


def read_turns(text: str, start: int, end: int) -> list[tuple[str | None, Span]]:
    """Prose is one turn with no speaker."""
    marked = list(_MARKED_TURN.finditer(text[start:end]))
    labels = marked or [
        label for label in _TURN.finditer(text[start:end]) if label["name"] not in MAIL_HEADERS
    ]
    names = [label["name"] or label["tag"] or label["nick"] for label in labels]
    counts = Counter(names)
    is_exchange = end - start < 200 * len(names) and not _are_fields(names)
    takes_turns = len(counts) > 1 and (len(names) > len(counts) or is_exchange)
    if not marked and (not takes_turns or labels[0].start() > (end - start) / 3):
        return [(None, (start, end))]
    edges = [start + label.start() for label in labels] + [end]
    turns: list[tuple[str | None, Span]] = [(None, (start, edges[0]))]
    for name, label, stop in zip(names, labels, edges[1:], strict=True):
        turns.append((name, trim(text, start + label.end(), stop)))
    return turns


def _are_fields(labels: list[str]) -> bool:
    """As on a form: "Expected:", "Actual:"."""
    people = [
        label
        for label in labels
        if len(label) < 3 or any(map(may_be_a_person, WORD.findall(label)))
    ]
    return 2 * len(people) < len(labels)
