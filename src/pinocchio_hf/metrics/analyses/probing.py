"""Appendix G: vary a detail of a source, and see whether the summary follows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .drawing import bars, bars_height, label, legend, panels
from .new_words import new_words
from .result import Analysis, table
from .terms import Terms
from .variations import Variation, variations

#: Takes a list of texts, and gives a summary or a pipeline's result for each.
Summarizer = Callable[[list[str]], Sequence[Any]]
OUTCOMES = ("follows", "omits", "other value", "abstains")
_COMMONEST = 12


@dataclass(frozen=True)
class Trial:
    values: dict[str, str]
    summary: str
    #: For each detail, one of `OUTCOMES`.
    outcomes: dict[str, str]
    #: The summary's words that this source lacks, and the names and numbers among them.
    new_words: list[str]
    new_names_and_numbers: list[str]


@dataclass(frozen=True)
class Probed:
    #: For each detail, how many trials had each outcome.
    outcomes: dict[str, dict[str, int]]
    #: How many summaries have a name or number that their source lacks.
    inventing: int
    #: The commonest new words, each with the number of summaries that have it.
    new_words: dict[str, int]
    trials: list[Trial]


@dataclass(frozen=True)
class Probe(Analysis):
    systems: dict[str, Probed]

    def __str__(self) -> str:
        systems = self.systems.items()
        trials = [
            [name, " / ".join(t.values.values()), " / ".join(t.outcomes.values()), t.summary]
            for name, found in systems
            for t in found.trials
        ]
        totals = [[n, k, *counts.values()] for n, f in systems for k, counts in f.outcomes.items()]
        added = [
            [name, f"{found.inventing} of {len(found.trials)}"]
            + [", ".join(f"{word} {n}" for word, n in found.new_words.items()) or "none"]
            for name, found in systems
        ]
        return "\n\n".join(
            [
                table(["system", "values", "outcome", "summary"], trials),
                table(["system", "detail", *OUTCOMES], totals),
                table(["system", "new name or number", "words that the source lacks"], added),
            ]
        )

    def _draw(self, figure: Any) -> None:
        details = list(next(iter(self.systems.values())).outcomes)
        *grid, last = panels(figure, len(details) + 1, bars_height(2 * len(self.systems)))
        for axes, detail in zip(grid, details, strict=True):
            counts = [found.outcomes[detail] for found in self.systems.values()]
            series = {outcome: [each[outcome] for each in counts] for outcome in OUTCOMES}
            bars(axes, list(self.systems), series, "{}", stacked=True)
            axes.locator_params(axis="x", integer=True)
            axes.set(title=label(detail), xlabel="summaries")
        legend(figure, axes.containers)
        shares = [found.inventing / len(found.trials) for found in self.systems.values()]
        bars(last, list(self.systems), {"inventing": shares})
        for bar in last.patches:
            bar.set_color("grey")  # The legend's colours mean outcomes.
        last.set(xlim=(0, 1.15), title="adds a name or number", xlabel="summaries")


def probe(
    summarize: Summarizer | Mapping[str, Summarizer],
    source: str,
    details: Mapping[str, Sequence[str]],
) -> Probe:
    """Summarises the source with every combination of the details' values put into it."""
    varied = variations(source, details)
    named = summarize if isinstance(summarize, Mapping) else {"model": summarize}
    if not named:
        raise ValueError("no summariser was given")
    return Probe({name: _probed(each, varied, details) for name, each in named.items()})


def _probed(
    summarize: Summarizer, varied: list[Variation], details: Mapping[str, Sequence[str]]
) -> Probed:
    results = list(summarize([text for _, text in varied]))
    if len(results) != len(varied):
        raise ValueError(f"the summariser gave {len(results)} results for {len(varied)} texts")
    # What was replaced is a rival too: a model may remember the real story.
    rivals = {k: Terms([*v, *filter(_is_wording, [k])]) for k, v in details.items()}
    trials = []
    for (values, source), result in zip(varied, results, strict=True):
        summary = (result["summary_text"] if isinstance(result, Mapping) else result) or ""
        outcomes = {k: _outcome(summary, source, value, rivals[k]) for k, value in values.items()}
        new = new_words(source, summary)
        specific = [word.text for word in new if word.name_or_number]
        trials.append(Trial(values, summary, outcomes, [word.text for word in new], specific))
    added = Counter(w for trial in trials for w in dict.fromkeys(map(str.lower, trial.new_words)))
    return Probed(
        {k: {o: sum(t.outcomes[k] == o for t in trials) for o in OUTCOMES} for k in details},
        sum(bool(trial.new_names_and_numbers) for trial in trials),
        dict(added.most_common(_COMMONEST)),
        trials,
    )


def _is_wording(detail: str) -> bool:
    """As against a blank, such as <PLACE> or {place}."""
    return detail[0] not in "<[{" and any(map(str.isalnum, detail))


def _outcome(summary: str, source: str, value: str, rivals: Terms) -> str:
    if not summary.strip():
        return "abstains"
    said = set(rivals.find(summary))
    if said - set(rivals.find(source)):
        return "other value"
    return "follows" if value in said else "omits"
