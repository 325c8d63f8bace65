"""`check()`: how well a source supports a summary, whoever wrote it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from .aliases import Span
from .checking.interface import DEFAULT_CHECKER, Checker, Claim, Verdict
from .checking.loading import can_read, load_checker
from .checking.questions import Question, answer
from .checking.verbatim import proof
from .report import Report, Sentence
from .support.source import Source
from .text.claims import Claimed, read_claims
from .text.document import MAX_CHARACTERS
from .text.index import wording
from .text.lexicon import content_lemmas
from .text.outline import Statement
from .text.passages import as_source
from .text.references import is_stranded

DEFAULT_THRESHOLD = 0.5
_LONGEST_SUMMARY = 20_000
_WHOLE_WORD = re.compile(r"[£$€¥#@]?\w+(?:[-'’.,:/]\w+)*%?")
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
    claims = read_claims(summary)
    beside = {wording(claim.statement.text) for claim in claims}
    cited = [source.cited(claim.cited) for claim in claims]
    verdicts = [_settled(c, own, beside) for c, own in zip(claims, cited, strict=True)]
    asked = {
        n: Question(Claim(_spoken(claim.statement), _context(claims, n)), cited[n].document)
        for n, claim in enumerate(claims)
        if verdicts[n] is None
    }
    if asked and not can_read(checker, summary, source.document):
        which = "summary" if source.is_english else "source"
        raise BadPair(f"the {which} is not in English, and this checker reads nothing else")
    for n in [
        n for n, (claim, document) in asked.items() if not can_read(checker, claim.text, document)
    ]:
        verdicts[n] = Verdict(0.0)
        del asked[n]
    answers = dict(zip(asked, answer(checker, list(asked.values())), strict=True))
    sentences = [
        _sentence(
            summary, claim.statement, cited[n], verdicts[n] or answers[n], n in asked, threshold
        )
        for n, claim in sorted(enumerate(claims), key=lambda each: each[1].statement.span)
    ]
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


def _settled(claim: Claimed, source: Source, beside: set[str]) -> Verdict | None:
    statement = claim.statement
    if not re.search(r"[^\W_]", statement.text) or claim.names_columns:
        return Verdict(None)
    if not source.document.statements:  # It cites a passage that is not there.
        return Verdict(0.0)
    # A heading of the summary's own takes nothing from a sentence that the source asserts.
    is_framed = statement.speaker or statement.unticked or statement.leads
    frames = [statement] if is_framed else [statement, None]
    found = (proof(statement.text, source.document, frame, beside) for frame in frames)
    return next(filter(None, found), None)


def _spoken(statement: Statement) -> str:
    """With its speaker or its empty box, which change what it says."""
    marks = [
        f"{statement.speaker}:" if statement.speaker else "",
        statement.block.mark * statement.unticked,
    ]
    return " ".join([*filter(None, marks), statement.text])


def _context(claims: list[Claimed], number: int) -> str:
    own = claims[number].statement
    before = claims[number - 1].statement if number and is_stranded(own.text) else None
    return " ".join(each.text for each in dict.fromkeys([*own.governors[-1:], before]) if each)


def _sentence(
    summary: str, claim: Statement, source: Source, verdict: Verdict, judged: bool, threshold: float
) -> Sentence:
    text, score = summary[slice(*claim.span)], verdict.probability
    if score is None:
        return Sentence(text)
    shift = len(_spoken(claim)) - len(claim.text)
    marked = [(a - shift, b - shift) for a, b in verdict.unsupported if score < threshold]
    if judged and (broken := source.violations(claim.text)):
        # Whatever the checker thinks, a broken word rule stays under the threshold.
        score, marked = score * threshold / 2, [*marked, *((v.start, v.end) for v in broken)]
    if score < threshold and not marked:
        words = _WHOLE_WORD.finditer(claim.text)
        has = source.document.index.has
        marked = [word.span() for word in words if not all(map(has, content_lemmas(word[0])))]
    spans = [claim.content.span(*span) for span in _whole_words(claim.text, marked)]
    passes = score >= threshold
    evidence = sorted(verdict.evidence)
    unsupported = [] if passes else sorted(spans) or [claim.span]
    cites = source.passages_of(evidence)
    return Sentence(text, "model", score, evidence, passes, unsupported, passages=cites)


def _whole_words(text: str, spans: Sequence[Span]) -> list[Span]:
    """The words that the spans touch. Neighbours become one span."""
    merged: list[Span] = []
    for word in _WHOLE_WORD.finditer(text):
        if any(start < word.end() and word.start() < end for start, end in spans):
            follows = merged and text[merged[-1][1] : word.start()] == " "
            merged.append((merged.pop()[0] if follows else word.start(), word.end()))
    return merged
