"""Which source sentence best stands in for what the model wanted to say.

The weights are a ridge regression on model-labelled ratings of about 1,700 sentences from 312
news articles, rounded.
"""

import math
import re
from collections import Counter

from .references import is_stranded
from .statements import Statement

_TOPIC_WORDS = 8
_BARE_DEFINITE = re.compile(r"\b[Tt]he [a-z]+\b(?! of| [A-Z])")
_FULL_NAME_FIRST = re.compile(r"(?!M[rs]+ |The )[A-Z][a-z]+ [A-Z]")
_LEANS_ON_CONTEXT = re.compile(r"\b(?:also|other|another|too|again|this|these)\b")


def topic_words(statements: list[Statement]) -> frozenset[str]:
    counts = Counter(word for statement in statements for word in sorted(statement.lemmas))
    return frozenset(word for word, _ in counts.most_common(_TOPIC_WORDS))


def closeness(statement: Statement, wanted: list[frozenset[str]]) -> float:
    """The mean share of each draft's words that the statement has."""
    shares = [len(words & statement.lemmas) / len(words) for words in wanted if words]
    return sum(shares) / len(shares) if shares else 0.0


def salience(
    copy: str, statement: Statement, wanted: list[frozenset[str]], topic: frozenset[str]
) -> float:
    words = len(copy.split())
    return (
        0.7 * closeness(statement, wanted)
        + 0.35 * len(statement.lemmas & topic) / _TOPIC_WORDS
        - (0.05 if statement.speaker else 0.13) * math.log1p(statement.index)
        + 0.21 * math.log(min(words, 35))
        - 0.02 * max(0, words - 40)
        - 0.2 * is_stranded(copy)
        - 0.06 * min(2, len(_BARE_DEFINITE.findall(copy)))
        + 0.11 * bool(_FULL_NAME_FIRST.match(copy))
        - 0.15 * bool(_LEANS_ON_CONTEXT.search(copy))
        - 0.35 * copy.endswith("?")
        - 0.2 * (":" in copy)
        - 0.2 * bool(statement.speaker and copy.endswith('"'))
    )
