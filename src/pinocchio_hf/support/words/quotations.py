"""The rule for quotations: the source has the same words in the same order."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from ...text.lexicon import WORD, fold, word_set
from .tokens import spaced_words
from .violation import Violation

# An apostrophe inside a word is no mark.
_MARK = re.compile(r"""["“”«»„「」'‘’`](?:(?<=["“”«»„「」])|(?<=')'|(?<=`)`|(?<!\w.)|(?!\w))""")
_ELISIONS = word_set("s t d m n ll re ve em til till tis twas cause bout")
_REVERSED = ("„“", "»«")  # German closes with the marks that English and French open with.
_OMISSION = re.compile(r"\.\s?\.\s?\.|…|\[[^\[\]]*+\]?")
_SENTENCE_END = re.compile(r"[.!?]\s|\n")


class Quotations:
    def __init__(self, documents: Iterable[str]) -> None:
        self._documents = list(documents)

    @cached_property
    def _words(self) -> str:
        return "|".join(f" {spaced_words(document)} " for document in self._documents)

    def violations(self, text: str, since: int = 0, finished: bool = True) -> Iterator[Violation]:
        """Quotations that end before `since` are taken as checked."""
        for start, end, closed in _find_quotations(text, finished):
            if end < since:
                continue
            growing = not finished and not closed and end == len(text)
            if not self._has(text[start:end], growing):
                yield Violation(start, end, "quotation")

    def _has(self, quoted: str, growing: bool) -> bool:
        pieces, position = _OMISSION.split(quoted), 0
        for n, piece in enumerate(pieces, 1):
            if words := spaced_words(piece):
                cut = growing and n == len(pieces) and fold(piece[-2:])[-1:].isalnum()
                position = self._words.find(f" {words}" if cut else f" {words} ", position)
                if position < 0:
                    return False
                position += len(words)
        return True


def _find_quotations(text: str, finished: bool) -> Iterator[tuple[int, int, bool]]:
    """The range inside each pair of marks, and whether the second mark is there."""
    opened: dict[bool, tuple[int, bool]] = {}  # by "is double": its start, and if it surely opens
    for mark in _MARK.finditer(text):
        double = mark[0] not in ("'", "‘", "’", "`")
        before, after = text[mark.start() - 1 : mark.start()], text[mark.end() : mark.end() + 1]
        free = not before.strip() or before in '([:—–-"“'
        if not after and not finished and (free or not double):
            break  # The next character decides what this mark is.
        if double and double in opened:
            pair = text[opened[double][0] - 1] + mark[0]
            if pair in _REVERSED and opened[double][1]:
                yield opened.pop(double)[0], mark.start(), True
                continue
        opens = mark[0] in ("“", "«", "„", "「", "``") or (
            free
            and after.isalnum()
            and mark[0] not in "”’」"
            and not (mark[0] == "»" and double in opened)
        )
        if opens and not double and _is_elision(text, mark.end(), finished):
            continue
        if double in opened:
            start, sure = opened.pop(double)
            if not opens and (sure or not _SENTENCE_END.search(text, start, mark.start() - 1)):
                yield start, mark.start(), True
                continue
            if sure:
                yield _unclosed(text, start, mark.start())
        # A mark with space on both sides may be a stray one, so it counts only once it is closed.
        if opens or (double and free and mark[0] not in "”»」"):
            opened[double] = mark.end(), opens
    for start, sure in opened.values():
        if sure:
            yield _unclosed(text, start, len(text))


def _unclosed(text: str, start: int, limit: int) -> tuple[int, int, bool]:
    stop = _SENTENCE_END.search(text, start, limit)
    return start, stop.start() if stop else limit, False


def _is_elision(text: str, start: int, finished: bool) -> bool:
    """Whether a single mark is the apostrophe of "'em" or "'90s"."""
    word = WORD.match(text, start)
    if not word or word[0][0].isdigit():
        return True
    if not finished and word.end() == len(text):
        return any(elision.startswith(word[0].lower()) for elision in _ELISIONS)
    return word[0].lower() in _ELISIONS
