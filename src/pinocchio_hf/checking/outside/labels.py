"""What a classifier's labels say about support."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_FOR = "entailment entailed entails entail supported supports support consistent faithful".split()
_AGAINST = "hallucinated hallucination unsupported inconsistent unfaithful".split()
_AGAINST += [denial + word for denial in ("not", "non", "no") for word in _FOR]


class Label(NamedTuple):
    position: int
    #: Its probability is that of a lack of support.
    against: bool = False


def telling_label(labels: Mapping[int, str]) -> Label | None:
    """The label whose name gives the probability of support, if there is one."""
    names = {re.sub(r"[\W_]", "", str(name).lower()): int(i) for i, name in labels.items()}
    for name, position in names.items():
        if name in _FOR:
            return Label(position)
    # Among three labels, the opposite of one is not support.
    against = [position for name, position in names.items() if name in _AGAINST]
    return Label(against[0], against=True) if len(against) == 1 and len(labels) <= 2 else None


def are_digits(labels: Mapping[int, str]) -> bool:
    """MiniCheck's labels."""
    return {int(i): str(name) for i, name in labels.items()} == {0: "0", 1: "1"}


def unknown_labels(labels: Mapping[int, str]) -> ValueError:
    return ValueError(
        f"the checker's labels are {', '.join(map(str, labels.values()))}: "
        "if one means support, name it 'entailment' in its config's id2label"
    )
