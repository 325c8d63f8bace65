"""The PINOCCHIO paper's analyses of why models invent, for any data and model."""

from .field_peakedness import peakedness
from .new_ngrams import abstractiveness
from .pair_filter import filter_pairs
from .phrases import stock_phrases
from .probing import probe
from .rated_metrics import metric_agreement
from .rated_systems import rating_table
from .raters import rater_agreement
from .ratings import Ratings
from .result import Analysis
from .slopes import compare_slopes, ngram_slopes
from .unsupported import unsupported_words

__all__ = [
    "Analysis",
    "Ratings",
    "abstractiveness",
    "compare_slopes",
    "filter_pairs",
    "metric_agreement",
    "ngram_slopes",
    "peakedness",
    "probe",
    "rater_agreement",
    "rating_table",
    "stock_phrases",
    "unsupported_words",
]
