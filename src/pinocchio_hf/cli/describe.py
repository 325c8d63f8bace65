"""`pinocchio-hf describe`"""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from ..report import Citation, Report
from ..viewer.facts import REASONS
from .explanation import verdict
from .loading import generation_from, given, policy_from, prepare_to_load
from .papers import PAGE_BREAK, read_papers
from .showing import explains_instead, showing
from .terminal import say, tell
from .values import to_json


def run(args: Namespace) -> int:
    policy, papers = policy_from(args, args.policy), read_papers(args)
    with showing(args, args.files) as show:
        from transformers import set_seed

        from ..concepts import describe

        options = given(args, "model", "prompt", "passages", "device", "precision")
        options |= ranker_from(args) | generation_from(args)
        prepare_to_load(args)
        set_seed(args.seed)
        report = describe(
            args.concept,
            papers,
            args.alias or (),
            policy=policy,
            fallback=not args.no_fallback,
            **options,
        )
        show(args.concept, report)
    if args.json:
        say(to_json(report.to_dict()))
    elif not explains_instead(args) and not report.abstained:
        say("\n".join(_lines(report, papers)))
    if report.abstained:
        why = REASONS.get(report.reason or "")
        tell(f"abstained ({report.reason})" + (f": {why}" if why else ""))
    return 0


def ranker_from(args: Namespace) -> dict[str, Any]:
    return {"ranker": None} if args.ranker == "none" else given(args, "ranker")


def _lines(report: Report, papers: dict[str, str]) -> Iterator[str]:
    yield report.text
    yield ""
    for number, sentence in enumerate(report.sentences, 1):
        yield f"{number}. {sentence.origin}, {verdict(sentence.supported, sentence.score)}"
        for cited in sentence.citations:
            yield f"   {_place(cited, papers[cited.paper])}: {' '.join(cited.passage.split())}"


def _place(cited: Citation, text: str) -> str:
    start, end = cited.span
    page = f", page {text.count(PAGE_BREAK, 0, start) + 1}" if PAGE_BREAK in text else ""
    return f"{cited.paper}{page} [{start}:{end}]"
