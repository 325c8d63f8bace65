"""Figure 1: whether a model fills a field with its commonest values more than references do."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .drawing import bars, bars_height, legend, panels
from .result import Analysis, p_value, percent, table
from .terms import Terms, mentions
from .texts import Systems, Texts, column, columns, not_one_text, user_pattern

LEVEL = 0.05
_SHOWN, _RESAMPLES = 10, 1999


@dataclass(frozen=True)
class FieldUse:
    """How one set of summaries fills the field."""

    #: Those on the topic, with the field or without.
    summaries: int
    #: Commonest first.
    counts: dict[str, int]
    #: In nats. Lower is more peaked. None, like what follows, if no summary has the field.
    entropy: float | None = None
    #: The share of its values that are the references' commonest.
    top_share: float | None = None
    #: Its entropy minus the references', and the permutation test of that.
    difference: float | None = None
    p: float | None = None
    #: The counts of the values that their source lacks. None without sources.
    guesses: dict[str, int] | None = None

    @property
    def filled(self) -> int:
        return sum(self.counts.values())


@dataclass(frozen=True)
class Peakedness(Analysis):
    references: FieldUse
    systems: dict[str, FieldUse]

    def __str__(self) -> str:
        uses = [("references", self.references), *self.systems.items()]
        header = ["", "summaries", "with the field", "not in source", f"{self._values()[0]!r}"]
        header += ["entropy", "minus references'", "p"]
        lines = [
            [name, u.summaries, u.filled, None if u.guesses is None else sum(u.guesses.values())]
            + [percent(u.top_share), u.entropy, u.difference, p_value(u.p, LEVEL)]
            for name, u in uses
        ]
        shares = [
            [value, *(percent(_share(u, value)) for _, u in uses)] for value in self._values()
        ]
        values = table(["value", *(name for name, _ in uses)], shares)
        note = f"Lower entropy is more peaked. * p < {LEVEL}, permutation test."
        return "\n\n".join([table(header, lines), values, note])

    def _draw(self, figure: Any) -> None:
        uses, values = [("references", self.references), *self.systems.items()], self._values()
        (axes,) = panels(figure, 1, bars_height(len(values) * len(uses)))
        shares = {f"{name} (n={u.filled})": [_share(u, v) for v in values] for name, u in uses}
        bars(axes, values, shares)
        axes.set_title("Share of the summaries that fill the field")
        legend(figure, axes.containers)

    def _values(self) -> list[str]:
        """The references' commonest, then any other that a system likes best."""
        favourites = [value for use in self.systems.values() for value in list(use.counts)[:2]]
        return list(dict.fromkeys([*list(self.references.counts)[:_SHOWN], *favourites]))


def peakedness(
    references: Texts,
    outputs: Systems,
    values: Sequence[str] = (),
    *,
    pattern: str | None = None,
    about: str | None = None,
    sources: Texts | None = None,
    seed: int = 0,
) -> Peakedness:
    """Compares the values of one field, such as a player's position, with the references'.

    A summary's value is the first of `values` in it, or what `pattern` matches (its first group,
    if it has one). `about` is a pattern that keeps only summaries on a topic. The references may
    be training targets: only `sources` must be row for row with the outputs.
    """
    value_of, topic = _reader(not_one_text("values", values), pattern), user_pattern(about or "")

    def read(texts: list[str]) -> dict[int, str | None]:
        return {n: value_of(text) for n, text in enumerate(texts) if text and topic.search(text)}

    targets = read(column("references", references))
    usual = _counts(list(targets.values()))
    if not usual:
        raise ValueError(f"none of the {len(targets)} references on the topic has the field")
    given = None if sources is None else column("sources", sources)
    systems = {}
    for name, texts in columns(outputs, "outputs", len(given) if given else None).items():
        found = read(texts)
        guessed = given and [v for n, v in found.items() if v and not mentions(given[n], v)]
        guesses = None if guessed is None else _counts(guessed)
        systems[name] = _compared(len(found), _counts(list(found.values())), usual, guesses, seed)
    top_share = max(usual.values()) / sum(usual.values())
    return Peakedness(
        FieldUse(len(targets), usual, _entropy([*usual.values()]), top_share), systems
    )


def _reader(values: list[str], pattern: str | None) -> Callable[[str], str | None]:
    if bool(values) == bool(pattern):
        raise ValueError("name the field by its values or by a pattern, and not by both")
    if not pattern:
        terms = Terms(values)
        return lambda text: next(terms.find(text), None)
    compiled = user_pattern(pattern)

    def matched(text: str) -> str | None:
        found = compiled.search(text)
        value = found and next((group for group in found.groups() if group), found[0])
        return " ".join(value.lower().split()) if value else None

    return matched


def _counts(values: Sequence[str | None]) -> dict[str, int]:
    return dict(Counter(sorted(filter(None, values))).most_common())


def _share(use: FieldUse, value: str) -> float | None:
    return use.counts.get(value, 0) / use.filled if use.filled else None


def _entropy(counts: Any) -> float:
    from scipy import stats

    return float(stats.entropy(counts))


def _compared(
    summaries: int,
    counts: dict[str, int],
    usual: dict[str, int],
    guesses: dict[str, int] | None,
    seed: int,
) -> FieldUse:
    """A small sample has less entropy by chance. Shuffling keeps the sizes, so p allows for it."""
    from scipy import stats

    if not counts:
        return FieldUse(summaries, counts, guesses=guesses)
    codes = {value: code for code, value in enumerate(usual | counts)}
    samples = [np.repeat([codes[v] for v in each], [*each.values()]) for each in (counts, usual)]
    entropy, p = _entropy([*counts.values()]), None
    if min(map(len, samples)) > 1:
        test = stats.permutation_test(
            samples,
            lambda ours, theirs: _entropy(np.bincount(ours)) - _entropy(np.bincount(theirs)),
            n_resamples=_RESAMPLES,
            batch=16,
            random_state=seed,
        )
        p = float(test.pvalue)
    top_share = counts.get(next(iter(usual)), 0) / len(samples[0])
    difference = entropy - _entropy([*usual.values()])
    return FieldUse(summaries, counts, entropy, top_share, difference, p, guesses)
