"""Measures of summaries that need no network, and comparisons between systems."""

from typing import TYPE_CHECKING, Any

from .baselines import nearest_sentence
from .bootstrap import Estimate
from .comparison import compare
from .measures import Output

if TYPE_CHECKING:
    from .modules import Answered, NewNgrams, Rouge, Search

__all__ = [
    "Answered",
    "Estimate",
    "NewNgrams",
    "Output",
    "Rouge",
    "Search",
    "compare",
    "nearest_sentence",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # Importing `evaluate` takes seconds, and only the Metric classes need it.
    from . import modules

    return getattr(modules, name)
