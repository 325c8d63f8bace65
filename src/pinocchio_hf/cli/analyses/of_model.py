"""The analysis that runs a model: the probe."""

from argparse import Namespace
from functools import cache, partial

from ...metrics import analyses
from ...metrics.analyses import Analysis
from ..evaluate import chosen_systems
from ..files import is_document
from ..journal import Result
from ..options.evaluate import BASELINES
from ..reading import Row, read_document
from ..systems import Systems


def probe(args: Namespace) -> Analysis:
    if len(args.files) > 1 or not is_document(args.files[0], args.format):
        raise ValueError("the probe takes one text file, the source to vary")
    details = {detail: values for detail, *values in args.vary or ()}
    if not details or len(details) < len(args.vary):
        raise ValueError("give each detail once, as --vary TEXT VALUE VALUE...")
    if stored := [name for name in args.against if name not in BASELINES]:
        raise ValueError(f"the probe cannot run {stored[0]!r}: use {', '.join(BASELINES)}")
    names, policies = chosen_systems(args)
    document = read_document(args.files[0], args.encoding, args.format)
    if document.error:
        raise ValueError(f"{document.where}: {document.error}")

    @cache
    def results(*texts: str) -> list[Result]:
        """Of all systems at once. Not called until the details are known to be good."""
        systems, size = Systems(args, policies), args.batch_size or 1
        rows = [Row(document.where, (text,)) for text in texts]
        return [each for n in range(0, len(rows), size) for each in systems(rows[n : n + size])]

    def summaries(name: str, texts: list[str]) -> list[str]:
        return [result["outputs"][name]["text"] for result in results(*texts)]

    summarizers = {name: partial(summaries, name) for name in names}
    return analyses.probe(summarizers, document.texts[0], details)
