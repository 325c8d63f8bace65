"""Table 7: the stock phrases that a model repeats from its training targets."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ...text.lexicon import fold
from .drawing import bars, bars_height, label, legend
from .phrase_mining import shared_phrases
from .result import Analysis, table
from .texts import Systems, Texts, column, columns, not_one_text, user_pattern

# A phrase is read by people, so "world's" and "2,000" stay whole.
_WORD = re.compile(r"[^\W_]++(?:(?:'|(?<=\d)[.,](?=\d))[^\W_]++)*+")
#: Whether each output is fully supported, or None where it was not judged.
Verdicts = Sequence[bool | None]


@dataclass(frozen=True)
class StockPhrase:
    phrase: str
    #: How many training targets have it, and how many outputs.
    training: int
    outputs: int
    #: Of those outputs: how many have it in their source too, were judged, and were consistent.
    in_source: int | None
    judged: int | None
    consistent: int | None
    example: str | None


@dataclass(frozen=True)
class SystemPhrases:
    outputs: int
    phrases: list[StockPhrase]


@dataclass(frozen=True)
class StockPhrases(Analysis):
    targets: int
    systems: dict[str, SystemPhrases]

    def __str__(self) -> str:
        return "\n\n".join(self._table(name, found) for name, found in self.systems.items())

    def _table(self, name: str, found: SystemPhrases) -> str:
        header = [f"phrase of {name}", f"of {self.targets} targets", f"of {found.outputs} outputs"]
        lines = [
            [p.phrase, p.training, p.outputs, p.in_source]
            + [None if p.judged is None else f"{p.consistent} of {p.judged}"]
            for p in found.phrases
        ]
        if not lines:
            return table([header[0]], [["none is repeated in both the outputs and the targets"]])
        return table([*header, "in their source", "consistent"], lines)

    def _draw(self, figure: Any) -> None:
        heights = [bars_height(2 * len(found.phrases)) - 0.6 for found in self.systems.values()]
        figure.set_size_inches(8, sum(heights) + 0.6)
        grid = figure.subplots(len(heights), squeeze=False, sharex=True, height_ratios=heights)
        for axes, (name, found) in zip(grid.flat, self.systems.items(), strict=True):
            shares = {
                "training targets": [p.training / self.targets for p in found.phrases],
                "outputs": [p.outputs / found.outputs for p in found.phrases],
            }
            bars(axes, [p.phrase for p in found.phrases], shares, "{:.1%}")
            axes.set_title(f"{label(name)}: share of texts with the phrase")
            if found.phrases and not figure.legends:
                legend(figure, axes.containers)


def stock_phrases(
    targets: Texts,
    outputs: Systems,
    patterns: Sequence[str] = (),
    *,
    sources: Texts | None = None,
    consistent: Mapping[str, Verdicts] | Verdicts | None = None,
    top: int = 10,
) -> StockPhrases:
    """Counts each of `patterns`, regular expressions, in the training targets and the outputs.

    With none, it finds each system's `top` phrases itself. `sources` and `consistent` are row for
    row with the outputs.
    """
    if top < 1:
        raise ValueError(f"top must be above 0, not {top}")
    searches = {p: user_pattern(p).search for p in not_one_text("patterns", patterns)}
    given = None if sources is None else column("sources", sources)
    named = columns(outputs, "outputs", len(given) if given else None)
    verdicts = _verdicts(consistent, named)

    def searched(texts: list[str]) -> list[str]:
        return texts if searches else [f" {' '.join(_WORD.findall(fold(text)))} " for text in texts]

    training = searched([text for text in column("targets", targets) if text])
    articles = given and searched(given)
    systems = {}
    for name, texts in named.items():
        written, phrases = searched(texts), []
        for phrase, has in (searches or _mined(training, written, top)).items():
            rows = [n for n, text in enumerate(written) if texts[n] and has(text)]
            judged = [verdicts[name][n] for n in rows] if name in verdicts else None
            found = StockPhrase(
                phrase,
                training=sum(bool(has(text)) for text in training),
                outputs=len(rows),
                in_source=sum(bool(has(articles[n])) for n in rows) if articles else None,
                judged=None if judged is None else len(judged) - judged.count(None),
                consistent=None if judged is None else judged.count(True),
                example=texts[rows[0]] if rows else None,
            )
            phrases.append(found)
        systems[name] = SystemPhrases(sum(map(bool, texts)), phrases)
    return StockPhrases(len(training), systems)


def _mined(targets: list[str], outputs: list[str], top: int) -> dict[str, Callable[[str], bool]]:
    def test(phrase: str) -> Callable[[str], bool]:
        return lambda text: f" {phrase} " in text

    found = shared_phrases([t.split() for t in targets], [t.split() for t in outputs])
    return {phrase: test(phrase) for phrase in map(" ".join, islice(found, top))}


def _verdicts(
    given: Mapping[str, Verdicts] | Verdicts | None, outputs: dict[str, list[str]]
) -> dict[str, list[bool | None]]:
    if given is None:
        return {}
    if not isinstance(given, Mapping) and len(outputs) > 1:
        raise ValueError("with several systems, give consistent by the name of each")
    named = given if isinstance(given, Mapping) else dict.fromkeys(outputs, given)
    for name, verdicts in named.items():
        if len(verdicts) != len(outputs.get(name, ())):
            raise ValueError(f"consistent needs a verdict for each row of a system, {name!r}")
        if any(verdict not in (True, False, None) for verdict in verdicts):
            raise ValueError("consistent takes True, False or None, not ratings")
    return {name: list(verdicts) for name, verdicts in named.items()}
