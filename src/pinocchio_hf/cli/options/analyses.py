"""The options of `pinocchio-hf evaluate --analysis`. Each is None unless it is given."""

from argparse import ArgumentParser

from .groups import GENERATION
from .values import positive, share

EVERY_ANALYSIS = ["analysis", "files", "format", "encoding", "header_line", "json", "plot"]
_PAIRS = ["column", "reference_column"]
_SUMMARIES = [*_PAIRS, "summary_column", "limit"]
_CHECKER = ["checker", "allow", "device"]
_SYSTEMS = "against penalty policy model prompt strictness max_sentences truncation".split()
_RUNNING = [*_CHECKER, *GENERATION, "generate", "seed", "precision", "dtype", "batch_size"]
_RATINGS = "item_column system_column rater_column dataset_column criteria scale".split()
#: The further options that each analysis uses.
ANALYSES = {
    "abstractiveness": [*_SUMMARIES, "tokens"],
    "unsupported": [*_SUMMARIES, *_CHECKER],
    "filter": [*_PAIRS, *_CHECKER, "max_unsupported", "output", "overwrite"],
    "slopes": _SUMMARIES,
    "peakedness": [*_SUMMARIES, "training", "values", "pattern", "about", "seed"],
    "phrases": [*_SUMMARIES, "training", "pattern", "consistent_column", "top"],
    "probe": [*_SYSTEMS, *_RUNNING, "vary"],
    "ratings": [*_RATINGS, "baseline"],
    "agreement": _RATINGS,
    "metrics": [*_RATINGS, "metric_column"],
}


def add_analyses(parser: ArgumentParser) -> None:
    about = "In place of the comparison. Only the probe and --checker load a model."
    add = parser.add_argument_group("analyses", about).add_argument

    def several(option: str, metavar: str, purpose: str) -> None:
        add(option, nargs="+", action="extend", metavar=metavar, help=purpose)

    add("--analysis", choices=list(ANALYSES), metavar="NAME", help=f"one of: {', '.join(ANALYSES)}")
    add("--plot", metavar="FILE", help="also draw the result, as .png, .svg or .pdf")
    several("--summary-column", "NAME", "stored summaries, a column a system")
    add(
        "--tokens",
        choices=["words", "spaces"],
        help="abstractiveness: ignore case and punctuation (default), or only split at spaces",
    )
    add(
        "--max-unsupported",
        type=share,
        metavar="0..1",
        help="filter: the share of a reference's words that its source may lack (default: 0.25)",
    )
    several("--training", "FILE", "peakedness, phrases: tables of the model's training targets")
    several("--values", "TEXT", "peakedness: what the field may hold")
    several("--pattern", "REGEX", "peakedness: finds the field. phrases: what to count")
    add("--about", metavar="REGEX", help="peakedness: use only the summaries that match")
    add("--top", type=positive, metavar="N", help="phrases: how many to find (default: 10)")
    several("--consistent-column", "NAME", "phrases: yes or no, for each column of summaries")
    add(
        "--vary",
        nargs="+",
        action="append",
        metavar=("TEXT", "VALUE"),
        help="probe: a piece of the source, then what to put in its place (repeatable)",
    )

    add = parser.add_argument_group("analyses of ratings").add_argument
    add("--item-column", metavar="NAME", help="what was summarised (default: item or id)")
    add("--system-column", metavar="NAME", help="default: system")
    add("--rater-column", metavar="NAME", help="default: rater or annotator, if present")
    add("--dataset-column", metavar="NAME", help="default: dataset, if present")
    several("--criteria", "NAME", "default: consistency, fluency, relevance and coherence")
    add("--scale", type=int, nargs=2, metavar=("LOW", "HIGH"), help="default: 1 5")
    add("--baseline", metavar="SYSTEM", help="ratings: test against this (default: the first)")
    several("--metric-column", "NAME", "metrics: automatic scores, where higher is better")
