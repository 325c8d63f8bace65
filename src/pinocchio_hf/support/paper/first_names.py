"""Appendix D.2: an invented first name gives way to what the source calls the person."""

import re
from functools import cache, cached_property
from typing import Any

from ...text.lexicon import TITLE_PATTERN, TITLES, stopwords, table
from ..checks import Candidate

_TITLED = re.compile(rf"\b((?:{TITLE_PATTERN})\.?) ([A-Z][\w'’-]*\w)")


@cache
def trained_pipeline(name: str) -> Any:
    import spacy

    return spacy.load(name)


class FirstNameRule:
    """People are the source's titled surnames, and those that a trained pipeline finds in it."""

    def __init__(self, source: str, pipeline: str | None) -> None:
        self._source = source
        self._nlp = trained_pipeline(pipeline) if pipeline else None

    def replacement(self, refused: Candidate) -> str | None:
        """The titled or bare surname, if the token starts a first name for an attended person."""
        word, written = refused.text.strip(), refused.vocabulary.decode(refused.prefix)
        starts_word = refused.text[:1].isspace() or not written.strip()
        if not (starts_word and word.istitle()) or word.lower() in TITLES:
            return None
        last_word = written.split()[-1].rstrip(".").lower() if written.split() else ""
        for _, piece in refused.pieces:
            for surname in re.findall(r"\w[\w-]*", piece.text):
                if surname in self._people and self._is_first_name(word, surname, written):
                    return surname if last_word in TITLES else self._people[surname]
        return None

    @cached_property
    def _people(self) -> dict[str, str]:
        people = {}
        for entity in self._nlp(self._source).ents if self._nlp else ():
            if entity.label_ == "PERSON":
                people[entity.root.text] = entity.root.text
        forms: dict[str, set[str]] = {}
        for title, name in _TITLED.findall(self._source):
            surname = re.sub(r"['’]s$", "", name)
            forms.setdefault(surname, set()).add(f"{title} {surname}")
        # With both a Mr and a Mrs Smith, a title would be a guess.
        return people | {name: min(f) if len(f) == 1 else name for name, f in forms.items()}

    def _is_first_name(self, word: str, surname: str, written: str) -> bool:
        if self._nlp is None:
            return word.lower() not in stopwords() and word.lower() not in table("lemma_lookup")
        text = f"{written} {word} {surname}".lstrip()
        start = len(text) - len(f"{word} {surname}")
        entities = self._nlp(text).ents
        return any(e.label_ == "PERSON" and e.start_char == start for e in entities)
