"""Words, numbers and identifiers with their places, whatever tokenizer wrote the text."""

import re
from typing import NamedTuple

from ...text.lexicon import WORD, fold
from .units import SUFFIXES

# Scripts written without spaces are split from Latin letters, which may be a name inside them.
_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7af"
LETTER = rf"(?:(?!Â[\xa0-\xbf])[^\W\d_{_UNSPACED}]|[\u0300-\u036f])"
_ALNUM = "[A-Za-z0-9]"
_CODE_PART = rf"(?:[A-Za-z]*+[0-9]{_ALNUM}*+|[A-Z]++(?![a-z]))"
_BEFORE_PLAIN_NUMBER = (
    "under|over|top|mid|pre|post|sub|aged?|last|late|early|round|number|then|now|"
    "to|by|of|for|and|in|the|plus|minus|magnitude|level|grade|year|day"
)
SPACES = " \xa0\u2000-\u200a\u202f\u205f\u3000"
_URL_REST = r"""[^\s<>"”]*[^\s<>"”.,;:!?)\]'’]"""
# In "March 3 200 people came" the space parts two numbers.
_NOT_A_DAY = "".join(
    rf"(?<!{ending}\ )" for ending in "uary March April May June July August mber October".split()
)
_TOKEN = re.compile(
    rf"""
    (?P<plain>[A-Za-z]++(?=\ |,|\.\ ))
    | (?P<identifier>
        (?:https?://|www\.){_URL_REST}
        | {_ALNUM}[\w.+-]{{0,63}}+@[\w-]++(?:\.[\w-]++)+
        | [\#@][A-Za-z]\w*+\#?
        | (?:{_ALNUM}[A-Za-z0-9-]{{0,62}}+\.){{1,5}}(?:com|org|net|gov|edu|io|uk)\b(?:/{_URL_REST})?
        | [0-9]++(?:(?:\.[0-9]++){{2,}}|(?:[-/][0-9]++){{2,}}){_ALNUM}*+(?:-{_CODE_PART})*+
        | (?: {_ALNUM}++(?:_{_ALNUM}++)++
            | [A-Za-z]++[0-9]{_ALNUM}*+
            | (?<!-)(?!(?i:{_BEFORE_PLAIN_NUMBER})-)[A-Za-z]++(?:-[A-Z]++){{0,3}}-[0-9]{_ALNUM}*+
            | [0-9]++(?!(?i:{"|".join(sorted(SUFFIXES))})(?![A-Za-z]))[A-Za-z]{_ALNUM}*+
            | [0-9]{{25,}}+
          )(?:[-/.]{_CODE_PART})*+
    )
    | (?P<number>
        \d{{1,2}}(?::\d\d){{1,2}}(?!\d)
        | {_NOT_A_DAY}[1-9]\d?\d?(?:[{SPACES}]\d{{3}}(?!\d)){{1,7}}+(?![ -]\d{{4}}|,\d{{3}})
          (?:\.\d{{1,24}})?
        | (?:\d{{1,3}}(?:,\d{{3}}(?!\d)){{1,7}}|\d{{1,24}})(?:\.\d{{1,24}})?
        | (?<![^\s(])\.\d{{1,24}}
    )
    | (?P<dotted>[A-Z](?:\.[A-Z]){{1,8}}(?!\w)|[a-z](?:\.[a-z]){{1,8}}(?!\w))
    | (?P<word>{LETTER}++(?:['’`]{LETTER}++)*+)
    | (?P<symbol>[£$€¥₹%°]|[{_UNSPACED}]++)
    """,
    re.VERBOSE,
)
_SPACED_DIGITS = re.compile(rf"(?<=\d)(?:[{SPACES}]\d{{3}})*[{SPACES}](?:\d\S*)?\Z")
_SIGN = re.compile(f"[\u1100-\u11ff{_UNSPACED}]")
_CLITIC = re.compile(r"'(?:s|ll|d|ve|m|re)$")
_HYPHENS = frozenset((*"-‐‑‒–−", "--"))


class Token(NamedTuple):
    kind: str  # "word", "number", "identifier" or "symbol"
    text: str
    key: str  # folded, and without a possessive ending
    start: int
    end: int
    gap: str  # what lies between the token before and this one

    @property
    def hyphenated(self) -> bool:
        return self.gap.strip() in _HYPHENS

    @property
    def spaced(self) -> bool:
        return not self.gap.strip("Â \t\xa0\u2009\u202f")

    @property
    def joined(self) -> bool:
        """Whether it goes on from the token before, with no punctuation but a hyphen."""
        return self.spaced or self.hyphenated


# Stands for whatever lies before the first token or after the last.
_NOTHING = Token("", "", "", 0, 0, "\n")


def at(tokens: list[Token], i: int) -> Token:
    return tokens[i] if 0 <= i < len(tokens) else _NOTHING


def following(tokens: list[Token], i: int) -> str:
    """The key of token `i`, if it goes on from the one before."""
    token = at(tokens, i)
    return token.key if token.joined else ""


def before_spaced_digits(prefix: str) -> str:
    """An unfinished text, without last digits that may yet be thousands of the number before."""
    found = _SPACED_DIGITS.search(prefix, max(0, len(prefix) - 60))
    return prefix[: found.start()] if found else prefix


def spaced_words(text: str) -> str:
    """Folded words with one space between. Without spaces in a script, each sign is a word."""
    folded = fold(text)
    return " ".join(WORD.findall(folded if folded.isascii() else _SIGN.sub(r" \g<0> ", folded)))


def word_key(word: str) -> str:
    key = fold(word)
    return _CLITIC.sub("", key) if "'" in key else key


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    tokens, last = [], start
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        kind, written = match.lastgroup or "", match[0]
        if kind == "plain":
            kind, key = "word", written.lower()
        elif kind == "dotted":
            kind, key = "word", written.lower().replace(".", "")
        elif kind == "number":
            key = "".join(fold(written).split())
        else:
            key = word_key(written)
        tokens.append(
            Token(kind, written, key, match.start(), match.end(), text[last : match.start()])
        )
        last = match.end()
    return tokens
