"""All the word rules over one source, for a finished text or one still being written."""

import re
from collections.abc import Iterable, Iterator

from ..lexicon import fold
from .dates import MONTHS, Dates, find_dates
from .identifiers import Identifiers, in_words
from .name_words import PARTICLES
from .names import Names, is_lower_case_name
from .numbers import CONTINUATIONS, VAGUE, Numbers, is_open
from .numerals import NUMBER_WORDS
from .prefixes import Prefixes
from .quantities import find_quantities, leading_currency
from .quotations import Quotations
from .tokens import LETTER, Token, tokenize
from .units import SUFFIXES
from .violation import Violation

_LIST_NUMBER = re.compile(r"^ *\d\d?[.)](?= )", re.MULTILINE)
_GROWING_LIST_NUMBER = re.compile(r"^ *\d\d?[.)]?\Z", re.MULTILINE)
_FIRST_LETTER = re.compile(r"[^\W\d_]")
# The end of a text that more characters could turn into another token.
_TAIL = re.compile(
    rf"""(?<![\d])(?P<digits>\.?\d[\d,.:]*+)(?P<suffix>[A-Za-z]*+)\Z
    | (?<!{LETTER})(?:(?P<dotted>(?:[A-Za-z]\.)++[A-Za-z]?)|(?:{LETTER}++['’`]?)++)\Z""",
    re.VERBOSE,
)
_CHUNK_STARTS = re.compile(r"[#@]|[A-Za-z]+|[0-9]+")
_LONGEST_TAIL = 2000
_LOOK_BACK = 24  # words
_NUMERIC = NUMBER_WORDS | set(VAGUE) | set(MONTHS)
_UNSETTLED = CONTINUATIONS | PARTICLES | _NUMERIC | {"the", "minus"}
_SUFFIXES = Prefixes(SUFFIXES)


class WordRules:
    """Finds names, numbers, dates, quotations and identifiers that neither the source nor
    `allow` has. Checking changes nothing, so threads and beams can share one object."""

    def __init__(self, source: str, allow: Iterable[str] = ()) -> None:
        if isinstance(allow, str):
            raise TypeError("allow takes a list of phrases, not one string")
        texts = [source, *allow]
        tokenized = [tokenize(text) for text in texts]
        tokenized += [tokenize(words) for tokens in tokenized for words in in_words(tokens)]
        documents = [(tokens, find_dates(tokens)) for tokens in tokenized]
        self._names = Names(documents)
        self._numbers = Numbers(documents)
        self._dates = Dates(date for _, dates in documents for date in dates)
        self._identifiers = Identifiers(documents)
        self._quotations = Quotations(texts)

    def violations(self, text: str) -> list[Violation]:
        """Everything unsupported in a finished text, in order and without overlaps."""
        found = [*self._check(text, tokenize(text), None), *self._quotations.violations(text)]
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
        start, plain = _unsettled_part(text)
        quotation = next(self._quotations.violations(text, start, finished=False), None)
        if quotation or plain:
            return quotation
        end, tail = self._split_tail(text, start)
        tokens = tokenize(text, start, end)
        written = fold(text[end:]).replace(".", "") if tail else ""
        found = next(self._check(text, tokens, written), None)
        return found or (self._check_tail(text, tokens, tail) if tail else None)

    def _check(self, text: str, tokens: list[Token], tail: str | None) -> Iterator[Violation]:
        dates = find_dates(tokens)
        taken = {i for date in dates for i in date.tokens}
        taken.update(i for i, token in enumerate(tokens) if _numbers_a_list(text, token))
        quantities = list(find_quantities(tokens, taken))
        for quantity in quantities:
            # A unit is no name ("5 GB"), nor is what may yet become one.
            undecided = tail is not None and is_open(tokens, quantity, tail)
            taken.update(range(quantity.numeral.stop, len(tokens) if undecided else quantity.stop))
        yield from self._identifiers.violations(tokens)
        yield from self._dates.violations(tokens, dates)
        yield from self._numbers.violations(tokens, quantities, tail)
        yield from self._names.violations(tokens, _is_uncased(text), taken, tail is None)

    def _split_tail(self, text: str, start: int) -> tuple[int, re.Match[str] | None]:
        """Where the complete tokens end, and the growing one after them if it needs checking."""
        if not text or text[-1].isspace():
            return len(text), None
        chunk = len(text) - len(text[start:][-_LONGEST_TAIL:].rsplit(None, 1)[-1])
        for piece in _CHUNK_STARTS.finditer(text, chunk):
            if self._identifiers.may_begin(text[piece.start() :]):
                tail = _TAIL.search(text, chunk)
                return min(piece.start(), tail.start() if tail else len(text)), None
        tail = _TAIL.search(text, chunk)
        return (tail.start() if tail else len(text)), tail

    def _check_tail(self, text: str, tokens: list[Token], tail: re.Match[str]) -> Violation | None:
        start = tail.start()
        gap = text[tokens[-1].end : start] if tokens else ""
        if digits := tail["digits"]:
            if _GROWING_LIST_NUMBER.search(text, max(0, start - 8)):
                return None
            if tokens and not gap and tokens[-1].text.isascii() and tokens[-1].text.isalpha():
                return Violation(tokens[-1].start, len(text), "identifier")
            currency = "" if gap.strip() else leading_currency(tokens, len(tokens) - 1)
            # "5,6" may be the start of one number, or two numbers.
            if not any(
                self._numbers.may_begin(d, currency)
                for d in (digits, *re.split("[,:]", digits)[:1])
            ):
                return Violation(start, len(text), "number")
            if digits.isdigit() and not _SUFFIXES.has(tail["suffix"].lower()):
                return Violation(start, len(text), "identifier")
            return None
        if tail[0] == tail[0].lower() or tail["dotted"]:
            return None
        partial = Token("word", tail[0], fold(tail[0]), start, len(text), gap)
        quantities = list(find_quantities(tokens))
        if quantities and is_open(tokens, quantities[-1], partial.key):
            return None
        taken = {i for date in find_dates(tokens) for i in date.tokens}
        taken.update(i for quantity in quantities for i in range(quantity.first, quantity.stop))
        if self._names.may_begin(tokens, partial, taken):
            return None
        return Violation(start, len(text), "name")


def _is_uncased(text: str) -> bool:
    """Judged by the first word, so that the answer holds as the text grows."""
    letter = _FIRST_LETTER.search(text)
    return bool(
        letter
        and text[letter.start() : letter.start() + 2].islower()
        and not text[: letter.start()].strip("\"'“‘ \n")
    )


def _numbers_a_list(text: str, token: Token) -> bool:
    if token.kind != "number":
        return False
    found = _LIST_NUMBER.search(text, max(0, token.start - 8), token.end + 2)
    return found is not None and found.end() == token.end + 1


def _unsettled_part(text: str) -> tuple[int, bool]:
    """Where to start reading, and whether only ordinary lower-case words follow.

    No name, number or date reaches across an ordinary word, so reading starts at the last one
    that was complete before the latest token.
    """
    uncased, plain, end = _is_uncased(text), True, len(text)
    for age in range(_LOOK_BACK):
        start = text.rfind(" ", 0, end) + 1
        word = text[start:end].rstrip(",.")
        growing = age == 0 and start + len(word) == end
        if word and not (word.isalpha() and word.islower() and word.isascii()):
            plain = False
        elif growing or not word:
            pass
        elif word in _NUMERIC or is_lower_case_name(word, uncased):
            plain = False
        elif age >= 2 and word not in _UNSETTLED:
            return start, plain
        if start == 0:
            return 0, plain
        end = start - 1
    return 0, False
