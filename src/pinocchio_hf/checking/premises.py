"""What a model is shown for a claim: the whole document if it fits, else the sentences that matter.

A sentence is shown whole and with all that governs it, or not at all.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from ..aliases import Span
from ..text.document import Document
from ..text.index import missing
from ..text.lexicon import content_lemmas
from ..text.outline import Statement
from ..text.rendering import render
from .interface import Claim
from .retrieval import Retriever
from .verbatim import bearing_on

_MOST_EVIDENCE = 3
# Of a longer document, only the sentences that share most words are also compared by meaning.
_MOST_EMBEDDED, _EMBEDDED_OF_LONG = 2_000, 300
_SENTENCES_PER_NEW_WORD, _MOST_TRIED = 4, 60
# No tokenizer has longer tokens on average, so a longer text need not be counted.
_CHARACTERS_PER_TOKEN = 12
_TOKENS_FOR_MARKS = 2


class Premise(NamedTuple):
    text: str
    evidence: tuple[Span, ...]


class Premises:
    def __init__(
        self,
        document: Document,
        count: Callable[[str], int],
        limit: int,
        retriever: Retriever | None,
    ) -> None:
        # Not the document itself, which keeps this object.
        self._statements, self._index = document.statements, document.index
        self._places = document.places
        self._count, self._limit, self._retriever = count, limit, retriever
        self._size = cache(lambda s: count(f"{s.speaker or ''} {s.text}") + _TOKENS_FOR_MARKS)
        self._vectors: dict[str, Any] = {}
        is_short = len(document.readable) <= _CHARACTERS_PER_TOKEN * limit
        whole = _shown(self._statements) if is_short else None
        self._whole = whole if whole and count(whole) <= limit else None

    @classmethod
    def of(cls, document: Document, *settings: Any) -> "Premises":
        if settings not in document.indexes:
            document.indexes[settings] = cls(document, *settings)
        return document.indexes[settings]

    def choose(self, claim: Claim) -> Premise:
        words = content_lemmas(claim.text)
        evidence = self._index.worded_as(claim.text)[:1] or self._index.cover(words, _MOST_EVIDENCE)
        # The further a claim is from the source's own words, the more of the source it needs.
        wanted = (
            _SENTENCES_PER_NEW_WORD * len(missing(words, evidence)) if evidence else _MOST_TRIED
        )
        ranked = self._ranked(claim, words)[:wanted] if wanted else []
        if ranked:
            rest = self._index.cover(missing(words, ranked[:1]), _MOST_EVIDENCE - 1)
            evidence = [ranked[0], *rest]
        text = self._whole or self._filled(self._wanted(claim, evidence, ranked))
        shown = (each for statement in evidence for each in (statement, *statement.leads))
        return Premise(text, tuple(each.span for each in dict.fromkeys(shown)))

    def _ranked(self, claim: Claim, words: list[str]) -> list[Statement]:
        """By the share of the claim's words that a sentence has, plus its likeness in meaning."""
        weights = self._index.weights(words)
        candidates = self._statements
        if len(candidates) > _MOST_EMBEDDED:
            spread = candidates[:: len(candidates) // _EMBEDDED_OF_LONG]
            nearest = sorted(weights, key=lambda s: -weights[s])
            candidates = list(dict.fromkeys([*nearest, *spread]))[:_EMBEDDED_OF_LONG]
        if self._retriever:
            texts = {claim.text, *(statement.text for statement in candidates)}
            self._vectors |= self._retriever.embed(list(texts - self._vectors.keys()))
            for statement in candidates:
                weights[statement] += float(
                    self._vectors[statement.text] @ self._vectors[claim.text]
                )
        return sorted(candidates, key=lambda s: (-weights.get(s, 0), s.index))[:_MOST_TRIED]

    def _wanted(
        self, claim: Claim, evidence: list[Statement], ranked: list[Statement]
    ) -> Iterator[Statement]:
        """The most needed first."""
        yield from evidence
        for statement in evidence[:1]:
            yield from bearing_on(statement, self._statements, self._places[statement])
        yield from self._index.cover(content_lemmas(claim.context), 1)
        yield from ranked[:_MOST_EVIDENCE]
        # "He resigned" means little without the sentence before, and a question without its answer.
        for statement in evidence:
            yield from self._around(statement, 2 if statement.speaker else 1)
        yield from evidence[0].led[:_MOST_TRIED] if evidence else ()
        yield from self._statements[:1] if ranked else ()
        for statement in ranked[_MOST_EVIDENCE:]:
            yield from self._around(statement, 1 if statement.speaker else 0)

    def _around(self, statement: Statement, reach: int) -> list[Statement]:
        place = self._places[statement]
        return [statement, *self._statements[max(0, place - reach) : place + reach + 1]]

    def _filled(self, wanted: Iterable[Statement]) -> str:
        groups: list[set[Statement]] = []
        chosen, room = set[Statement](), self._limit
        for statement in wanted:
            group = {statement, *statement.governors} - chosen
            if group and (size := sum(map(self._size, group))) <= room:
                groups.append(group)
                chosen, room = chosen | group, room - size
        while self._count(text := _shown(chosen)) > self._limit:
            chosen -= groups.pop()
        return text


def _shown(statements: Iterable[Statement]) -> str:
    """Prose that repeats itself adds nothing, and makes a model doubt what it says."""
    distinct: dict[object, Statement] = {}
    for each in sorted(statements, key=lambda statement: statement.index):
        is_prose = each.block.kind == "paragraph" and not (each.speaker or each.led)
        key = (each.text, each.governors, each.block.quoted, each.passage) if is_prose else each
        distinct.setdefault(key, each)
    return render(distinct.values()).text
