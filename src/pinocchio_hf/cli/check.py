"""`pinocchio-hf check`"""

from argparse import Namespace
from dataclasses import replace
from os.path import isdir

from ..report import Report
from .explanation import sentence_lines, verdict
from .job import Job, Work, exit_status
from .journal import Result
from .loading import given, prepare_to_load
from .reading import Row, format_of, read_document, read_rows
from .showing import wants_reports
from .tables import field_of
from .terminal import UNSUPPORTED

_KEYS = ["supported", "score", "unsupported", "sentences"]


def run(args: Namespace) -> int:
    first = args.files[0]
    if args.summary is not None or (format_of(first, args.format) == "text" and not isdir(first)):
        rows = _read_pair(args)
    else:
        rows = [_admitted(row, args) for row in read_rows(args, [args.column, args.summary_column])]

    def load() -> Work:
        from ..audit import check

        prepare_to_load(args)
        options = given(args, "checker", "threshold", "allow", "device")

        def work(batch: list[Row]) -> list[Result]:
            pairs = [row.texts for row in batch]
            written = [pair for pair in pairs if pair[1]]
            checked = iter(check([a for a, _ in written], [b for _, b in written], **options))
            reports = [
                next(checked) if summary else Report("", source, "check", abstained=True)
                for source, summary in pairs
            ]
            return [_result(report, args.report or wants_reports(args)) for report in reports]

        return work

    results = Job(
        args,
        rows,
        load,
        keys=[*_KEYS, *(["report"] if args.report else [])],
        outcome=_outcome,
        render=_render,
    ).run()
    return exit_status(results) or (
        UNSUPPORTED if False in (r["supported"] for r in results) else 0
    )


def _admitted(row: Row, args: Namespace) -> Row:
    """Where `summarize` abstained there is nothing to check, and nothing wrong."""
    if not row.error:
        return row
    source, summary, abstained = (
        field_of(row.fields, name) for name in (args.column, args.summary_column, "abstained")
    )
    if not summary and str(abstained).lower() == "true" and not field_of(row.fields, "error"):
        return replace(row, texts=(str(source or ""), ""), error=None)
    return row


def _outcome(result: Result) -> str:
    return "abstained" if result["supported"] is None else verdict(result["supported"], None)


def _read_pair(args: Namespace) -> list[Row]:
    if len(args.files) + (args.summary is not None) != 2 or args.files == ["-", "-"]:
        raise ValueError("give a source and a summary, or a table of pairs (see --help)")
    if args.summary is not None and not args.summary.strip():
        raise ValueError("--summary is empty")
    documents = [read_document(file, args.encoding) for file in args.files]
    for document in documents:
        if document.error:
            raise ValueError(f"{document.where}: {document.error}")
    summary = args.summary or documents[1].texts[0]
    return [Row(documents[-1].where, (documents[0].texts[0], summary))]


def _result(report: Report, whole: bool) -> Result:
    data = report.to_dict()
    spans = [span for sentence in report.sentences for span in sentence.unsupported]
    data["unsupported"] = [report.text[start:end] for start, end in spans]
    return {key: data[key] for key in _KEYS} | ({"report": report.to_dict()} if whole else {})


def _render(row: Row, result: Result) -> str:
    source, summary = row.texts
    if not summary:
        return _outcome(result)
    fields = {
        "text": summary,
        "source": source,
        "policy": "check",
        "sentences": result["sentences"],
    }
    lines = sentence_lines(Report.from_dict(fields))
    return "\n".join([verdict(result["supported"], result["score"]), *lines])
