"""`check()`: how well a source supports a summary, whoever wrote it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from .aliases import Span
from .checking.claims import claim_at, copied_paragraph
from .checking.interface import DEFAULT_CHECKER, Checker, Verdict
from .checking.loading import can_read, load_checker
from .checking.questions import Question, answer
from .checking.verbatim import Setting, drops_box, proof
from .report import Report, Sentence
from .support.source import Source
from .text.claims import Claimed, read_claims
from .text.document import MAX_CHARACTERS, Document
from .text.index import wording
from .text.lexicon import content_lemmas
from .text.outline import Statement
from .text.passages import as_source
from .text.sentences import split_sentences

DEFAULT_THRESHOLD = 0.5
_LONGEST_SUMMARY = 20_000
_WHOLE_WORD = re.compile(r"[£$€¥#@]?\w+(?:[-'’.,:/]\w+)*%?")
_AMOUNT = re.compile(r"[%£$€¥]|illion")
#: A text, or a list of passages.
Text = str | Sequence[str]


def check(
    source: Text | Sequence[Text],
    summary: str | Sequence[str],
    *,
    checker: Any = DEFAULT_CHECKER,
    threshold: float = DEFAULT_THRESHOLD,
    allow: Sequence[str] = (),
    device: Any = None,
    precision: str | None = None,
) -> Any:
    """A `Report` with a verdict, a score, evidence per sentence and the unsupported spans.

    A source is a text or a list of passages. A list of summaries, with one text or a list of as
    many sources, gives a list of reports. There, a pair that cannot be checked has an `error`.
    """
    is_one = isinstance(summary, str)
    summaries = [summary] if is_one else list(summary)
    sources = [source] * len(summaries) if is_one or isinstance(source, str) else list(source)
    if len(sources) != len(summaries):
        raise ValueError(f"there are {len(sources)} sources for {len(summaries)} summaries")
    if not 0 < threshold <= 1:
        raise ValueError(f"threshold must be above 0 and at most 1, not {threshold}")
    if isinstance(allow, str):
        raise ValueError("allow must be a list of strings, not one string")

    @lru_cache(maxsize=1)
    def indexed(text: str, passages: object) -> Source:
        return Source(text, allow)

    reports = []
    for given, text in zip(sources, summaries, strict=True):
        try:
            joined = _checked(given, text)
            checker = load_checker(checker, device, precision)
            read = indexed(joined, getattr(joined, "spans", None))
            reports.append(_report(read, str(text), checker, threshold))
        except BadPair as error:
            if is_one:
                raise
            shown = [each if isinstance(each, str) else "" for each in (text, given)]
            reports.append(Report(shown[0], shown[1], "check", supported=False, error=str(error)))
    return reports[0] if is_one else reports


class BadPair(ValueError):
    """This source and summary cannot be checked, though others may be."""


def _checked(source: object, summary: object) -> str:
    try:
        joined = as_source(source)
    except TypeError:
        joined = ""
    for name, text, most in (
        ("source", joined, MAX_CHARACTERS),
        ("summary", summary, _LONGEST_SUMMARY),
    ):
        if not isinstance(text, str) or not text.strip():
            raise BadPair(f"the {name} is empty or is not text")
        if len(text) > most:
            raise BadPair(f"the {name} has more than {most:,} characters")
        if re.search("[\ud800-\udfff]", text):
            raise BadPair(f"the {name} has half of a surrogate pair, which is no character")
    return joined


def _report(source: Source, summary: str, checker: Checker, threshold: float) -> Report:
    read = read_claims(summary)
    texts = [each.statement.text for each in read]
    # The sentences of a quotation are one claim here, and several in the source.
    beside = {wording(t[a:b]) for t in texts for a, b in [(0, len(t)), *split_sentences(t)]}
    cited = [source.cited(each.cited) for each in read]
    wholes = [copied_paragraph(c.statement, s.document) for c, s in zip(read, cited, strict=True)]
    claims = [whole or claim_at(read, number) for number, whole in enumerate(wholes)]
    settled = []
    for number, (each, own) in enumerate(zip(read, cited, strict=True)):
        setting = Setting(each.statement, beside, texts[number - 1] if number else "")
        is_readable = can_read(checker, each.statement.text, source.document)
        settled.append(_settled(each, own.document, setting, is_readable))
    if None in settled and not can_read(checker, summary, source.document):
        which = "summary" if source.is_english else "source"
        raise BadPair(f"the {which} is not in English, and this checker reads nothing else")
    asked = {
        n: Question(claim, cited[n].document)
        for n, claim in enumerate(claims)
        if settled[n] is None and can_read(checker, claim.text, source.document)
    }
    answers = dict(zip(asked, answer(checker, list(asked.values())), strict=True))
    sentences = []
    for n in sorted(range(len(read)), key=lambda n: read[n].statement.span):
        statement = read[n].statement
        verdict = settled[n] or answers.get(n, Verdict(0.0))
        if wholes[n]:
            verdict = replace(verdict, unsupported=())
        elif n in answers:
            shift = len(claims[n].text) - len(statement.text)
            verdict = _under_word_rules(verdict, statement.text, shift, cited[n], threshold)
        sentences.append(_sentence(summary, statement, cited[n], verdict, threshold))
    scores = [sentence.score for sentence in sentences if sentence.score is not None]
    return Report(
        summary,
        source.text,
        "check",
        supported=min(scores) >= threshold if scores else None,
        score=min(scores, default=None),
        sentences=sentences,
        passages=source.passages,
    )


def _settled(
    claim: Claimed, document: Document, setting: Setting, thorough: bool
) -> Verdict | None:
    """The verdict on a sentence that needs no checker."""
    statement = claim.statement
    if not re.search(r"[^\W_]", statement.text) or claim.names_columns:
        return Verdict(None)
    asides = (block.content.text for block in document.blocks if block.aside)
    if claim.is_aside and any(statement.text in text for text in asides):
        return Verdict(None)  # The source strikes out or hides the same words.
    if not document.statements:  # It cites a passage that is not there.
        return Verdict(0.0)
    failure = drops_box(statement.text, document, statement)
    return failure or proof(statement.text, document, setting, thorough)


def _under_word_rules(
    verdict: Verdict, text: str, shift: int, source: Source, threshold: float
) -> Verdict:
    """Whatever the checker thinks, a broken word rule stays under the threshold.

    `text` starts `shift` characters into the claim that the checker was given.
    """
    if (score := verdict.probability) is None:
        # A heading may count its points, but an amount that the source lacks is a claim.
        amounts = [(v.start, v.end) for v in source.violations(text) if v.kind == "number"]
        amounts = [span for span in amounts if _AMOUNT.search(text, *span)]
        return Verdict(0.0, verdict.evidence, amounts) if amounts else verdict
    marked = [(a - shift, b - shift) for a, b in verdict.unsupported if score < threshold]
    if broken := source.violations(text):
        score, marked = score * threshold / 2, [*marked, *((v.start, v.end) for v in broken)]
    return Verdict(score, verdict.evidence, marked)


def _sentence(
    summary: str, claim: Statement, source: Source, verdict: Verdict, threshold: float
) -> Sentence:
    text, score = summary[slice(*claim.span)], verdict.probability
    if score is None:
        return Sentence(text)
    evidence, unsupported = sorted(verdict.evidence), []
    if score < threshold:
        words, has = _WHOLE_WORD.finditer(claim.text), source.document.index.has
        new = (word.span() for word in words if not all(map(has, content_lemmas(word[0]))))
        marked = _whole_words(claim.text, verdict.unsupported or list(new))
        unsupported = sorted(claim.content.span(*span) for span in marked) or [claim.span]
    passages = source.passages_of(evidence)
    return Sentence(text, "model", score, evidence, score >= threshold, unsupported, [], passages)


def _whole_words(text: str, spans: Sequence[Span]) -> list[Span]:
    """The words that the spans touch. Neighbours become one span."""
    merged: list[Span] = []
    for word in _WHOLE_WORD.finditer(text):
        if any(start < word.end() and word.start() < end for start, end in spans):
            follows = merged and text[merged[-1][1] : word.start()] == " "
            merged.append((merged.pop()[0] if follows else word.start(), word.end()))
    return merged
