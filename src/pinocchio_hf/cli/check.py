"""`pinocchio-hf check`"""

from argparse import Namespace
from dataclasses import replace
from os.path import isdir
from typing import Any

from ..report import Report
from .explanation import sentence_lines, verdict
from .files import is_document
from .job import Job, Work, exit_status
from .journal import Result
from .loading import given, prepare_to_load
from .reading import Row, as_source, read_document, read_rows
from .showing import wants_reports
from .tables import field_of
from .terminal import UNSUPPORTED, tell
from .values import as_text

_KEYS = ["supported", "score", "unsupported", "sentences"]


def run(args: Namespace) -> int:
    if _is_one_pair(args):
        rows = _read_pair(args)
    else:
        columns = [args.column, args.summary_column]
        rows = read_rows(args, columns, passages=True, admit=lambda row: _admitted(row, args))

    def load() -> Work:
        from ..audit import check

        prepare_to_load(args)
        options = given(args, "checker", "threshold", "allow", "device")

        def work(batch: list[Row]) -> list[Result]:
            written = [row for row in batch if row.texts[1]]
            sources: list[Any] = [row.source for row in written]
            summaries = [row.texts[1] for row in written]
            checked = iter(check(sources, summaries, **options) if written else ())
            reports = [
                next(checked) if summary else Report("", source, "check", abstained=True)
                for source, summary in (row.texts for row in batch)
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
    verdicts = [False if "error" in result else result["supported"] for result in results]
    if args.min_supported is not None:
        return _gate(verdicts, args.min_supported)
    return exit_status(results) or (UNSUPPORTED if False in verdicts else 0)


def _gate(verdicts: list[bool | None], least: float) -> int:
    passed, counted = verdicts.count(True), len(verdicts) - verdicts.count(None)
    if not counted:
        tell("no summary makes a claim, so none fails --min-supported")
        return 0
    enough = passed / counted >= least
    standing = f"{'meets' if enough else 'is below'} --min-supported {least}"
    tell(f"{passed} of {counted} supported ({passed / counted:.1%}), which {standing}")
    return 0 if enough else UNSUPPORTED


def _is_one_pair(args: Namespace) -> bool:
    """Beside a summary, even a JSON or CSV file is one source."""
    named = [args.files[0], args.files[-1]] if len(args.files) == 2 else args.files[:1]
    return args.summary is not None or (
        not isdir(named[0]) and any(is_document(f, args.format) and not isdir(f) for f in named)
    )


def _admitted(row: Row, args: Namespace) -> Row:
    """Where `summarize` abstained there is nothing to check, and nothing wrong."""
    if not row.error:
        return row
    source, summary, abstained, error = (
        field_of(row.fields, name)
        for name in (args.column, args.summary_column, "abstained", "error")
    )
    if not as_text(summary) and str(abstained).lower() == "true" and not as_text(error):
        return replace(row, texts=(as_source(source) or "", ""), error=None)
    return row


def _outcome(result: Result) -> str:
    if result["supported"] is None:
        return "abstained" if result["abstained"] else "with no claim"
    return verdict(result["supported"], None)


def _read_pair(args: Namespace) -> list[Row]:
    if len(args.files) + (args.summary is not None) != 2 or args.files == ["-", "-"]:
        raise ValueError("give a source and a summary, or a table of pairs (see --help)")
    if args.summary is not None and not args.summary.strip():
        raise ValueError("--summary is empty")
    documents = [read_document(args.files[0], args.encoding, args.format)]
    # --format email describes the source, and not its summary.
    documents += [read_document(file, args.encoding) for file in args.files[1:]]
    for document in documents:
        if document.error:
            raise ValueError(f"{document.where}: {document.error}")
    summary = args.summary or documents[1].texts[0]
    return [Row(documents[-1].where, (documents[0].texts[0], summary))]


def _result(report: Report, whole: bool) -> Result:
    data = report.to_dict()
    if data.get("error"):
        return {"error": data["error"]}
    spans = [span for sentence in report.sentences for span in sentence.unsupported]
    data["unsupported"] = [report.text[start:end] for start, end in spans]
    result = {key: data[key] for key in (*_KEYS, "abstained")}
    return result | ({"report": report.to_dict()} if whole else {})


def _render(row: Row, result: Result) -> str:
    source, summary = row.texts
    if not summary:
        return "abstained"
    fields = {
        "text": summary,
        "source": source,
        "policy": "check",
        "sentences": result["sentences"],
    }
    lines = sentence_lines(Report.from_dict(fields))
    claims = result["supported"] is not None
    heading = verdict(result["supported"], result["score"]) if claims else "no claim to check"
    return "\n".join([heading, *lines])
