"""Scientific Concept Description: what a concept is, according to some papers."""

from .dataset import Record, describer_examples, ranker_examples
from .describer import describe

__all__ = ["Record", "describe", "describer_examples", "ranker_examples"]
