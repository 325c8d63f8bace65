"""A report as a fragment for a notebook, and many as one page. Neither loads anything."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files

from ..report import Report
from . import facts
from .markup import Html, join, tag
from .source import SourcePane
from .summary import SummaryPane, score, verdict

#: How every page starts, so that one can be told from a user's own file.
OPENING = (
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    '<meta name="generator" content="pinocchio-hf">'
)


def render(report: Report) -> str:
    """A fragment with its own style and script."""
    return str(join([tag("style", _asset("report.css")), _views(report), _script()]))


def html_page(
    reports: Report | Iterable[Report | Exception], names: Sequence[str] | None = None
) -> str:
    """One self-contained page. An exception holds the place of a document that failed."""
    entries: list[Report | Exception] = [reports] if isinstance(reports, Report) else list(reports)
    if strangers := [each for each in entries if not isinstance(each, Report | Exception)]:
        raise TypeError(f"a page is made of reports, not of {type(strangers[0]).__name__}")
    if names is None:
        names = [f"Document {number}" for number in range(1, len(entries) + 1)]
    if isinstance(names, str) or len(names) != len(entries):
        raise ValueError(f"names must be a list with one name a report: {len(entries)} in all")
    articles = (
        tag("article", tag("h2", name, dir="auto"), _views(entry), id=f"document-{number}")
        for number, (name, entry) in enumerate(zip(names, entries, strict=True), 1)
    )
    title = names[0] if len(names) == 1 else f"{len(names):,} documents"
    head = join([tag("title", title), tag("style", _asset("page.css"), _asset("report.css"))])
    contents = _contents(title, entries, names) if len(entries) != 1 else None
    body = tag("body", tag("main", contents, *articles), _script())
    return (
        f'{OPENING}<meta name="viewport" content="width=device-width,initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_security_policy()}">'
        f'<link rel="icon" href="data:,">{head}</head>{body}</html>\n'
    )


def _contents(title: str, entries: list[Report | Exception], names: Sequence[str]) -> Html:
    outcomes = [_outcome(entry) for entry in entries]
    totals = (join([label, f": {n:,}"]) for label, n in Counter(outcomes).most_common())
    links = (
        tag("li", tag("a", name, href=f"#document-{number}", dir="auto"), " ", outcome)
        for number, (name, outcome) in enumerate(zip(names, outcomes, strict=True), 1)
    )
    listing = tag("details", tag("summary", join(totals, " · ")), tag("ol", *links))
    return tag("nav", tag("h1", title), listing, kind="report")


def _outcome(entry: Report | Exception) -> Html:
    if isinstance(entry, Exception):
        return tag("b", "! failed", kind="verdict unsupported")
    if entry.abstained:
        return tag("b", "∅ abstained", kind="verdict")
    return verdict(entry.supported, facts.is_audit(entry))


def _views(entry: Report | Exception) -> Html:
    if isinstance(entry, Exception):
        return tag("div", _outcome(entry), tag("p", str(entry), kind="note"), kind="report")
    others = (
        tag("details", tag("summary", f"Sequence {n}: ", _outcome(other)), _view(other))
        for n, other in enumerate(entry.others, 2)
    )
    return join([_view(entry), tag("div", *others, kind="report") if entry.others else None])


def _view(report: Report) -> Html:
    source = SourcePane(report)
    summary = SummaryPane(report, source)
    heading = join([_outcome(report), score(report.score), *facts.search_facts(report)], " · ")
    has_p_gen = any(token.p_gen is not None for token in report.tokens)
    return tag(
        "div",
        tag("div", tag("span", heading), kind="head"),
        tag("div", summary.html(), source.html(), summary.wanted(), kind="panes"),
        tag("pinocchio-start-1"),
        data_coverage="" if source.has_coverage else None,
        data_p_gen="" if has_p_gen else None,
        # Or Jupyter would take the arrow keys, and set what lies between two prices as a formula.
        data_lm_suppress_shortcuts="true",
        **{"class": "pin-report tex2jax_ignore mathjax_ignore"},
    )


def _script() -> Html:
    return tag("script", _asset("report.js"))


def _security_policy() -> str:
    digest = b64encode(sha256(_asset("report.js").encode()).digest()).decode()
    allowed = f"img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return f"default-src 'none'; {allowed}"


@cache
def _asset(name: str) -> Html:
    return Html((files(__package__) / name).read_text(encoding="utf-8"))
