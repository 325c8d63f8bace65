"""`pinocchio-hf summarize`"""

import sys
from argparse import Namespace

from ..report import Report
from .explanation import sentence_lines
from .job import Job, Work, exit_status
from .journal import Result
from .loading import generation_from, load_pipeline, policy_from, run_pipeline
from .reading import Row, read_rows
from .showing import wants_reports
from .terminal import tell


def run(args: Namespace) -> int:
    policy = policy_from(args, args.policy)
    if args.files == ["-"] and sys.stdin.isatty():
        tell("reading standard input: end it with Ctrl-D, or name a file")
    rows = read_rows(args, [args.column], passages=True)
    reports = args.report or wants_reports(args)

    def load() -> Work:
        settings = generation_from(args) | {"return_report": reports}
        summarize = load_pipeline(args, policy)

        def work(batch: list[Row]) -> list[Result]:
            texts = [row.source for row in batch]
            results = run_pipeline(summarize, texts, args.seed, **settings)
            return [r | {"report": r["report"].to_dict()} if reports else r for r in results]

        return work

    job = Job(
        args,
        rows,
        load,
        keys=["summary_text", "abstained", "reason", *(["report"] if args.report else [])],
        outcome=lambda result: "abstained" if result["abstained"] else "summarised",
        render=_render,
        depends_on=policy.to_dict(),
        failure={"summary_text": "", "abstained": True, "reason": "error"},
    )
    results = job.run()
    for row, result in zip(rows, results, strict=True):
        if result["abstained"] and "error" not in result:
            tell(f"{row.where}: abstained ({result['reason']})")
    return exit_status(results)


def _render(row: Row, result: Result) -> str:
    lines = [result["summary_text"]]
    if report := result.get("report"):
        lines += ["", *sentence_lines(Report.from_dict(report))]
    return "\n".join(lines)
