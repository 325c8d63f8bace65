"""Table 6, left: a data set's abstractiveness."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from ...text.lexicon import plain_words
from ..ngrams import new_share
from .drawing import bars, bars_height, legend, panels
from .result import Analysis, percent, table
from .texts import Systems, Texts, columns, source_column

ORDERS = (1, 2, 3, 4)
TOKENS: dict[str, Callable[[str], list[str]]] = {"words": plain_words, "spaces": str.split}


@dataclass(frozen=True)
class Novelty:
    rows: int
    #: For n from 1 to 4. None if no summary is that long.
    new_ngrams: list[float | None]
    average: float | None


@dataclass(frozen=True)
class Abstractiveness(Analysis):
    tokens: str
    summaries: dict[str, Novelty]

    def __str__(self) -> str:
        lines = [
            [name, found.rows, *map(percent, [*found.new_ngrams, found.average])]
            for name, found in self.summaries.items()
        ]
        header = ["summaries", "rows", *(f"new {n}-grams" for n in ORDERS), "average"]
        return f"{table(header, lines)}\n\ntokens: {self.tokens}"

    def _draw(self, figure: Any) -> None:
        (axes,) = panels(figure, 1, bars_height(5 * len(self.summaries)))
        shares = {name: found.new_ngrams for name, found in self.summaries.items()}
        bars(axes, [f"{n}-grams" for n in ORDERS], shares)
        axes.set(xlim=(0, 1.08), title="Share of a summary's n-grams that its source lacks")
        legend(figure, axes.containers)


def abstractiveness(sources: Texts, summaries: Systems, tokens: str = "words") -> Abstractiveness:
    """The mean share of a summary's n-grams that are not in its source.

    `tokens="words"` ignores case, accents and punctuation. `"spaces"` only splits at white space.
    """
    if tokens not in TOKENS:
        raise ValueError(f"tokens must be {' or '.join(TOKENS)}, not {tokens!r}")
    texts = source_column(sources)
    named = columns(summaries, "references", len(texts))
    return Abstractiveness(
        tokens, {name: _novelty(texts, written, TOKENS[tokens]) for name, written in named.items()}
    )


def _novelty(
    sources: list[str], summaries: list[str], split: Callable[[str], list[str]]
) -> Novelty:
    pairs = ((split(a), split(b)) for a, b in zip(summaries, sources, strict=True) if a)
    rows = [[new_share(summary, source, n) for n in ORDERS] for summary, source in pairs]
    counted = [[x for x in shares if x is not None] for shares in zip(*rows, strict=True)]
    means = [fmean(shares) if shares else None for shares in counted]
    return Novelty(len(rows), means, fmean(map(fmean, counted)) if all(counted) else None)
