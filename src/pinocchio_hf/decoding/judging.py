"""Putting the sentences of a summary in the making to the checker."""

from typing import NamedTuple

from ..checking.interface import Claim, Verdict
from ..checking.loading import can_read
from ..checking.questions import Asking, Question
from ..checking.verbatim import Setting, drops_box, proof
from ..support.clauses import is_malformed, runs_through_markup
from ..support.copies import cuts_list_short, needs_heading
from ..support.speech import speaks_unattributed
from ..text.blocks import ends_sentence
from ..text.language import mixes_in_english
from ..text.outline import Statement
from ..text.references import is_stranded
from .lane import Lane


class Support(NamedTuple):
    score: float
    evidence: list[Statement]
    #: The sentence is the source's own, word for word.
    verbatim: bool = False


# A longer source is mostly an article, whose sentences a summariser copies in numbers. To read the
# neighbours of each would take about as long as writing the summary.
_SHORT_SOURCE = 1_500
REFUSED = Support(0.0, [])


def judge(lane: Lane, sentences: list[str], before: list[str]) -> Asking[list[Support]]:
    """`before` has, for each sentence, the one that it will follow."""
    supports = [_settled(lane, text, last) for text, last in zip(sentences, before, strict=False)]
    asked = {
        n: Question(Claim(text, before[n] if is_stranded(text) else ""), lane.source.document)
        for n, text in enumerate(sentences)
        if supports[n] is None
    }
    verdicts = dict(zip(asked, (yield list(asked.values())) if asked else [], strict=True))
    return [
        known or _support(lane, text, verdicts[n])
        for n, (text, known) in enumerate(zip(sentences, supports, strict=True))
    ]


def judge_copy(lane: Lane, copy: str, original: Statement) -> Asking[Support]:
    document, evidence = lane.source.document, [original, *original.leads]
    if _is_proven(lane, original.text, ""):
        return Support(1.0, evidence, verbatim=True)
    if not can_read(lane.checker, copy, document):
        return Support(
            float(bool(proof(original.text, document, Setting(), False))), evidence, verbatim=True
        )
    (verdict,) = yield [Question(Claim(copy), document)]
    return Support(verdict.probability or 0.0, evidence, verbatim=not original.fragment)


def _is_proven(lane: Lane, text: str, before: str) -> bool:
    """A page's furniture is the source's own too. It has no full stop, or speaks to the reader."""
    document = lane.source.document
    is_plain = all(ends_sentence(each.text) for each in document.index.worded_as(text)[:1])
    if not is_plain or speaks_unattributed(text):
        return False
    return bool(proof(text, document, Setting(before=before), len(document.text) <= _SHORT_SOURCE))


def _settled(lane: Lane, text: str, before: str) -> Support | None:
    source = lane.source
    own = source.document.index.worded_as(text)[:1]
    if lane.breaks_word_rules(text) or runs_through_markup(text, source.text):
        return REFUSED
    if any(each.block.kind in ("heading", "header", "field") for each in own):
        return REFUSED
    if drops_box(text, source.document):
        return REFUSED
    # "Crash on saving" says the opposite without its "Fixed". The copy has the heading.
    if any(each.block.kind == "item" and needs_heading(each, source) for each in own):
        return REFUSED
    if _is_proven(lane, text, before):
        return Support(1.0, own, verbatim=True)
    if not can_read(lane.checker, text, source.document):
        is_own = proof(text, source.document, Setting(before=before), False)
        return Support(1.0, own, verbatim=True) if is_own else REFUSED
    if (not own and is_malformed(text)) or (source.speakers and speaks_unattributed(text)):
        return REFUSED
    return REFUSED if not source.is_english and mixes_in_english(text, source.words) else None


def _support(lane: Lane, text: str, verdict: Verdict) -> Support:
    """A sentence that claims nothing has no place in a summary that we write."""
    document = lane.source.document
    evidence = [each for span in verdict.evidence if (each := document.statement_at(span))]
    if cuts_list_short(text, evidence):
        return Support(0.0, evidence)
    verbatim = any(each.text[1:] == text[1:] and not each.fragment for each in evidence)
    return Support(verdict.probability or 0.0, evidence, verbatim)
