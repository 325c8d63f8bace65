"""All the word rules over one source, for a finished text or one still being written."""

from collections.abc import Iterable
from itertools import chain

from .any_language import AnyLanguage
from .in_english import InEnglish
from .quotations import Quotations
from .subsections import Subsections
from .violation import Violation

_LOOK_BACK = 80  # characters


class WordRules:
    """Finds names, numbers, dates, quotations and identifiers that neither the source nor
    `allow` has. Checking changes nothing, so threads and beams can share one object.

    With `english=False`, only figures in digits, identifiers and quotations are checked.
    """

    def __init__(self, source: str, allow: Iterable[str] = (), english: bool = True) -> None:
        if isinstance(allow, str):
            raise TypeError("allow takes a list of phrases, not one string")
        texts = [source, *allow]
        self._words = InEnglish(texts) if english else AnyLanguage(texts)
        self._quotations = Quotations(texts)
        self._subsections = Subsections(texts)

    def violations(self, text: str) -> list[Violation]:
        """Everything unsupported in a finished text, in order and without overlaps."""
        rules = (self._words, self._quotations, self._subsections)
        found = [violation for rule in rules for violation in rule.violations(text)]
        merged: list[Violation] = []
        for violation in sorted(found, key=lambda v: (v.start, -v.end)):
            if not merged or violation.start >= merged[-1].end:
                merged.append(violation)
            elif violation.end > merged[-1].end:
                merged[-1] = Violation(merged[-1].start, violation.end, merged[-1].kind)
        return merged

    def first_violation(self, prefix: str) -> Violation | None:
        """A violation near the end of an unfinished text that no continuation can mend.

        Earlier words are taken to have passed as shorter prefixes. The last word stays undecided,
        so the finished text still needs `violations`.
        """
        text = prefix.rstrip("\ufffdÂ")  # a character that is half written
        since = text.rfind(" ", 0, max(0, len(text) - _LOOK_BACK)) + 1
        found = chain(
            self._quotations.violations(text, since, finished=False),
            self._subsections.violations(text, since),
        )
        return next(found, None) or self._words.first_violation(text)
