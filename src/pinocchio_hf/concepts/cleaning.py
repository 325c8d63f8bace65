"""A paper's sentence as a model should read it: whole words, and no citations or markup."""

import re

from ..text.lexicon import word_set
from .spacing import Spacing

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_AUTHORS = r"(?:[A-Z][\w'’.-]{0,30}|et|al\.?|and|&|van|von|de[nr]?)"
_WORK = rf"(?:{_AUTHORS},? ){{1,12}}\(?(?:19|20)\d\d[a-z]?\)?(?:, ?(?:19|20)\d\d[a-z]?){{0,5}}"
_WORKS = rf"(?:(?:e\.g\.|see|cf\.|see also),? )?(?=[A-Zvd]){_WORK}(?:[;,] ?{_WORK}){{0,20}}"
_NUMBERS = r"\[[1-9]\d{0,2}(?: ?[,–-] ?\d{1,3}){0,20}\]"
_CITATION = re.compile(
    rf"(?<=\S) ?(?:\({_WORKS}\)|\[{_WORKS}\])| {_NUMBERS}(?:,? ?{_NUMBERS}){{0,20}}"
    rf"| ?\[\^\w{{1,20}}\]"
)
_AFTER_ALIAS = re.compile(rf"[;,] {_WORKS}(?=\))")  # "(LSA; Deerwester et al., 1990)"
# After one of these, a bracket is part of the sentence: "as in (Brown, 1993)", "the range [1, 5]".
_NEEDS_OBJECT = word_set("in by of to from with see and or following unlike like range interval")
_SPACE_BEFORE_MARK = re.compile(r" (?=[,.;:](?: |$))(?<![,.;:] )")


def clean(sentence: str, spacing: Spacing) -> str:
    text = spacing.mend(sentence.translate(_LIGATURES))
    text = _CITATION.sub(_without_citation, text)
    return _SPACE_BEFORE_MARK.sub("", _AFTER_ALIAS.sub(_without_works, text))


def _without_citation(found: re.Match[str]) -> str:
    before = found.string[: found.start()].rpartition(" ")[2]
    return found[0] if before.lower() in _NEEDS_OBJECT else ""


def _without_works(found: re.Match[str]) -> str:
    inside = found.string[: found.start()].rpartition("(")[2]
    return "" if inside.isupper() and inside.isalpha() else found[0]
