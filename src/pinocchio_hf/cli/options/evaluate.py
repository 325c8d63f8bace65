"""The options of `pinocchio-hf evaluate`."""

from argparse import ArgumentParser, Namespace

from .analyses import ANALYSES, EVERY_ANALYSIS, add_analyses
from .groups import POLICIES, add_files, add_model, add_support
from .values import positive

BASELINES = ("plain", "penalty", "copy")


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="JSON Lines or another table, a source a row")
    add(
        "--against",
        nargs="*",
        default=list(BASELINES),
        metavar="SYSTEM",
        help="baselines: plain, penalty, copy (default: all three), or column:NAME for stored "
        "summaries. Every system is paired with the first",
    )
    add("--penalty", type=float, default=2.0, help="the encoder_repetition_penalty of `penalty`")
    add("--limit", type=positive, metavar="N", help="use only the first N rows")
    add_files(parser, "source").add_argument(
        "--reference-column", metavar="NAME", help="for ROUGE (default: reference, if present)"
    )
    add_support(parser).add_argument(
        "--policy", nargs="*", default=["grounded"], help=f"any of: {POLICIES}"
    )
    add_model(parser)
    add_analyses(parser)


def refuse_unused(args: Namespace) -> None:
    """An option that changed nothing would leave its user with a wrong idea of the result."""
    parser = ArgumentParser()
    add_options(parser)
    add_analyses(analyses := ArgumentParser())
    analysis_only = vars(analyses.parse_args([]))
    for name, default in vars(parser.parse_args(["-"])).items():
        option = f"--{name.replace('_', '-')}"
        if getattr(args, name) == default:
            continue
        if not args.analysis and name in analysis_only:
            raise ValueError(f"{option} needs --analysis")
        if args.analysis and name not in [*EVERY_ANALYSIS, *ANALYSES[args.analysis]]:
            hint = ": stored summaries are named by --summary-column" if name == "against" else ""
            raise ValueError(f"--analysis {args.analysis} does not use {option}{hint}")
