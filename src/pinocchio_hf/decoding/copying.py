"""The ladder's last rung: a source sentence, or the shortening of it that the model prefers."""

from collections.abc import Generator
from typing import Any

from ..checking.loading import is_in_english
from ..support.clauses import cuts, tail_qualifies
from ..support.copies import copy_of
from ..support.salience import Copy, closeness, selections, stands_alone
from ..text.lexicon import content_lemmas
from ..text.outline import Statement
from .judging import judge, judge_copy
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
        near = source.document.index.ranked(frozenset().union(*wanted))[:_CONSIDERED]
        copies = [(s, copy_of(s, source)) for s in dict.fromkeys([*source.statements[:5], *near])]
        # English loses little with its accents. Another language is garbled.
        return [
            (s, spelt)
            for s, text in copies
            if text and (spelt := spell(text, not is_in_english(text, source.document)))
        ]

    def _add(self, statement: Statement, text: str, shorten: bool = True) -> Step:
        lane, summary = self._lane, self._summary
        tokens = lane.vocabulary.encode_after(summary.path, text)
        if len(tokens) <= summary.room:
            wording = Wording(
                text, "copied", tokens, (yield from judge_copy(lane, text, statement))
            )
            is_fit = wording.passes(lane.threshold) and not summary.changes_subject(wording)
            return is_fit and (yield from summary.add(wording))
        # Each shortening is a prefix, so one pass scores the full stop at every cut.
        fitting = tokens[: max(0, summary.room - 1)]
        # A list that is cut short would look complete.
        offsets = [] if statement.leads else [n for n in cuts(text) if not tail_qualifies(text, n)]
        if statement.fragment or not (shorten and fitting and offsets):
            return False
        yield from lane.write(summary.path, summary.path + tokens[: len(fitting) + 1])
        for short in lane.shortenings(summary.path, fitting, text, offsets)[:2]:
            wording = Wording(short, "copied")
            (wording.support,) = yield from judge(lane, [short], [summary.last])
            if wording.passes(lane.threshold) and (yield from summary.add(wording)):
                return True
        return False
