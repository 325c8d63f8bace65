"""`--html` and `--explain`."""

from argparse import Namespace
from pathlib import Path

import pytest
import test_cli
from samples import ARTICLES, LIBRARY, STORM
from test_cli import NO_MODEL, lines, read_csv, save, save_rows
from test_viewer import Page, ferry_report

from pinocchio_hf.cli.showing import showing
from pinocchio_hf.report import Refusal

model, checker, run, summarize = test_cli.model, test_cli.checker, test_cli.run, test_cli.summarize


def page(name="page.html"):
    return Page(Path(name).read_text(encoding="utf-8"))


def test_a_page_leaves_the_output_as_it_was(summarize):
    plain = summarize(save("a.txt", STORM), "--json")
    assert summarize("a.txt", "--json", "--html", "page.html") == plain
    assert page().text("document") == STORM and page().text("h2") == "a.txt"
    summarize(save("b.txt", LIBRARY), "--html", "page.html")
    assert page().text("document") == LIBRARY


def test_a_resumed_job_has_every_row_on_its_page(summarize):
    save_rows("in.jsonl", [{"text": text} for text in [*ARTICLES, "x" * 20_000]])
    argv = ["in.jsonl", "-o", "out.csv", "--html"]
    summarize(*argv, "whole.html")
    assert page("whole.html").text("document") == "".join(ARTICLES)
    assert "in.jsonl:4! failedthe input runs for" in page("whole.html").text("article")
    assert "report" not in read_csv("out.csv")[0]

    save("out.csv.progress", "".join(Path("out.csv.progress").read_text().splitlines(True)[:3]))
    for name, done in [("resumed.html", 2), ("finished.html", 4)]:
        assert f"{done} of 4 rows were already done" in summarize(*argv, name)[2]
        assert Path(name).read_bytes() == Path("whole.html").read_bytes()


def test_a_job_that_kept_no_reports_cannot_gain_a_page(summarize):
    argv = [save("a.txt", STORM), "-o", "out.jsonl"]
    summarize(*argv)
    assert "other settings (html or explain)" in summarize(*argv, "--html", "page.html")[2]
    summarize(*argv, "--report", "--overwrite")
    assert summarize(*argv, "--report", "--html", "page.html")[0] == 0
    assert page().text("document") == STORM


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ("mine.html --html ./mine.html --overwrite", "one of the inputs"),
        (". --html a.txt --overwrite", "ends in .html"),
        ("a.txt --html nowhere/page.html", "existing folder"),
        ("a.txt --html mine.html", "exists"),
        ("a.txt --html page.html -o page.html", "also the --output"),
    ],
)
def test_a_page_never_replaces_a_users_file(run, argv, message):
    files = [save("a.txt", STORM), save("mine.html", STORM)]
    status, out, err = run("summarize", *argv.split(), "--model", NO_MODEL)
    assert (status, out) == (2, "") and message in err
    assert [Path(file).read_text() for file in files] == [STORM, STORM]


def test_check_explains_once_and_keeps_json_clean(run, checker):
    wrong = "They raised £90,000 to repair the roof."
    argv = ["check", save("a.txt", LIBRARY), "--summary", wrong, "--checker", checker]
    status, out, _ = run(*argv, "--explain", "--html", "page.html")
    assert status == 1 and out.startswith("unsupported") and out.count(wrong) == 1
    assert "90,000" in page().text("invented") and not page().text("origin")
    _, as_json, err = run(*argv, "--explain", "--json")
    assert "report" not in lines(as_json)[0] and out in err


def test_the_explanation(capsys):
    report = ferry_report()
    report.dropped = ["It \x1b[2Jsank.", "The captain wept."]
    with showing(Namespace(html=None, explain=True), []) as show:
        show("a.txt", report)
        assert capsys.readouterr().out.splitlines() == [
            "unsupported, policy grounded, 2 backtracks",
            "1. Fog delayed it.",
            "   copied, supported, score 0.99",
            "   evidence [47:62]: Fog delayed it.",
            "2. It carried 50 cars.",
            "   model, unsupported, score 0.02",
            "   unsupported [27:29]: 50",
            "   evidence [27:46]: It carried 40 cars.",
            "left out: It \\u001b[2Jsank.",
            "refused after “Fog delayed”: Friday (unsupported date)",
            "taken back after “Fog delayed it.”: The captain wept. (not entailed)",
        ]
        report.tokens[1].refused = [Refusal(str(n), "unsupported number") for n in range(20)]
        show("a.txt", report)
        assert capsys.readouterr().out.endswith("and 12 more, which --html shows\n")
