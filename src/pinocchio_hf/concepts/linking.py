"""Sentences that lean on their neighbours."""

import re

_POINTS_BACK = re.compile(r"\W*(?:this|these|that|such|it|they|its|their)\b", re.IGNORECASE)
_CARRIES_ON = re.compile(r"(?:It|They) |(?:The|Its) (?:goal|aim|task|idea) is")
_POINTS_NOWHERE = re.compile(
    r"This (?:paper|article|work|study|section)\b|It (?:is|\w+ be|has been) \w+ (?:to|that)\b"
)


def points_back(sentence: str) -> bool:
    """Whether its subject is something in the sentence before."""
    return bool(_POINTS_BACK.match(sentence)) and not _POINTS_NOWHERE.match(sentence)


def carries_on(sentence: str) -> bool:
    """Whether it says more of the subject of the sentence before: "X is a task. It aims to"."""
    return bool(_CARRIES_ON.match(sentence)) and not _POINTS_NOWHERE.match(sentence)
