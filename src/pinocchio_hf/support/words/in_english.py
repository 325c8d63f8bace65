"""The rules for names, numbers, dates and identifiers in English, finished or being written."""

import re
from collections.abc import Iterator

from ...text.lexicon import fold
from ...text.prefixes import Prefixes
from .dates import MONTHS, Dates, find_dates
from .headings import find_headings
from .identifiers import Identifiers
from .name_spans import is_lower_case_name
from .name_words import PARTICLES
from .names import Names
from .numbers import CONTINUATIONS, VAGUE, Numbers, is_open
from .numerals import NUMBER_WORDS
from .quantities import find_quantities, leading_currency
from .respellings import respellings
from .rounding import marker
from .signs import before_open_bracket, with_minus_signs
from .tail import Tail, find_tail
from .tokens import Token, before_spaced_digits, tokenize
from .units import SUFFIXES
from .violation import Violation

_LIST_NUMBER = re.compile(r"^ *\d\d?[.)](?= )", re.MULTILINE)
_GROWING_LIST_NUMBER = re.compile(r"^ *\d\d?[.)]?\Z", re.MULTILINE)
_LOWER_CASE_START = re.compile(r"""[\s"'“‘]*+[a-z]++\s""")
_LOOK_BACK = 24  # words
_LONGEST_UNDECIDED = 200  # characters
_NUMERIC = NUMBER_WORDS | set(VAGUE) | set(MONTHS)
_UNSETTLED = CONTINUATIONS | PARTICLES | _NUMERIC | {"the", "minus", "negative", "aged"}
_SUFFIXES = Prefixes(SUFFIXES)


class InEnglish:
    def __init__(self, texts: list[str]) -> None:
        signed = [with_minus_signs(text) for text in texts]
        tokenized = [tokenize(text) for text in signed]
        signed.append(" ;\n".join({words for tokens in tokenized for words in respellings(tokens)}))
        tokenized.append(tokenize(signed[-1]))
        documents = [(tokens, find_dates(tokens)) for tokens in tokenized]
        self._names = Names(documents)
        self._numbers = Numbers(
            (text, *document) for text, document in zip(signed, documents, strict=True)
        )
        self._dates = Dates(documents)
        self._identifiers = Identifiers(documents)

    def violations(self, text: str) -> Iterator[Violation]:
        text = with_minus_signs(text)
        return self._check(text, tokenize(text), None)

    def first_violation(self, text: str) -> Violation | None:
        # What is still undecided is left off: a shorter prefix of an acceptable text passes too.
        length = len(text)
        while (settled := before_spaced_digits(before_open_bracket(text))) != text:
            if length - len(text := settled) > _LONGEST_UNDECIDED:
                return None
        start, plain = _unsettled_part(text)
        if plain:
            return None
        text = with_minus_signs(text)
        tail = find_tail(text, self._identifiers.may_begin)
        tokens = tokenize(text, start, tail.start)
        gap = text[tokens[-1].end if tokens else start : tail.start]
        partial = Token("word", tail.word, fold(tail.word), tail.start, len(text), gap)
        if found := next(self._check(text, tokens, partial), None):
            return found
        if tail.digits:
            return self._check_digits(text, tokens, tail, partial.spaced)
        if tail.word != tail.word.lower() and not self._may_become_name(text, tokens, partial):
            return Violation(tail.start, len(text), "name")
        return None

    def _check(self, text: str, tokens: list[Token], tail: Token | None) -> Iterator[Violation]:
        dates = find_dates(tokens)
        taken = {i for date in dates for i in date.tokens}
        taken.update(i for i, token in enumerate(tokens) if _numbers_a_list(text, token))
        quantities = list(find_quantities(tokens, taken))
        for quantity in quantities:
            # A unit is no name ("5 GB"), nor is what may yet become one.
            undecided = tail is not None and is_open(tokens, quantity, tail)
            taken.update(range(quantity.numeral.stop, len(tokens) if undecided else quantity.stop))
        for heading in find_headings(text, tokens[0].start, tail is None) if tokens else ():
            taken.update(self._names.ordinary_in(tokens, heading))
        yield from self._identifiers.violations(tokens)
        yield from self._dates.violations(tokens, dates)
        yield from self._numbers.violations(text, tokens, quantities, tail)
        yield from self._names.violations(tokens, _is_uncased(text), taken, tail is None)

    def _check_digits(
        self, text: str, tokens: list[Token], tail: Tail, spaced: bool
    ) -> Violation | None:
        if _GROWING_LIST_NUMBER.search(text, max(0, tail.start - 8)):
            return None
        currency = leading_currency(tokens, len(tokens) - 1) if spaced else ""
        # "5,6" may be the start of one number, or two numbers.
        readings = (tail.digits, re.split("[,:]", tail.digits)[0])
        known = any(self._numbers.may_begin(digits, currency) for digits in readings)
        if not known and not marker(text, tail.start):
            return Violation(tail.start, len(text), "number")
        if tail.digits.isdigit() and not _SUFFIXES.has(tail.suffix.lower()):
            return Violation(tail.start, len(text), "identifier")
        return None

    def _may_become_name(self, text: str, tokens: list[Token], partial: Token) -> bool:
        headings = find_headings(text, partial.start, finished=False)
        if any(partial.start in heading for heading in headings):
            return self._names.may_begin([], partial, ())
        quantities = list(find_quantities(tokens))
        if quantities and is_open(tokens, quantities[-1], partial):
            return True
        taken = {i for date in find_dates(tokens) for i in date.tokens}
        taken.update(i for quantity in quantities for i in range(quantity.first, quantity.stop))
        return self._names.may_begin(tokens, partial, taken)


def _is_uncased(text: str) -> bool:
    """Judged by the first word, so that the answer holds as the text grows."""
    return _LOWER_CASE_START.match(text) is not None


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
