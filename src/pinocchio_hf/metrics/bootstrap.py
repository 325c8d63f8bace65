"""Percentile intervals from resampled rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .measures import Tally

RESAMPLES = 1000
Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A score with its 95% interval, and its paired difference from a baseline's."""

    value: float
    interval: Interval
    rows: int
    baseline: float | None = None
    difference: float | None = None
    difference_interval: Interval | None = None


def ratio(tallies: Sequence[Tally]) -> float | None:
    weight = sum(weight for _, weight in tallies)
    return sum(total for total, _ in tallies) / weight if weight else None


def estimate(
    tallies: Sequence[Tally], baseline: Sequence[Tally] = (), seed: int = 0
) -> Estimate | None:
    """None if no row counts towards the measure."""
    value, base = ratio(tallies), ratio(baseline)
    if value is None:
        return None
    rows = sum(weight > 0 for _, weight in tallies)
    if base is None:
        return Estimate(value, _interval(_resampled([tallies], seed)[0]), rows)
    ours, theirs = _resampled([tallies, baseline], seed)
    return Estimate(value, _interval(ours), rows, base, value - base, _interval(ours - theirs))


def _resampled(systems: list[Sequence[Tally]], seed: int) -> np.ndarray:
    """Each system's score on each resample. Pairing: all are scored on the same drawn rows."""
    data = np.array(systems, dtype=float)
    random, size = np.random.default_rng(seed), data.shape[1]
    draws = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)
    )
    sums = np.array([times_drawn @ data for times_drawn in draws])
    with np.errstate(invalid="ignore"):
        return (sums[..., 0] / sums[..., 1]).T


def _interval(scores: np.ndarray) -> Interval:
    # A resample may hold no row that counts.
    low, high = np.nanpercentile(scores, [2.5, 97.5])
    return float(low), float(high)
