"""Each measure, row by row, as a (total, weight) pair. A set's score is the ratio of the sums."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from ..report import Origin
from ..text.lexicon import plain_words
from ..text.sentences import split_sentences
from .ngrams import new_share

ROUGE_TYPES = ("rouge1", "rouge2", "rougeL", "rougeLsum")
Tally = tuple[float, float]
Tallies = dict[str, Tally]
NOT_COUNTED = (0.0, 0.0)


@dataclass(frozen=True)
class Output:
    """What one system gave for one source. No text is an abstention."""

    text: str | None
    backtracks: int | None = None
    origins: Sequence[str] | None = None

    @property
    def answer(self) -> str:
        return (self.text or "").strip()


def answered(output: Output) -> Tallies:
    return {
        "answered": (bool(output.answer), 1),
        "words": _tally(len(output.answer.split()) or None),
    }


def rouge(output: Output, reference: str | None) -> Tallies:
    """Stemmed F1. An abstention scores 0, and a row without a reference is not counted."""
    if not reference or not reference.strip():
        return dict.fromkeys(ROUGE_TYPES, NOT_COUNTED)
    scores = rouge_scorer().score(_sentence_a_line(reference), _sentence_a_line(output.answer))
    return {name: (scores[name].fmeasure, 1) for name in ROUGE_TYPES}


def new_ngrams(output: Output, source: str) -> Tallies:
    written, known = plain_words(output.answer), plain_words(source)
    return {f"new_{n}grams": _tally(new_share(written, known, n)) for n in range(1, 5)}


def search(output: Output) -> Tallies:
    """Backtracks per answer, and each origin's share of the sentences."""
    origins = list(output.origins or ()) if output.answer else []
    return {
        "backtracks": _tally(output.backtracks if output.answer else None),
        **{f"origin_{name}": (origins.count(name), len(origins)) for name in get_args(Origin)},
    }


def by_measure(rows: Iterable[Tallies]) -> dict[str, list[Tally]]:
    columns: dict[str, list[Tally]] = {}
    for row in rows:
        for name, tally in row.items():
            columns.setdefault(name, []).append(tally)
    return columns


@cache
def rouge_scorer() -> Any:
    try:
        from rouge_score import rouge_scorer, tokenizers
    except ImportError as error:
        raise ImportError("ROUGE needs rouge-score: pip install rouge-score") from error
    # Left to make its own tokenizer, the scorer logs that, which configures the root logger.
    tokenizer = tokenizers.DefaultTokenizer(use_stemmer=True)
    return rouge_scorer.RougeScorer(ROUGE_TYPES, tokenizer=tokenizer)


def _tally(value: float | None) -> Tally:
    return NOT_COUNTED if value is None else (value, 1)


def _sentence_a_line(text: str) -> str:
    return "\n".join(" ".join(text[start:end].split()) for start, end in split_sentences(text))
