"""Negative figures: written with a minus, in an accountant's brackets, or said in words."""

import re

from ...text.lexicon import word_set
from .tokens import Token, at

_SIGN = "[£$€¥₹]"
_DIGITS = r"\d[\d,.]{0,30}+"
_SCALE = r"(?:\ ?(?:%|[kmb]n?\b|thousand|[mb]illion))"
_FIGURE = rf"{_SIGN}?{_DIGITS}{_SCALE}?"
# Brackets that cannot be an aside, as those of "45 patients (12%)" are.
_BRACKETED = re.compile(
    rf"""\((?:
        (?:(?<={_SIGN}\()(?<!/..)|(?<={_SIGN}\ \())(?={_FIGURE}\))
        | (?={_SIGN}?{_DIGITS}\){_SCALE})
        | (?:(?<=[:|]\ \()|(?<=[|\t]\()|(?<=\ \ \())(?={_FIGURE}\)\.?(?:\ \ |\ ?[;|\t\n]|\ ?\Z))
        | (?:(?<=\bwas\ \()|(?<=\bwere\ \()|(?<=\b(?:of|to|is)\ \()|(?<=\bfrom\ \())
          (?!\d\d?\))(?={_FIGURE}\))
    )([^)]++)\)""",
    re.VERBOSE,
)
_MINUS_INSIDE = re.compile(rf"({_SIGN} ?)[-−](?=\d)")
_MINUS = re.compile(r"[\s(:=|][-−]\Z")
_OPEN_BRACKET = re.compile(rf"\({_SIGN}?\d[^()\n]{{0,40}}(?:\)\.?\s*\S*)?\Z")

# The ways to say a minus sign. Of these words, the one nearest to the figure decides.
_FALLS = word_set(
    """fell fall falls fallen falling down drop drops dropped dropping decline declines declined
    declining decrease decreases decreased decreasing shrank shrunk contracted contraction slipped
    dipped cut reduced reduction lower less fewer below behind short off lose loses lost losing"""
)
_OUTGOINGS = word_set(
    """cost costs expense expenses expenditure spent spending paid payment payments charge charges
    charged fee fees tax refund refunded discount credit debit debited withdrawal withdrew
    withdrawn deducted deduction used impairment provision provisions"""
)
_LOSSES = word_set("loss losses deficit shortfall outflow outflows overdrawn negative")
_RISES = word_set("rose rise up grew growth increase increased gain gained higher profit surplus")
_SIGN_WORDS = _FALLS | _OUTGOINGS | _LOSSES | _RISES
_CLAUSE_END = re.compile(r"[.;!?]\s|\n|\b(?:but|while|whereas)\b")
_PHRASE = re.compile(r"(?: [a-z-]+){0,2}")
_REACH = 80  # characters


def with_minus_signs(text: str) -> str:
    """Writes "$(1.4)" and "$-1.4" as "−$1.4". Every figure ends where it did, or one before."""
    return _MINUS_INSIDE.sub(r"−\1", _BRACKETED.sub(r"−\1 ", text))


def before_open_bracket(prefix: str) -> str:
    """An unfinished text, without a last figure in brackets whose sign is still undecided."""
    found = _OPEN_BRACKET.search(prefix, max(0, len(prefix) - _REACH))
    return prefix[: found.start()] if found else prefix


def has_minus(tokens: list[Token], i: int) -> bool:
    """Whether a minus stands before token `i`, which is a number or its currency."""
    gap, before = tokens[i].gap, at(tokens, i - 1)
    if before.key in ("minus", "negative") and tokens[i].spaced:
        return True
    dash = gap.endswith(" –") and before.kind == "word"
    return dash or _MINUS.search(gap if i else f" {gap}") is not None


def said_negative(text: str, start: int, end: int, unit: str, finished: bool) -> bool:
    """Whether the words around a figure give it a minus: "a loss of $5", "a 3% fall"."""
    after = _PHRASE.match(text, end)
    assert after is not None
    if not finished and not text[after.end() :].strip():
        return True
    minus = _LOSSES | _FALLS if unit == "%" else _LOSSES | _FALLS | _OUTGOINGS
    if minus.intersection(after[0].split()):
        return True
    clause = _CLAUSE_END.split(text[max(0, start - _REACH) : start])[-1]
    words = re.findall("[a-z]+", clause.lower())
    # "Fell to 3%" and "a loss that grew to $5" give a level, whichever way it moved.
    is_level = not {"to", "from"}.isdisjoint(words[-1:])
    for word in reversed(words):
        if word in _SIGN_WORDS and not (is_level and word in _FALLS | _RISES - {"profit"}):
            return word in minus
    return False
