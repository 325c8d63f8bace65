"""Which source sentences best stand in for what the model wanted to say.

The weights are a ridge regression on model-labelled ratings of about 1,700 sentences from 312
news articles, rounded.
"""

import math
import re
from collections import Counter

from ..text.outline import Statement
from ..text.references import is_stranded
from .speech import speaks_unattributed

Copy = tuple[Statement, str]
_TOPIC_WORDS = 8
_PAIR_WORDS = 56
_PAIRS_TRIED, _SINGLES_TRIED = 3, 6
_BARE_DEFINITE = re.compile(r"\b[Tt]he [a-z]+\b(?! of| [A-Z])")
_LEANS_AT_ONCE = re.compile(r"The (?:[a-z]|\d)|M[rs]+\b")
# News calls a person this only after it has named them.
_BY_AGE = re.compile(r"The \d\d-year-old(?:,|'s| (?:was|is|has|had|will|\w+ed)\b)")
_FULL_NAME_FIRST = re.compile(r"(?!M[rs]+ |The )[A-Z][a-z]+ [A-Z]")
_LEANS_ON_CONTEXT = re.compile(r"\b(?:also|other|another|too|again|this|these)\b")


def selections(
    copies: list[Copy], wanted: list[frozenset[str]], statements: list[Statement], most: int
) -> list[list[Copy]]:
    """Ways to stand in for the drafts, best first. One source sentence seldom tells the story."""
    topic = _topic_words(statements)
    worth = {s: _salience(text, s, wanted, topic) for s, text in copies}
    copies = sorted(copies, key=lambda copy: -worth[copy[0]])
    openers = [(s, text) for s, text in copies if not _leans_back(s, text)]
    # In the source's first sentence a pronoun is no more stranded here than there.
    openers = openers or [(s, text) for s, text in copies if s.index == 0]
    # Two sentences of a short source are no summary of it.
    room = min(_PAIR_WORDS, 0.6 * sum(len(s.text.split()) for s in statements))
    pairs = []
    for first, opening in openers[:_SINGLES_TRIED] if most > 1 else ():
        unsaid = [words - first.lemmas for words in wanted]
        own = worth[first] - 0.15 * bool(_LEANS_AT_ONCE.match(opening))
        for second, text in copies:
            if len(opening.split()) + len(text.split()) <= room and _goes_on(first, second, text):
                gain = _salience(text, second, unsaid, topic - first.lemmas)
                gain += 0.12 * (second.index == first.index + 1) + 0.2 * is_stranded(text)
                pairs.append((own + gain, [(first, opening), (second, text)]))
    pairs.sort(key=lambda pair: -pair[0])
    singles = [[copy] for copy in openers[:_SINGLES_TRIED]]
    return [pair for _, pair in pairs[:_PAIRS_TRIED]] + singles


def _leans_back(statement: Statement, copy: str) -> bool:
    # "These" in a list's lead points ahead, to items that the copy has.
    points_ahead = bool(statement.leads) and copy.startswith("These ") and ": " in copy
    return not points_ahead and (is_stranded(copy) or bool(_BY_AGE.match(copy)))


def _goes_on(first: Statement, second: Statement, text: str) -> bool:
    """A pronoun keeps its meaning only straight after the sentence that it followed."""
    repeats = len(first.lemmas & second.lemmas) > 0.6 * len(second.lemmas)
    distance = second.index - first.index
    return not repeats and (distance == 1 or (distance > 1 and not is_stranded(text)))


def _topic_words(statements: list[Statement]) -> frozenset[str]:
    counts = Counter(word for statement in statements for word in sorted(statement.lemmas))
    return frozenset(word for word, _ in counts.most_common(_TOPIC_WORDS))


def stands_alone(copy: str) -> bool:
    """Whether a copy can go among the model's own sentences."""
    asks = copy.rstrip('"').endswith("?")
    return not (asks or is_stranded(copy) or speaks_unattributed(copy))


def closeness(statement: Statement, wanted: list[frozenset[str]]) -> float:
    """The mean share of each draft's words that the statement has."""
    shares = [len(words & statement.lemmas) / len(words) for words in wanted if words]
    return sum(shares) / len(shares) if shares else 0.0


def _salience(
    copy: str, statement: Statement, wanted: list[frozenset[str]], topic: frozenset[str]
) -> float:
    words = len(copy.split())
    return (
        0.7 * closeness(statement, wanted)
        + 0.35 * len(statement.lemmas & topic) / _TOPIC_WORDS
        - (0.05 if statement.speaker else 0.13) * math.log1p(statement.index)
        + 0.21 * math.log(min(max(words, 1), 35))
        - 0.02 * max(0, words - 40)
        - 0.2 * is_stranded(copy)
        - 0.06 * min(2, len(_BARE_DEFINITE.findall(copy)))
        + 0.11 * bool(_FULL_NAME_FIRST.match(copy))
        - 0.15 * bool(_LEANS_ON_CONTEXT.search(copy))
        - 0.35 * copy.endswith("?")
        - 0.2 * (":" in copy)
        - 0.2 * bool(statement.speaker and copy.endswith('"'))
    )
