"""English word facts, from spaCy's tables. No trained pipeline is needed."""

import gzip
import json
import re
import unicodedata
from functools import cache, lru_cache
from typing import Any


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WORD = re.compile(r"[^\W_]+")
TITLES = word_set("mr mrs ms miss mx dr prof sir dame lord lady rev")
TITLE_PATTERN = "|".join(map(str.title, sorted(TITLES)))
PLAIN_MARKS = str.maketrans("‘’‚′`“”„″‐‑‒–—−", "'''''\"\"\"\"------")


def fold(text: str) -> str:
    """Lower case, without accents or typographic marks. The length may change."""
    if text.isascii():
        return text.lower().replace("`", "'")
    return plain_letters(text).lower()


def plain_letters(text: str) -> str:
    # "Â£" is a pound sign that was decoded twice.
    text = unicodedata.normalize("NFKD", re.sub("Â(?=[\xa0-\xbf])", "", text))
    return "".join(c for c in text if not unicodedata.combining(c)).translate(PLAIN_MARKS)


def plain_words(text: str) -> list[str]:
    return WORD.findall(fold(text))


@cache
def table(name: str) -> Any:
    """One of spaCy's English lookup tables. Importing spaCy itself would bring in torch."""
    from spacy_lookups_data import en

    with gzip.open(f"{en[name]}.gz", "rt", encoding="utf-8") as file:
        return json.load(file)


@cache
def stopwords() -> frozenset[str]:
    from spacy.lang.en.stop_words import STOP_WORDS

    return frozenset(STOP_WORDS)


@cache
def verbs() -> frozenset[str]:
    """Base forms."""
    return frozenset(table("lemma_index")["verb"])


def is_number(word: str) -> bool:
    from spacy.lang.en.lex_attrs import like_num

    return bool(like_num(word))


@lru_cache(maxsize=65536)
def lemma(word: str) -> str:
    folded = fold(word)
    return str(table("lemma_lookup").get(folded, folded))


def content_lemmas(text: str) -> list[str]:
    """The lemmas of the words that carry meaning, in order."""
    common = stopwords()
    words = plain_words(text)
    return [lemma(w) for w in words if w not in common and (len(w) > 1 or w.isdigit())]
