"""`check()`: how well a source supports a summary, whoever wrote it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from .aliases import Span
from .policy import DEFAULT_CHECKER
from .report import Report, Sentence
from .support.clauses import claims
from .support.entailment import load_checker
from .support.lexicon import WORD, content_lemmas
from .support.questions import Asking, together
from .support.source import MAX_CHARACTERS, Source
from .support.verifier import audit

DEFAULT_THRESHOLD = 0.5
_MOST_CHARACTERS = {"source": MAX_CHARACTERS, "summary": 20_000}
_PAIRS_AT_ONCE = 32


def check(
    source: str | Sequence[str],
    summary: str | Sequence[str],
    *,
    checker: Any = DEFAULT_CHECKER,
    threshold: float = DEFAULT_THRESHOLD,
    allow: Sequence[str] = (),
    device: Any = None,
    precision: str | None = None,
) -> Any:
    """A `Report` with a verdict, a score, evidence per sentence and the unsupported spans.

    Two lists give a list of reports. So does one source with a list of summaries.
    """
    summaries = [summary] if isinstance(summary, str) else list(summary)
    sources = [source] * len(summaries) if isinstance(source, str) else list(source)
    _check_input(sources, summaries, threshold, allow)
    model = load_checker(checker, device, precision)

    @lru_cache(maxsize=1)
    def indexed(text: str) -> Source:
        return Source(text, allow, english_checker=model.reads_only_english)

    pairs, reports = list(zip(sources, summaries, strict=True)), []
    for first in range(0, len(pairs), _PAIRS_AT_ONCE):
        batch = pairs[first : first + _PAIRS_AT_ONCE]
        reports += model.run(together([_report(indexed(a), b, threshold) for a, b in batch]))
    return reports[0] if isinstance(summary, str) else reports


def _check_input(sources: list[Any], summaries: list[Any], threshold: float, allow: Any) -> None:
    if len(sources) != len(summaries):
        raise ValueError(f"there are {len(sources)} sources for {len(summaries)} summaries")
    if not 0 < threshold <= 1:
        raise ValueError(f"threshold must be above 0 and at most 1, not {threshold}")
    if isinstance(allow, str):
        raise ValueError("allow must be a list of strings, not one string")
    for name, texts in (("source", sources), ("summary", summaries)):
        for number, text in enumerate(texts, 1):
            which = f"{name} {number}" if len(texts) > 1 else f"the {name}"
            if not isinstance(text, str) or not text.strip():
                raise ValueError(f"{which} is empty or is not text")
            if len(text) > _MOST_CHARACTERS[name]:
                raise ValueError(f"{which} has more than {_MOST_CHARACTERS[name]:,} characters")


def _report(source: Source, summary: str, threshold: float) -> Asking[Report]:
    if not source.checker_can_read(summary):
        which = "summary" if source.is_english else "source"
        raise ValueError(f"the {which} is not in English: give a multilingual model as the checker")
    broken = [(found.start, found.end) for found in source.word_rules.violations(summary)]
    spans = claims(summary)
    sentences = yield from together(
        [_sentence(source, summary, span, broken, threshold) for span in spans]
    )
    score = min(sentence.score or 0.0 for sentence in sentences)
    supported = all(sentence.supported for sentence in sentences)
    return Report(
        summary, source.text, "check", supported=supported, score=score, sentences=sentences
    )


def _sentence(
    source: Source, summary: str, span: Span, broken: list[Span], threshold: float
) -> Asking[Sentence]:
    start, end = span
    unsupported = [(a, b) for a, b in broken if a < end and start < b]
    support = yield from audit(summary[start:end], source)
    # Whatever the checker thinks, a broken word rule stays under the threshold.
    score = support.score * threshold / 2 if unsupported else support.score
    if score < threshold and not unsupported:
        words = WORD.finditer(summary, start, end)
        new = [w.span() for w in words if not all(map(source.index.has, content_lemmas(w[0])))]
        unsupported = new or [span]
    evidence = sorted(statement.span for statement in support.evidence)
    return Sentence(summary[start:end], "model", score, evidence, score >= threshold, unsupported)
