"""Words that may stand for a person."""

from .english import english
from .lexicon import TITLES, word_set

_PEOPLE = word_set("boy girl child baby wife husband son judge chief head boss star victim old mp")
_PERSON_ENDINGS = ("man", "er", "or", "ist", "ian", "ent", "ant")


def may_be_a_person(word: str) -> bool:
    lower = word.lower()
    if lower in _PEOPLE or lower in TITLES or lower.endswith(_PERSON_ENDINGS):
        return not lower.endswith("ment") and lower not in (
            "or",
            "for",
            "after",
            "later",
            "however",
            "over",
            "under",
            "earlier",
        )
    return word[0].isupper() and lower not in english().ordinary and not lower.endswith("day")
