"""Putting a description together from checked sentences, the defining one first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..report import Sentence
from ..support.clauses import has_final_mark
from ..support.copies import copy_of
from ..support.source import Source
from ..text.lexicon import content_lemmas, plain_words
from ..text.references import is_stranded
from .definitions import DEFINES, TELLS, definition_score
from .linking import carries_on, points_back
from .names import Names

SENTENCES = 3
# What an origin is worth in the choice of the first sentence.
_FAVOUR = {"model": 0.1, "steered": -0.15, "copied": 0.0}
_WORTH_ADDING = 0.45
_REPEATS, _SAME_WORDING = 0.6, 0.85


@dataclass(frozen=True)
class Point:
    """A sentence, with any that would point to the wrong thing if parted from it."""

    sentences: tuple[Sentence, ...]
    #: How well it says what the concept is.
    form: float

    @classmethod
    def of(cls, sentences: Sequence[Sentence], names: Names) -> "Point":
        return cls(tuple(sentences), max(definition_score(s.text, names) for s in sentences))

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def worth(self) -> float:
        return self.form + _FAVOUR[self.sentences[0].origin]


def points(sentences: Sequence[Sentence], names: Names) -> list[Point]:
    groups: list[list[Sentence]] = []
    for sentence in sentences:
        if groups and is_stranded(sentence.text):
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    return [Point.of(group, names) for group in groups]


def copies(source: Source, names: Names, checked: bool) -> Iterator[Point]:
    """The passages' own sentences that name the concept, and can be understood out of place."""
    score, supported = (1.0, True) if checked else (None, None)
    own = {
        s.index: Sentence(text, "copied", score, [s.span], supported)
        for s in source.statements
        if s.speaker is None and (text := copy_of(s, source))
    }

    def neighbour(first: int, second: int) -> bool:
        if first not in own or second not in own:
            return False
        return "\n" not in source.text[own[first].evidence[0][1] : own[second].evidence[0][0]]

    for n, sentence in own.items():
        group = [sentence]
        if points_back(sentence.text):
            if not neighbour(n - 1, n) or points_back(own[n - 1].text):
                continue
            group.insert(0, own[n - 1])
        elif neighbour(n, n + 1) and carries_on(own[n + 1].text):
            group.append(own[n + 1])
        if names.is_in(sentence.text):
            yield Point.of(group, names)


def defining_first(drafted: list[Point]) -> list[Point]:
    """The model's own order, unless it came to the definition late."""
    first = next((point for point in drafted if point.form >= DEFINES), None)
    if first is None or points_back(drafted[0].text):
        return drafted
    return [first, *(point for point in drafted if point is not first)]


def compose(
    drafted: list[Point], others: list[Point], names: Names, source: Source, most: int
) -> list[Sentence]:
    """The best definition; then the model's draft; then, after a weak start, what else tells."""
    usable = [p for p in drafted if not points_back(p.text) and p.sentences[0].origin != "copied"]
    # Once a model has begun to repeat a passage, it runs on into other matters.
    own = [p for p in usable if p.form >= _WORTH_ADDING or not _is_repeated(p.text, source)]
    # A draft that never comes to the concept is true, but no description of it.
    own = own if any(point.form >= TELLS for point in usable) else []
    ranked = sorted([*usable, *others], key=lambda point: -point.worth)
    ranked = [point for point in ranked if point.form > -1 and len(point.sentences) <= most]
    if not ranked:
        return []
    is_weak = ranked[0].worth < DEFINES + 0.1
    least = _WORTH_ADDING if is_weak else DEFINES
    extra = [p for p in ranked if p.form >= least and p.sentences[0].origin != "steered"]
    chosen: list[Sentence] = []
    said = set(content_lemmas(str(names)))
    name_words = frozenset(said)
    for point in [ranked[0], *own, *extra]:
        words = set(content_lemmas(point.text)) - name_words
        is_new = not chosen or len(words & said) < _REPEATS * min(
            len(words), len(said - name_words)
        )
        if is_new and len(chosen) + len(point.sentences) <= most:
            chosen += map(_closed, point.sentences)
            said |= words
    return chosen


def _is_repeated(text: str, source: Source) -> bool:
    pairs = list(pairwise(plain_words(text)))
    return sum(pair in source.word_pairs for pair in pairs) >= _SAME_WORDING * len(pairs)


def _closed(sentence: Sentence) -> Sentence:
    """A model that answers a question often ends without a full stop."""
    is_closed = has_final_mark(sentence.text) or sentence.text.endswith(".")
    return sentence if is_closed else replace(sentence, text=f"{sentence.text}.")
