"""The ladder's last rung: a source sentence, or the shortening of it that the model prefers."""

from collections.abc import Generator
from typing import Any

from ..support.clauses import cuts, tail_qualifies
from ..support.copies import copy_of
from ..support.lexicon import content_lemmas
from ..support.references import is_stranded
from ..support.salience import closeness, salience, topic_words
from ..support.statements import Statement
from ..support.verifier import Support, assess
from .lane import Lane
from .summary import Summary, Wording

Step = Generator[Any, Any, bool]
Wanted = list[frozenset[str]]
_TRIES = 6
# Of a long source, only this many sentences are weighed, nearest the drafts first.
_CONSIDERED = 40
# A copy replaces one sentence among others only if it has this share of that sentence's words.
_NEAR_ENOUGH = 0.5
# A lone copy this short seldom tells the story, so it may get a second, within the pair's limit.
_SHORT_WORDS, _PAIR_WORDS = 22, 50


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
            near = closeness(statement, wanted) >= _NEAR_ENOUGH
            if near and not repeats and (yield from self._add(statement, text)):
                return True
        return False

    def summarise(self, wanted: Wanted) -> Step:
        """Copy what best stands in for drafts of which nothing could be kept."""
        topic = topic_words(self._source.statements)
        ranked = sorted(self._options(wanted), key=lambda o: -salience(o[1], o[0], wanted, topic))
        for statement, text in ranked[:_TRIES]:
            if (yield from self._add(statement, text)):
                break
        else:
            return False
        length = len(self._summary.text.split())
        rest = [o for o in ranked if o[0] is not statement and not self._summary.says(o[1], 0.5)]
        rest = [o for o in rest if length + len(o[1].split()) <= _PAIR_WORDS]
        if rest and (length <= _SHORT_WORDS or self._source.speakers) and not self._summary.is_full:
            unsaid = [words - statement.lemmas for words in wanted]
            topic -= statement.lemmas
            second, _ = max(rest, key=lambda o: salience(o[1], o[0], unsaid, topic))
            if closeness(second, unsaid) > 0:
                yield from self._add_in_order(statement, second)
        return True

    def _add_in_order(self, first: Statement, second: Statement) -> Generator[Any, Any, None]:
        summary, statements = self._summary, [second]
        path, wordings = summary.path, list(summary.wordings)
        if second.index < first.index:
            summary.clear()
            statements.append(first)
        for statement in statements:
            text = self._copy(statement)
            if not (text and (yield from self._add(statement, text))):
                summary.path, summary.wordings = path, wordings
                return

    def _options(self, wanted: Wanted) -> list[tuple[Statement, str]]:
        near = [s for _, s in self._source.index.ranked(frozenset().union(*wanted))[:_CONSIDERED]]
        statements = {s.index: s for s in [*self._source.statements[:5], *near]}.values()
        return [(statement, text) for statement in statements if (text := self._copy(statement))]

    def _copy(self, statement: Statement) -> str | None:
        text = copy_of(statement, self._source, self._summary.text)
        # In the source's first sentence a pronoun is no more stranded here than there.
        stranded = text and is_stranded(text) and (statement.index or self._summary.wordings)
        small_talk = statement.speaker and len(statement.lemmas) < 2
        return (
            None
            if text is None or stranded or small_talk
            else self._lane.vocabulary.spellable(text)
        )

    def _add(self, statement: Statement, text: str) -> Step:
        lane, summary = self._lane, self._summary
        tokens = lane.vocabulary.encode_after(summary.path, text)
        if len(tokens) <= summary.room:
            support = Support(1.0, [statement], verbatim=True)
            return (yield from summary.add(Wording(text, "copied", tokens, support)))
        # Each shortening is a prefix, so one pass scores the full stop at every cut.
        fitting = tokens[: max(0, summary.room - 1)]
        offsets = [cut for cut in cuts(text) if not tail_qualifies(text, cut)]
        if not (fitting and offsets):
            return False
        yield from lane.write(summary.path, summary.path + tokens[: len(fitting) + 1])
        for short in lane.shortenings(summary.path, fitting, text, offsets)[:2]:
            wording = Wording(short, "copied")
            wording.support = yield from assess(short, self._source, 2.0, lane.threshold)
            if wording.support.score >= lane.threshold and (yield from summary.add(wording)):
                return True
        return False
