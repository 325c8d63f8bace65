"""The measures as `evaluate.Metric` classes, which need nothing from the Hub."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, ClassVar

import evaluate
from datasets import Features, Value
from datasets import Sequence as ListOf

from . import measures
from .bootstrap import ratio
from .comparison import paired
from .measures import Output, Tallies, by_measure


class _RowMetric(evaluate.Metric):
    """Gives a number for each measure, or with `baseline=` texts a paired estimate for each."""

    #: The inputs beside `predictions`, in the order that `_measure` takes them.
    inputs: ClassVar[dict[str, Any]] = {}

    def _measure(self, text: str | None, *inputs: Any) -> Tallies:
        return measures.answered(Output(text))

    def _info(self) -> Any:
        return evaluate.MetricInfo(
            description=self.__doc__,
            citation="",
            features=Features({"predictions": Value("string"), **self.inputs}),
        )

    def _compute(
        self,
        predictions: Sequence[str | None],
        baseline: Sequence[str | None] | None = None,
        **inputs: Sequence[Any],
    ) -> dict[str, Any]:
        if unknown := inputs.keys() - self.inputs.keys():
            raise TypeError(f"{type(self).__name__} takes no {', '.join(sorted(unknown))}")
        columns = [inputs[name] for name in self.inputs]
        rows = list(map(self._measure, predictions, *columns))
        if baseline is None:
            return {name: ratio(tallies) for name, tallies in by_measure(rows).items()}
        if len(baseline) != len(rows):
            raise ValueError(f"baseline has {len(baseline)} rows, but predictions has {len(rows)}")
        theirs = map(self._measure, baseline, *columns)
        estimates = paired(_with_answers(rows, predictions), _with_answers(theirs, baseline))
        return {name: asdict(found) for name, found in estimates.items()}


class Answered(_RowMetric):
    """The share of `predictions` that are not empty, and their mean length in words."""


class Rouge(_RowMetric):
    """Stemmed ROUGE F1 of `predictions` against `references`. An empty prediction scores 0."""

    inputs = {"references": Value("string")}

    def _measure(self, text: str | None, *inputs: Any) -> Tallies:
        return measures.rouge(Output(text), *inputs)


class NewNgrams(_RowMetric):
    """The mean share of a prediction's 1- to 4-grams that are not in its row of `sources`."""

    inputs = {"sources": Value("string")}

    def _measure(self, text: str | None, *inputs: Any) -> Tallies:
        return measures.new_ngrams(Output(text), *inputs)


class Search(_RowMetric):
    """Mean `backtracks` per answer, and the share of sentences of each of the `origins`."""

    inputs = {"backtracks": Value("int64"), "origins": ListOf(Value("string"))}

    def _measure(self, text: str | None, *inputs: Any) -> Tallies:
        return measures.search(Output(text, *inputs))

    def _compute(self, *args: Any, **inputs: Any) -> dict[str, Any]:
        if "baseline" in inputs:
            raise ValueError("a baseline's texts have no backtracks or origins: use compare()")
        return super()._compute(*args, **inputs)


def _with_answers(rows: Iterable[Tallies], texts: Sequence[str | None]) -> list[Tallies]:
    pairs = zip(rows, texts, strict=True)
    return [measures.answered(Output(text)) | row for row, text in pairs]
