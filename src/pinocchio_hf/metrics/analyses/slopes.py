"""Figure 2: whether outputs lean on frequent n-grams more than references do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...text.lexicon import plain_words
from ..ngrams import Ngrams, ngrams
from .drawing import label, legend, panels
from .result import Analysis, p_value, percent, table
from .texts import Systems, Texts, column, columns

LEVEL = 0.05
_FEWEST_POINTS = 3
Points = tuple[Sequence[float], Sequence[float]]


@dataclass(frozen=True)
class Spectrum:
    """`counts[i]` different n-grams occur `frequencies[i]` times each."""

    frequencies: list[int]
    counts: list[int]
    #: Of log count on log frequency, in base 10. None with under three frequencies.
    slope: float | None
    intercept: float | None
    #: The share of the occurrences that are of an n-gram seen more than once.
    repeated: float | None


@dataclass(frozen=True)
class SlopePair:
    system: str
    n: int
    rows: int
    outputs: Spectrum
    references: Spectrum
    p: float | None


@dataclass(frozen=True)
class Slopes(Analysis):
    pairs: list[SlopePair]

    def __str__(self) -> str:
        header = ["n", "system", "rows", "slope", "references'", "p", "repeated", "references'"]
        lines = [
            [x.n, x.system, x.rows, x.outputs.slope, x.references.slope, p_value(x.p, LEVEL)]
            + [percent(x.outputs.repeated), percent(x.references.repeated)]
            for x in self.pairs
        ]
        notes = [
            "A slope nearer to 0 leans more on frequent n-grams.",
            f"* p < {LEVEL}, ANCOVA, against the references of the same rows.",
        ]
        if any(pair.p is None for pair in self.pairs):
            notes.append("Where there is no p, too few n-grams repeat: use more rows.")
        return "\n".join([table(header, lines), "", *notes])

    def _draw(self, figure: Any) -> None:
        pairs = sorted(self.pairs, key=lambda pair: pair.system)
        for axes, pair in zip(panels(figure, len(pairs), 3.0, 3.6), pairs, strict=True):
            _draw_spectrum(axes, pair.references, "references", "o", "C0")
            _draw_spectrum(axes, pair.outputs, "outputs", "x", "C1")
            test = "too few repeats"
            if pair.p is not None:
                test = f"{pair.outputs.slope:.2f} against {pair.references.slope:.2f}"
                test += f", p = {pair.p:.2g}"
            axes.set(xscale="log", yscale="log", xlabel="occurrences", ylabel="different n-grams")
            axes.set_title(f"{label(pair.system)}, {pair.n}-grams\n{test}")
            axes.xaxis.set_major_formatter("{x:g}")
            axes.tick_params(which="minor", labelbottom=False, labelleft=False)
        legend(figure, axes.collections)


def ngram_slopes(references: Texts, outputs: Systems, orders: Sequence[int] = (1, 2, 3)) -> Slopes:
    """Fits a power law to how many n-grams have each frequency, and compares the slopes.

    A slope changes with the amount of text, so each system meets the references of just the
    rows that it answered.
    """
    if not orders or min(orders) < 1:
        raise ValueError("orders must be whole numbers above 0")
    targets = [plain_words(text) for text in column("references", references)]
    pairs = []
    for name, texts in columns(outputs, "outputs", len(targets)).items():
        rows = [(a, b) for a, b in zip(map(plain_words, texts), targets, strict=True) if a and b]
        if not rows:
            raise ValueError(f"no row has both a reference and a summary by {name}")
        for n in orders:
            ours, theirs = (_spectrum(side, n) for side in zip(*rows, strict=True))
            fitted = ours.slope is not None and theirs.slope is not None
            p = compare_slopes(_points(ours), _points(theirs)) if fitted else None
            pairs.append(SlopePair(name, n, len(rows), ours, theirs, p))
    return Slopes(sorted(pairs, key=lambda pair: pair.n))


def compare_slopes(first: Points, second: Points) -> float:
    """ANCOVA's p for the slopes of two sets of (xs, ys) being equal: its interaction term."""
    from scipy import stats

    residual = inverse_spread = 0.0
    slopes = []
    for xs, ys in first, second:
        if len(set(xs)) < _FEWEST_POINTS:
            raise ValueError(f"a line needs at least {_FEWEST_POINTS} different xs to be tested")
        fit = stats.linregress(xs, ys)
        slopes.append(fit.slope)
        residual += np.sum((np.subtract(ys, fit.intercept) - np.multiply(xs, fit.slope)) ** 2)
        inverse_spread += 1 / (len(xs) * np.var(xs))
    freedom = len(first[0]) + len(second[0]) - 4
    if not residual:
        return float(np.isclose(*slopes))
    ratio = (slopes[0] - slopes[1]) ** 2 / (inverse_spread * residual / freedom)
    return float(stats.f.sf(ratio, 1, freedom))


def _spectrum(texts: Sequence[list[str]], n: int) -> Spectrum:
    from scipy import stats

    seen: Ngrams = Counter()
    for words in texts:
        seen.update(ngrams(words, n))
    spectrum = Counter(seen.values())
    frequencies = sorted(spectrum)
    counts = [spectrum[frequency] for frequency in frequencies]
    repeated = 1 - spectrum[1] / seen.total() if seen else None
    if len(frequencies) < _FEWEST_POINTS:
        return Spectrum(frequencies, counts, None, None, repeated)
    fit = stats.linregress(np.log10(frequencies), np.log10(counts))
    return Spectrum(frequencies, counts, float(fit.slope), float(fit.intercept), repeated)


def _points(spectrum: Spectrum) -> Points:
    return np.log10(spectrum.frequencies).tolist(), np.log10(spectrum.counts).tolist()


def _draw_spectrum(axes: Any, spectrum: Spectrum, name: str, marker: str, colour: str) -> None:
    points = spectrum.frequencies, spectrum.counts
    axes.scatter(*points, s=14, c=colour, marker=marker, alpha=0.7, label=name)
    axes.update_datalim([(1, 1), (10, 10)])  # A logarithmic axis cannot be empty.
    if spectrum.slope is not None and spectrum.intercept is not None:
        ends = np.array([spectrum.frequencies[0], spectrum.frequencies[-1]], dtype=float)
        axes.plot(ends, 10**spectrum.intercept * ends**spectrum.slope, colour, linewidth=1)
