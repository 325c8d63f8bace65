"""Systems side by side on the same rows."""

from collections.abc import Mapping, Sequence

from . import measures
from .bootstrap import Estimate, estimate
from .measures import NOT_COUNTED, ROUGE_TYPES, Output, Tallies, Tally, by_measure


def compare(
    systems: Mapping[str, Sequence[Output | str | None]],
    sources: Sequence[str],
    references: Sequence[str | None] | None = None,
    seed: int = 0,
) -> dict[str, dict[str, Estimate]]:
    """Every measure of every system, each paired with the first system.

    A measure that no row of a system counts towards is left out for that system.
    """
    if references is None:
        references = [None] * len(sources)
    if not systems or not sources:
        raise ValueError("a comparison needs at least one system and one source")
    for name, column in [("references", references), *systems.items()]:
        if len(column) != len(sources):
            raise ValueError(f"{name} has {len(column)} rows, but there are {len(sources)} sources")
    tallies = {
        name: list(map(_measure, outputs, sources, references)) for name, outputs in systems.items()
    }
    first = next(iter(systems))
    return {
        name: paired(rows, None if name == first else tallies[first], seed)
        for name, rows in tallies.items()
    }


def paired(
    rows: Sequence[Tallies], baseline: Sequence[Tallies] | None, seed: int = 0
) -> dict[str, Estimate]:
    """Estimates from row tallies. ROUGE comes twice: on all rows, and on those both answered."""
    ours, theirs = by_measure(rows), by_measure(baseline or ())
    answers = zip(ours["answered"], (theirs or ours)["answered"], strict=True)
    both = [bool(first[0] and second[0]) for first, second in answers]
    for columns in ours, theirs:
        for name in ROUGE_TYPES:
            if name in columns:
                columns[f"{name}_both_answered"] = _only(columns[name], both)
    estimates = {name: estimate(ours[name], theirs.get(name, ()), seed) for name in ours}
    return {name: found for name, found in estimates.items() if found}


def _measure(given: Output | str | None, source: str, reference: str | None) -> Tallies:
    output = given if isinstance(given, Output) else Output(given)
    return {
        **measures.answered(output),
        **measures.new_ngrams(output, source),
        **measures.search(output),
        **measures.rouge(output, reference),
    }


def _only(tallies: list[Tally], keep: list[bool]) -> list[Tally]:
    return [tally if kept else NOT_COUNTED for tally, kept in zip(tallies, keep, strict=True)]
