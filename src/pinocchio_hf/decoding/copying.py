"""The ladder's last rung: a source sentence, or the shortening of it that the model prefers."""

from collections.abc import Generator
from typing import Any

from ..support.clauses import cuts, tail_qualifies
from ..support.copies import copy_of
from ..support.lexicon import content_lemmas
from ..support.salience import Copy, closeness, selections, stands_alone
from ..support.statements import Statement
from ..support.verifier import FULL_TRUST, Support, assess, assess_excerpt
from .lane import Lane
from .summary import Summary, Wording

Step = Generator[Any, Any, bool]
Wanted = list[frozenset[str]]
# Of a long source, only this many sentences are weighed, nearest the drafts first.
_CONSIDERED = 40
# A copy replaces one sentence among others only if it has this share of that sentence's words.
_NEAR_ENOUGH = 0.5


class Copier:
    def __init__(self, lane: Lane, summary: Summary) -> None:
        self._lane, self._summary, self._source = lane, summary, lane.source

    def replace(self, sentence: str, later: list[str]) -> Step:
        """Copy the evidence of one failed sentence, unless the summary says it, or soon will."""
        wanted = [frozenset(content_lemmas(sentence))]
        coming = [frozenset(content_lemmas(text)) for text in later]
        ranked = sorted(self._options(wanted), key=lambda o: -closeness(o[0], wanted))
        for statement, text in ranked[:2]:
            repeats = self._summary.says(text, 0.4) or any(
                closeness(statement, [words]) > 0.6 for words in coming
            )
            fits = closeness(statement, wanted) >= _NEAR_ENOUGH and stands_alone(text)
            if fits and not repeats and (yield from self._add(statement, text)):
                return True
        return False

    def summarise(self, wanted: Wanted) -> Step:
        """Copy what best stands in for drafts of which nothing could be kept."""
        summary, options = self._summary, self._options(wanted)
        most = 1 if self._lane.policy.max_sentences == 1 else 2
        for choice in selections(options, wanted, self._source.statements, most):
            for statement, text in choice:
                if not (yield from self._add(statement, text, shorten=len(choice) == 1)):
                    summary.clear()
                    break
            else:
                return True
        return False

    def _options(self, wanted: Wanted) -> list[Copy]:
        source, spell = self._source, self._lane.vocabulary.spellable
        near = source.index.ranked(frozenset().union(*wanted))[:_CONSIDERED]
        copies = [(s, copy_of(s, source)) for s in dict.fromkeys([*source.statements[:5], *near])]
        # English loses little with its accents. Another language is garbled.
        return [
            (s, spelt)
            for s, text in copies
            if text and (spelt := spell(text, not source.reads_as_english(text)))
        ]

    def _add(self, statement: Statement, text: str, shorten: bool = True) -> Step:
        lane, summary = self._lane, self._summary
        tokens = lane.vocabulary.encode_after(summary.path, text)
        if len(tokens) <= summary.room:
            support = Support(1.0, statement.with_leads, verbatim=True)
            if statement.fragment:
                support = yield from assess_excerpt(text, statement, self._source)
            wording = Wording(text, "copied", tokens, support)
            return support.score >= lane.threshold and (yield from summary.add(wording))
        # Each shortening is a prefix, so one pass scores the full stop at every cut.
        fitting = tokens[: max(0, summary.room - 1)]
        offsets = [cut for cut in cuts(text) if not tail_qualifies(text, cut)]
        if statement.fragment or not (shorten and fitting and offsets):
            return False
        yield from lane.write(summary.path, summary.path + tokens[: len(fitting) + 1])
        for short in lane.shortenings(summary.path, fitting, text, offsets)[:2]:
            wording = Wording(short, "copied")
            wording.support = yield from assess(short, self._source, FULL_TRUST, lane.threshold)
            if wording.support.score >= lane.threshold and (yield from summary.add(wording)):
                return True
        return False
