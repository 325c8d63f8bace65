"""Finding the names in a text by its capitals, or without them by its unusual words."""

import re
from collections.abc import Container, Iterator

from ...text.english import english
from ...text.lexicon import TITLES, stopwords
from .dates import MONTH_NAMES
from .name_words import AFTER_VERB, COMPASS, FIRST_NAMES, NOT_NAMES, PARTICLES
from .numerals import NUMBER_WORDS
from .tokens import Token, at

_BREAK = re.compile(r"""[.!?…:;\n"“‘«(\[•*|—]|\s['`–-]""")


def is_lower_case_name(word: str, uncased: bool) -> bool:
    """Where capitals are no guide, any word that English lacks is taken for a name."""
    if word in english().names or (word in MONTH_NAMES and word not in ("may", "march")):
        return True
    if not uncased or word in NOT_NAMES or word == "miss":
        return False
    return word in TITLES or (word not in english().known and word.isascii() and len(word) > 1)


def find_names(
    tokens: list[Token], uncased: bool, taken: Container[int], finished: bool
) -> Iterator[list[int]]:
    """The tokens of each name, without particles such as "van"."""
    run: list[int] = []
    for i, token in enumerate(tokens):
        continues = bool(run) and continues_name(tokens[i - 1], token)
        if continues and token.text in PARTICLES:
            continue
        named = token.kind == "word" and i not in taken and is_name(tokens, i, uncased, finished)
        if run and not (named and continues):
            yield run
            run = []
        if named:
            run.append(i)
    if run:
        yield run


def is_name(tokens: list[Token], i: int, uncased: bool, finished: bool) -> bool:
    token = tokens[i]
    key = token.key
    if token.kind != "word" or key in NOT_NAMES:
        return False
    if token.text == token.text.lower():
        return is_lower_case_name(key, uncased)
    if len(key) == 1 and _is_prefix(at(tokens, i + 1), finished):
        return False
    if len(key) > 1 and token.text[1:].lower() != token.text[1:]:
        return True  # "US", "WHO", "iPhone"
    if not starts_sentence(tokens, i):
        # "The" and "Of" get capitals in titles, but after a first name "Still" is a surname.
        surname = len(key) > 3 and token.spaced and tokens[i - 1].text.istitle()
        return key not in stopwords() or key in FIRST_NAMES or key in NUMBER_WORDS or surname
    after = at(tokens, i + 1)
    if key in FIRST_NAMES:
        return after.key not in AFTER_VERB and (finished or bool(after.kind))
    if key in COMPASS:
        return after.spaced and after.text.istitle()
    return key not in english().ordinary or (key in TITLES and after.text.istitle())


def _is_prefix(after: Token, finished: bool) -> bool:
    """Whether the letter before this token is that of "X-ray" or "A$"."""
    if not after.kind:
        return not finished
    return (after.gap == "-" and after.text.islower()) or (after.text == "$" and not after.gap)


def starts_sentence(tokens: list[Token], i: int) -> bool:
    before, token = at(tokens, i - 1), tokens[i]
    if i == 0:
        return True
    return bool(_BREAK.search(token.gap)) and not (
        before.key in TITLES and follows_abbreviation(before, token)
    )


def follows_abbreviation(before: Token, token: Token) -> bool:
    """Whether the full stop between two words is that of "Mr." or of an initial."""
    return token.gap.strip(" ") == "." and (before.key in TITLES or len(before.key) == 1)


def continues_name(before: Token, token: Token) -> bool:
    possessive = before.text[-2:-1] in ("'", "’")
    return not possessive and (
        token.spaced or token.gap == "-" or follows_abbreviation(before, token)
    )
