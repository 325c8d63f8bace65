"""How well a sentence says what a concept is, judged by its form."""

import re

from ..report import Sentence
from ..text.lexicon import content_lemmas
from .forms import IS_A, best_form
from .names import Names

#: The score from which a sentence is a definition, and from which it at least tells of the concept.
DEFINES, TELLS = 0.7, 0.3
_SLACK, _NEW_WORDS = 0.1, 1

_PRAISE = re.compile(
    r"\b(?:important|difficult|challeng\w+|hard|popular|crucial|key|essential|necessary|central|"
    r"fundamental|interesting|active|useful|best|better|good|successful|promising|preliminary|"
    r"prerequisite|first|only|same|main|major|most|more|less)\b"
)
_GOES_ON = re.compile(r"\b(?:that|which|where|whose|(?:of|for|by) \w+ing)\b")
# Signs of a sentence about the paper's own work or results, or that leans on its neighbours.
_FAULTS = (
    (0.3, re.compile(r"\b(?:Table|Figure|Fig\.|[Ss]ection|Eq\.|Equation|Appendix) ?\(?\d")),
    (0.2, re.compile(r"\d(?:\.\d|%| %)|\b(?:outperform|achiev|accuracy|baseline|results|than\b)")),
    (0.2, re.compile(r"\b(?:above|below|following|follows|former|latter|respectively|here)\b")),
    (0.15, re.compile(r"\b(?:not|no|cannot|however|although|but|while)\b", re.IGNORECASE)),
    (0.1, re.compile(r"\b(?:we|our|us)\b", re.IGNORECASE)),
    (0.1, re.compile(r"\b(?:this|these|such(?! as)|other|also)\b", re.IGNORECASE)),
    (0.1, re.compile(r"\b(?:was|were|had)\b|\b(?:19|20)\d\d")),
    (0.3, re.compile(r"[=|{}<>\\∈∑�]|\w\?\w| \? |: [A-Z][a-z]* [a-z]")),
    (0.4, re.compile(r"""\?$|[^.!"”)]$|^[^\w"“]|^\d""")),
)


def definition_score(sentence: str, names: Names) -> float:
    """Near 1 for "X is the task of ...", near 0 for a passing mention; -1 without the name."""
    if not names.is_in(sentence):
        return -1.0
    weight, end = best_form(sentence, names)
    rest = sentence[end:]
    if weight == IS_A and _PRAISE.search(" ".join(rest.split()[:4])):
        weight -= 0.15 if _GOES_ON.search(rest) else 0.4  # "X is an important problem."
    said = set(content_lemmas(re.sub(names.pattern, "", sentence)))
    length = 0.06 * max(0, 4 - len(said)) + 0.01 * max(0, len(sentence.split()) - 35)
    return weight - length - sum(cost for cost, fault in _FAULTS if fault.search(sentence))


def tells_of(sentence: str, names: Names) -> bool:
    """Whether it does more than name the concept, however clumsily."""
    return best_form(sentence, names)[0] >= TELLS


def overstates(sentence: Sentence, source: str, names: Names) -> bool:
    """Whether a model has made a definition of what its evidence says in passing.

    Checkers pass "X is a method of reordering" where a paper only reorders with X.
    """
    if sentence.origin == "copied" or not sentence.evidence or not names.is_in(sentence.text):
        return False
    said = best_form(sentence.text, names)[0]
    evidence = [source[start:end] for start, end in sentence.evidence]
    words = set(content_lemmas(re.sub(names.pattern, "", sentence.text)))
    return said >= TELLS and not any(
        best_form(text, names)[0] >= min(said, DEFINES) - _SLACK
        and len(words.difference(content_lemmas(text))) <= _NEW_WORDS
        for text in evidence
    )
