"""Which English words are ordinary and which are names, judged by how they are usually written."""

import gzip
import json
from dataclasses import dataclass
from functools import cache
from itertools import islice

from .lexicon import stopwords, table
from .prefixes import Prefixes

# spaCy's table of a million spellings is sorted by frequency, one a line. All of it takes seconds
# to load, and its tail is mostly typing errors.
_COMMONEST = 80_000
# How much likelier, in nats, a capital must be for a word to be a name even in lower case.
_NAME_MARGIN = 1.0


@dataclass(frozen=True)
class English:
    ordinary: frozenset[str]  # more often written in lower case than with a capital
    names: frozenset[str]  # names and nothing else: "london", but not "mark"
    known: frozenset[str]
    spelled: frozenset[str]  # known, less slips such as "longterm"
    ordinary_prefixes: Prefixes


@cache
def english() -> English:
    frequency = _log_frequencies()
    floor = min(frequency.values())
    lean = {
        lower: log_p - frequency.get(lower, floor)
        for word, log_p in frequency.items()
        if word.istitle() and word.isalpha() and (lower := word.lower())
    }
    inflected = table("lemma_lookup")
    dictionary = {*inflected, *inflected.values()}
    known = dictionary.union(word for word in frequency if word.islower())
    # Sentence adverbs ("Meanwhile") usually have a capital, but only for their position.
    adverbs = set(table("lemma_index")["adv"])
    ordinary = {word for word in known if lean.get(word, -1) < 0 or word in adverbs} | stopwords()
    names = {word for word, margin in lean.items() if margin > _NAME_MARGIN and len(word) > 2}
    names -= ordinary | dictionary
    spelled = dictionary | stopwords()
    return English(
        frozenset(ordinary),
        frozenset(names),
        frozenset(known | ordinary),
        frozenset(spelled),
        Prefixes(ordinary),
    )


def _log_frequencies() -> dict[str, float]:
    from spacy.util import registry

    path = registry.lookups.get("en")["lexeme_prob"]
    with gzip.open(f"{path}.gz", "rt", encoding="utf-8") as lines:
        return json.loads("".join(islice(lines, _COMMONEST)).rstrip(",\n") + "}")
