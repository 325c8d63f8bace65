"""Choosing the passages that a model reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev
from typing import Any

from ..aliases import Span
from ..report import Citation
from .aliases import names_by_paper
from .definitions import definition_score
from .names import Names
from .passages import Excerpt, Passage
from .ranker import score_texts

Mention = tuple[Passage, Names]
PASSAGES = 5
_BETWEEN_PASSAGES = "\n\n"
# What a standard deviation of the ranker's score is worth, beside the form of a sentence.
_RANKER_WEIGHT = 0.15


@dataclass(frozen=True)
class Selection:
    """The chosen passages, best first, and the names by which they know the concept."""

    names: Names
    passages: Sequence[Passage]

    @property
    def text(self) -> str:
        return _BETWEEN_PASSAGES.join(passage.text for passage in self.passages)

    def citations(self, evidence: Sequence[Span], papers: dict[str, str]) -> list[Citation]:
        """The papers' own text behind these ranges of `text`, one citation for each passage."""
        citations, start = [], 0
        for passage in self.passages:
            cited: list[Excerpt] = []
            for sentence in passage.sentences:
                end = start + len(sentence.text)
                cited += [sentence] * any(a < end and start < b for a, b in evidence)
                start = end + 1
            start += len(_BETWEEN_PASSAGES) - 1
            if cited:
                span = cited[0].span[0], cited[-1].span[1]
                citations.append(Citation(passage.paper, span, papers[passage.paper][slice(*span)]))
        return citations


def mentions(given: Names, passages: Sequence[Passage]) -> list[Mention]:
    """The passages that name the concept, each with the names that hold in its paper."""
    names = names_by_paper(given, passages)
    return [(p, names[p.paper]) for p in passages if names[p.paper].is_in(p.text)]


def ranked(given: Names, found: Sequence[Mention], ranker: Any) -> Selection:
    """Best first: by the form of a passage's best sentence, and by the ranker if there is one."""
    known = given.with_aliases(dict.fromkeys(a for _, names in found for a in names.aliases))
    scores = [max(definition_score(s.text, names) for s in p.sentences) for p, names in found]
    if ranker is not None and len(found) > 1:
        relevance = _standardised(score_texts(ranker, given, [p.text for p, _ in found]))
        scores = [form + _RANKER_WEIGHT * z for form, z in zip(scores, relevance, strict=True)]
    order = sorted(range(len(found)), key=lambda n: -scores[n])
    return Selection(known, [found[n][0] for n in order])


def best(candidates: Selection, count: int, fits: Callable[[Selection], bool]) -> Selection:
    """The first `count` passages that fit together, less those that repeat an earlier one."""
    chosen: list[Passage] = []
    said: set[str] = set()
    for passage in candidates.passages:
        naming = {s.text for s in passage.sentences if candidates.names.is_in(s.text)}
        naming = naming or {passage.text}
        if not naming <= said and fits(Selection(candidates.names, [*chosen, passage])):
            chosen.append(passage)
            said |= naming
        if len(chosen) == count:
            break
    return Selection(candidates.names, chosen)


def _standardised(scores: list[float]) -> list[float]:
    """Rankers differ in scale: a search model gives logits, and a trained one ROUGE."""
    mean, spread = fmean(scores), pstdev(scores) or 1.0
    return [(score - mean) / spread for score in scores]
