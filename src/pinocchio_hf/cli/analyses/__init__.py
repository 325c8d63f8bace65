"""`pinocchio-hf evaluate --analysis`"""

from argparse import Namespace
from pathlib import Path

from ...metrics.analyses.drawing import require_matplotlib
from ..terminal import ERROR, naming, say
from ..values import to_json
from . import of_model, of_ratings, of_texts
from .destinations import check_destination
from .table import Table

_PLOTS = (".png", ".svg", ".pdf")
_OF_TEXTS = {
    "abstractiveness": of_texts.abstractiveness,
    "unsupported": of_texts.unsupported,
    "filter": of_texts.filtered,
    "slopes": of_texts.slopes,
    "peakedness": of_texts.peakedness,
    "phrases": of_texts.phrases,
}
_OTHERS = {
    "probe": of_model.probe,
    "ratings": of_ratings.systems,
    "agreement": of_ratings.raters,
    "metrics": of_ratings.metrics,
}


def run(args: Namespace) -> int:
    if args.plot is not None:
        if Path(args.plot).suffix.lower() not in _PLOTS:
            raise ValueError(f"--plot {args.plot}: give a name that ends in {', '.join(_PLOTS)}")
        check_destination("--plot", args.plot, args)
        require_matplotlib()
    left_out = 0
    if args.analysis in _OF_TEXTS:
        table = Table(args)
        result = _OF_TEXTS[args.analysis](args, table)
        left_out = table.left_out
    else:
        result = _OTHERS[args.analysis](args)
    if args.json:
        say(to_json({"analysis": args.analysis, "left_out": left_out, **result.to_dict()}))
    else:
        say(str(result))
    if args.plot is not None:
        with naming(args.plot):
            result.plot(args.plot)
    return ERROR if left_out else 0
