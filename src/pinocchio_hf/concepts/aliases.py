"""The other names that papers give to a concept."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..text.lexicon import WORD, stopwords
from .names import Names, is_acronym, singular
from .passages import Passage

_BRACKET = re.compile(r"\((?:or |henceforth,? |hereafter,? )?([^()]{2,80}?)(?: for short)?\)")
_ALSO_CALLED = (
    r"(?: \(\w{2,10}\))?(?:,| \(|,? (?:which )?(?:is|are)) ?(?:also|sometimes|often)(?: \w+ly)? "
    r"(?:known as|called|referred to as|termed) (?:an? |the )?"
    r"""["“']?(?P<other>[\w-]+(?: [\w-]+){0,3}?)["”']?(?=[,.;)]| \(| or )"""
)
_LONGEST_ACRONYM = 10


def names_by_paper(given: Names, passages: Sequence[Passage]) -> dict[str, Names]:
    """An alias that one paper defines holds in all, but those that spell it out otherwise."""
    found: list[str] = []
    taken: dict[str, set[str]] = defaultdict(set)
    for sentence in (sentence for passage in passages for sentence in passage.sentences):
        for short, long in _abbreviations(sentence.text):
            if given.is_one(long):
                found.append(short)
            elif given.is_one(short):
                found.append(long)
            else:
                taken[sentence.paper].add(short)
        for also in re.finditer(given.pattern + _ALSO_CALLED, sentence.text):
            found += [also["other"]] * (also["other"].split()[0].lower() not in stopwords())
    aliases = given.with_aliases(dict.fromkeys(found)).aliases
    return {
        paper: Names(given.concept, tuple(alias for alias in aliases if alias not in taken[paper]))
        for paper in dict.fromkeys(passage.paper for passage in passages)
    }


def _abbreviations(sentence: str) -> Iterator[tuple[str, str]]:
    """The short and the long form of each "long form (LF)" and "LF (long form)"."""
    for bracket in _BRACKET.finditer(sentence):
        inside, before = bracket[1].strip(), sentence[: bracket.start()].split()
        endings = [" ".join(before[-n:]).strip("\"'“”‘’") for n in range(1, _LONGEST_ACRONYM + 1)]
        pairs = [*((inside, ending) for ending in endings), (endings[0], inside)]
        if pair := next((pair for pair in pairs if _abbreviates(*pair)), None):
            yield singular(pair[0]), pair[1]


def _abbreviates(short: str, long: str) -> bool:
    """Whether `short` is the initials of the main words of `long`, with other letters of theirs."""
    if not is_acronym(short):
        return False
    letters = "".join(WORD.findall(singular(short))).lower()
    if len(letters) > _LONGEST_ACRONYM or len(long) < 2 * len(letters):
        return False
    spelled = {0}  # How many of the letters the words so far can account for.
    for word in WORD.findall(long.lower()):
        reached = set(spelled) if word in stopwords() and 0 not in spelled else set()
        for done in (done for done in spelled if letters.startswith(word[0], done)):
            rest = iter(word)
            while done < len(letters) and letters[done] in rest:
                reached.add(done := done + 1)
        spelled = reached
    return len(letters) in spelled
