"""Turning the network's log-odds into probabilities, on claims that it was not trained on."""

from collections.abc import Sequence

from ..interface import Claim
from ..trained import Reading, TrainedChecker
from ..windowed import Pair
from .fitting import Example

Labelled = list[tuple[Reading, bool]]


def read_labelled(checker: TrainedChecker, examples: Sequence[Example]) -> Labelled:
    """Without the lines that claim nothing."""
    pairs = [
        (Pair(example.premise, Claim(claim.text, claim.context)), claim.supported)
        for example in examples
        for claim in example.claims
        if claim.supported is not None
    ]
    readings = checker.readings([pair for pair, _ in pairs])
    return [(reading, label) for reading, (_, label) in zip(readings, pairs, strict=True)]


def calibrate(labelled: Labelled) -> tuple[float, float, float]:
    """A value for `Settings.calibration`, as if half of all claims were supported."""
    from sklearn.linear_model import LogisticRegression

    features = [[reading.supported, reading.most_doubted] for reading, _ in labelled]
    fitted = LogisticRegression(class_weight="balanced").fit(features, [y for _, y in labelled])
    own, doubted, bias = (round(float(x), 3) for x in (*fitted.coef_[0], fitted.intercept_[0]))
    return own, doubted, bias
