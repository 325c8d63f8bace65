"""Sentence boundaries, as character ranges, in text whose wrapped lines have been joined."""

import re

from ..aliases import Span
from .blocks import ends_sentence
from .lexicon import word_set

_BOUNDARY = re.compile(
    r"""(?P<stop>[.!?…](?<![.!?…]{2})(?:[.!?…]|\ \.){0,40}+["'”’)\]]*+(?:\ "(?=\s))?)"""
    # A note's number may follow the stop, and so may a turn that lost its line break.
    r"""(?:(?:\[\d{1,3}\]|\^\d{1,3}){0,9}+(?=\s)|(?=[A-Z][a-z]{1,20}:\ ))"""
    # Summarisers drop the full stop before a closing quotation mark.
    r"""|(?<=\w)["”](?=\ (?:The|But|He|She|It|They|His|Her|This)\ [a-z])|[。！？]|\n"""
)
_LAST_WORD = re.compile(r"[\w.'’]*$")
_NEXT_WORD = re.compile(r"""\s*["'“‘(\[#]*(\w*)""")
# A full stop after one of these is followed by the name or number that it belongs to.
_LEADS_ON = word_set(
    "mr mrs ms mx dr prof rev st mt ft gen gov sen rep sgt lt col maj capt cpl pvt det supt insp "
    "asst assoc atty brig dep dept adm cmdr pres vs v cf e.g i.e approx messrs"
)
_BEFORE_NUMBER = word_set(
    "no nos fig figs eq sec vol p pp jan feb mar apr jun jul aug sep sept oct nov dec"
)
_MAY_END = word_set("inc ltd co corp jr sr etc al bros")
_OPENERS = word_set(
    "The A An He She It They We I But In On At This That These Those There His Her Their Its "
    "If When After However"
)


def split_sentences(text: str) -> list[Span]:
    """Every character but white space lies in exactly one range."""
    spans, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        if _ends_sentence(text, boundary):
            spans.append(trim(text, start, boundary.end()))
            start = boundary.end()
    spans.append(trim(text, start, len(text)))
    return [(start, end) for start, end in spans if start < end]


def ends_before(line: str, following: str) -> bool:
    """Whether a sentence ends with the line, and not only an abbreviation."""
    tail = line[-40:]
    spans = split_sentences(f"{tail} {following[:40]}") if ends_sentence(line) else []
    return any(end == len(tail) for _, end in spans)


def opens_sentence(text: str) -> bool:
    """Whether its first word has a capital only because a sentence starts there."""
    first, _, rest = text.partition(" ")
    return len(first) > 1 and first in _OPENERS and rest[:1].islower()


def trim(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def _ends_sentence(text: str, boundary: re.Match[str]) -> bool:
    following = _NEXT_WORD.match(text, boundary.end(), boundary.end() + 40)
    after = following[1] if following else ""
    before = text[max(0, boundary.start() - 40) : boundary.start()]
    if boundary[0] == "\n":
        return not after[:1].islower() or text[boundary.end() : boundary.end() + 1] == "\n"
    if not boundary["stop"]:
        return True
    if boundary["stop"] != ".":
        return not after[:1].islower()
    last = _LAST_WORD.search(before)
    word = last[0].lower().lstrip("'") if last else ""
    if word in _LEADS_ON or (word in _BEFORE_NUMBER and after[:1].isdigit()):
        return False
    if word.isdigit() and after.isdigit() and "$" in before[-8:]:
        return False  # "$ 59. 95", as tokenised text has it
    if word in _MAY_END or re.fullmatch(r"([^\W\d]\.)*[^\W\d]", word):
        return after in _OPENERS
    # Some models and sources start sentences in lower case, so only an abbreviation holds on.
    return not after[:1].islower() or len(word) > 3 or before == before.lower() or not word
