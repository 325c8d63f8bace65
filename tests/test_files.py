"""The command's files: what is read from them, and what is written."""

import errno
import json
import os
import subprocess
import sys
from decimal import Decimal
from email.message import EmailMessage
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
import test_cli
from pyarrow import parquet
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject
from samples import LIBRARY, STORM
from test_cli import NO_MODEL, lines, read_csv, save, save_rows

from pinocchio_hf import Report
from pinocchio_hf.cli.options import build_parser
from pinocchio_hf.cli.papers import read_papers

model, checker, run, summarize = test_cli.model, test_cli.checker, test_cli.run, test_cli.summarize
needs_full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture
def echo(run, monkeypatch):
    """`summarize` with a pipeline whose summary is the source that it was given."""

    def pipeline(texts, return_report, **_):
        return [
            {"summary_text": text, "abstained": False}
            | ({"report": Report(text, text)} if return_report else {})
            for text in texts
        ]

    monkeypatch.setattr("pinocchio_hf.cli.summarize.load_pipeline", lambda *_: pipeline)
    return lambda *argv, **stdin: run("summarize", *argv, **stdin)


@pytest.fixture
def read(echo):
    def read(*argv, **stdin):
        status, out, err = echo(*argv, "--json", **stdin)
        assert status == 0, err
        return [row["summary_text"] for row in lines(out)]

    return read


@pytest.fixture
def judge(run, monkeypatch):
    """`check` on summaries that name their own verdict."""

    def report(source, summary):
        supported = {"true": True, "Hello!": None}.get(summary, False)
        made = Report(summary, str(source), "check", supported=supported)
        if summary == "bad":
            data = made.to_dict() | {"error": "the source is not in English"}
            made.to_dict = lambda: data
        return made

    monkeypatch.setattr("pinocchio_hf.audit.check", lambda a, b, **_: list(map(report, a, b)))

    def judge(summaries, *argv):
        save_rows("in.jsonl", [{"source": STORM, "summary": text} for text in summaries])
        return run("check", "in.jsonl", *argv)

    return judge


@pytest.mark.parametrize(
    "content",
    [
        ",type,text\n0,text,Shut.\n1,text,Open.\n",
        ",type,text\n0,note,Shut.\n1,text,Open.\n",
        ",,text\n0,text,Shut.\n1,text,Open.\n",
        ";type;text\n\n0;text;Shut.\n\n1;text;Open.\n",
        "text,tags\nShut.,a; text; b; c\nOpen.,\n",
        "Tickets,,\nExported,3 May,\n,type,text\n0,text,Shut.\n1,text,Open.\n",
        "Tickets\n\ntext\nShut.\nOpen.\n",
        "sep=,\ntext\nShut.\nOpen.\n",
    ],
)
def test_a_row_of_data_is_never_taken_for_the_header(read, content):
    assert read(save("in.csv", content)) == ["Shut.", "Open."]


@pytest.mark.parametrize(
    "content",
    [
        "id,type,body\n0,text,The bridge shut.\n1,note,It opened.\n",
        ",type,body\n0,note,Shut\n1,text,Open\n2,note,Shut\n",
        "type,body\nnote,Shut\n\ntext,Open\nnote,Shut\n",
        "type,body\n1,text,The bridge shut.\n2,note,It opened.\n",
        "type,text,\ntext,Shut,late\nnote,Open,\n",
        "body\nShut\ntext\nOpen\n",
        "id,body\n1,a; text; b; It shut.\n2,Open\n",
    ],
)
def test_a_doubtful_header_stops_the_job(echo, content):
    status, out, err = echo(save("in.csv", content))
    assert (status, out) == (2, "")
    assert "in.csv: the header could be line 1" in err and "--header-line" in err


def test_the_header_can_be_named_and_skipped_lines_are_told(echo, read):
    save("in.csv", "Exported,3 May\nid,text\n1,Shut.\n")
    assert read("in.csv", "--header-line=2") == ["Shut."]
    assert "no row starts on that line" in echo("in.csv", "--header-line=9")[2]
    assert read(save("in.csv", "note,note\n" * 30 + "text\nShut.\n"), "--header-line=31")
    assert "the header is on line 2" in echo(save("in.csv", "Tickets\nid,text\n1,Shut.\n"))[2]


def test_an_unnamed_column_overwrites_no_other(echo):
    (row,) = lines(echo(save("in.csv", ",column_1,text\na,b,Shut.\n"), "--json")[1])
    assert (row["column_1_"], row["column_1"]) == ("a", "b")


ROWS = [{"id": 1, "text": "Shut."}, {"id": 2, "text": "Open."}]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "value", [ROWS, {"data": ROWS}, {"count": 2, "links": [{"to": 3}], "page": {"items": ROWS}}]
)
def test_json_gives_its_rows_however_they_are_wrapped(read, value, indent):
    assert read(save("in.json", json.dumps(value, indent=indent))) == ["Shut.", "Open."]


def test_json_objects_may_span_lines(read):
    printed = [json.dumps(row | {"parts": ROWS}, indent=2) for row in ROWS]
    assert read(save("one.json", printed[0])) == ["Shut."]
    assert read(save("two.json", "\n".join(printed))) == ["Shut.", "Open."]


@pytest.mark.parametrize(
    ("content", "option", "message"),
    [
        (json.dumps({"train": ROWS, "test": ROWS}), "--json", "both 'train' and 'test'"),
        (json.dumps({"data": ROWS}, indent=2)[:-3], "--json", "not valid JSON"),
        ('[{"body": "Shut."}]', "--json", "--format text"),
        ('{"body": "Shut."}', "--column=bodi", "no column 'bodi'"),
        (f"// Saved today\n{json.dumps({'data': ROWS})}", "--json", "line 1: not one JSON object"),
        ("[]", "--json", "no rows"),
    ],
)
def test_json_that_is_unclear_gets_one_line(echo, content, option, message):
    status, out, err = echo(save("in.json", content), option)
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


DOCUMENTS = {
    "a.htm": "<p>Shut &amp; barred.</p>",
    "b.html": "<!doctype html>\n<h1>News</h1><!-- draft --><p>Shut.</p>\n",
    "c.json": '{\n  "order": 7,\n  "items": [{"name": "Lamp"}]\n}\n',
    "d.md": "# News\n\n- Shut.\n",
    "e.srt": "1\n00:00:01,000 --> 00:00:02,000\nShut.\n",
    "f.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>Shut.\n",
}


def test_documents_are_passed_on_unchanged_alone_or_in_a_folder(read):
    os.mkdir("in")
    for name, text in DOCUMENTS.items():
        assert read(save(f"in/{name}", text)) == [text]
    save("in/g.eml", "Subject: Bridge\r\n\r\nShut.\r\n")
    assert read("in") == [*DOCUMENTS.values(), "Subject: Bridge\n\nShut.\n"]


def test_a_folders_report_page_is_no_input_and_replaces_none(echo, read):
    os.mkdir("in")
    save("in/mine.html", "<p>Shut.</p>")
    for _ in range(2):
        assert read("in", "--html", "in/report.html") == ["<p>Shut.</p>"]
    assert "one of the inputs" in echo("in", "--html", "in/mine.html", "--overwrite")[2]


def test_a_folder_of_pairs_may_hold_pages_and_mail(judge, run):
    judge(["true"])
    save("notes.html", "<p>Shut.</p>")
    save("notes.eml", "Subject: Bridge\n\nShut.\n")
    assert run("check", ".")[0] == 0


HEAD = "From: Zoë <zoe@example.org>\nTo: ben@example.org\nDate: Mon, 03 May 2021 09:00:00 +0000\n"
HEAD += "Subject: Café bill\n\n"


def mail(*content, **options):
    message = EmailMessage()
    for line in HEAD.strip().split("\n"):
        name, value = line.split(": ")
        message[name] = value
    message["Message-ID"] = "<1@example.org>"
    message.set_content(*content, **options)
    return message


@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_an_email_is_its_headers_and_decoded_body(echo, read, cte, charset):
    message = mail("It is £40.", cte=cte, charset=charset)
    message.add_alternative("<p>It is £40.</p>", subtype="html")
    assert read(save("a.eml", bytes(message))) == [f"{HEAD}It is £40.\n"]
    assert echo("a.eml")[2] == ""


def test_an_email_with_no_plain_text_gives_its_html(read):
    blank = mail(" ")
    blank.add_alternative("<p>Shut.</p>", subtype="html")
    for message in (blank, mail("<p>Shut.</p>", subtype="html")):
        assert read(save("a.eml", bytes(message))) == [f"{HEAD}<p>Shut.</p>\n"]


def test_every_attachment_is_named_and_a_split_body_is_whole(echo):
    message = mail("Before.")
    message.add_attachment(b"x", "image", "png", disposition="inline")
    message.add_attachment("After.", disposition="inline")
    message.add_attachment("Terms.", filename="terms.txt")
    message.add_attachment(mail("Earlier."))
    _, out, err = echo(save("a.eml", bytes(message)), "--json")
    assert lines(out)[0]["summary_text"] == f"{HEAD}Before.\n\nAfter.\n"
    assert lines(out)[0]["unread_attachments"] == ["image/png", "terms.txt", "message/rfc822"]
    assert "a.eml: attachments are not read: image/png, terms.txt, message/rfc822" in err


def test_an_email_is_never_garbled(echo, read):
    text = "Subject: Café\n\nIt is £40.\n"
    assert read("--format=email", stdin=text) == [text]
    assert "cannot be read as utf-8" in echo(save("a.eml", b"Subject: Bill\n\n\xa340"))[2]
    assert read("a.eml", "--encoding=cp1252") == ["Subject: Bill\n\n£40\n"]
    assert "not an email" in echo(save("a.eml", STORM))[2]
    only = mail(b"x", "application", "pdf", filename="bill.pdf")
    assert "no text, and attachments are not read: bill.pdf" in echo(save("a.eml", bytes(only)))[2]


def test_a_source_may_be_a_list_of_passages(echo, read):
    sources = [["Shut.", "Open."], "Plain.", [], [" "], ["Shut.", 7]]
    rows = lines(echo(save_rows("in.jsonl", [{"text": s} for s in sources]), "--json")[1])
    assert [row["summary_text"] for row in rows[:2]] == sources[:2]
    assert [row["error"] for row in rows[2:]] == [
        *["'text' is empty"] * 2,
        "'text' holds a list that is not all text",
    ]
    parquet.write_table(pa.table({"text": sources[:1]}), "in.parquet")
    assert read("in.parquet") == sources[:1]


def test_passages_reach_the_pipeline_and_the_checker(run, summarize, checker):
    save_rows("in.jsonl", [{"source": s, "summary": STORM} for s in ([LIBRARY, STORM], STORM)])
    options = ["in.jsonl", "--json", "--report", "--batch-size=2"]
    for status, out, _ in (
        summarize(*options, "--column=source"),
        run("check", *options, "--checker", checker),
    ):
        assert status == 0
        several, one = (Report.from_dict(row["report"]) for row in lines(out))
        assert (several.source, one.source) == (f"{LIBRARY}\n\n{STORM}", STORM)
        assert [several.source[a:b] for a, b in several.passages] == [LIBRARY, STORM]


def typed_table():
    return pa.table(
        {
            "text": pa.array(["Shut.", "Open."], pa.large_string()),
            "at": pa.array([1_600_000_000_123_456_789, None], pa.timestamp("ns", "UTC")),
            "time": pa.array([1, 2], pa.time64("ns")),
            "never": pa.array([3_000_000, 0], pa.date32()),
            "tags": pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int8())),
            "hash": pa.array([2**64 - 1, 1], pa.uint64()),
            "small": pa.array([0.1, None], pa.float32()),
            "price": pa.array([Decimal("1.50"), None], pa.decimal128(12, 2)),
            "kind": pa.array(["a", "a"]).dictionary_encode(),
            "none": pa.array([None, None], pa.int16()),
            "raw": [b"\xff", b""],
        }
    )


@pytest.mark.parametrize("copies", [1, 2])
def test_parquet_output_keeps_every_type(echo, copies):
    parquet.write_table(typed_table(), "in.parquet")
    assert echo(*["in.parquet"] * copies, "-o", "out.parquet")[0] == 0
    given, written = parquet.read_table("in.parquet"), parquet.read_table("out.parquet")
    assert written.select(given.column_names).equals(pa.concat_tables([given] * copies))
    assert written["error"].type == pa.string()


@pytest.mark.parametrize("name", ["count", "reason"])
def test_parquet_output_keeps_what_pandas_stored(echo, name):
    given = pd.DataFrame(
        {"text": ["Shut.", "Open."], name: pd.array([1, None], "Int8")}, ["a", "b"]
    )
    given.to_parquet("in.parquet")
    echo("in.parquet", "-o", "out.parquet")
    if name == "reason":
        assert parquet.read_table("out.parquet")["input_reason"].type == pa.int8()
    else:
        pd.testing.assert_frame_equal(pd.read_parquet("out.parquet")[["text", name]], given)


def test_filtered_rows_keep_their_types(run):
    given = pa.table({"source": [STORM] * 3, "reference": [STORM, "Zebras sing opera.", STORM]})
    parquet.write_table(given.append_column("n", pa.array([1, 2, 3], pa.uint8())), "in.parquet")
    assert run("evaluate", "in.parquet", "--analysis=filter", "-o", "out.parquet")[0] == 0
    assert parquet.read_table("out.parquet")["n"].equals(pa.chunked_array([[1, 3]], pa.uint8()))


@pytest.mark.parametrize(
    ("values", "stored"),
    [
        ([{}, None], ["{}", None]),
        ([[{"a": {}}], []], ['[{"a": {}}]', "[]"]),
        (["a\ud83d", "b"], ["a\\ud83d", "b"]),
        ([{"a": ["\ud83d"]}, None], [{"a": ["\\ud83d"]}, None]),
        ([2**64 - 1, 1], [2**64 - 1, 1]),
        ([10**30, 1], [str(10**30), "1"]),
        ([1.5, True], ["1.5", "true"]),
        ([["a"], "bc"], ['["a"]', "bc"]),
        ([1, "\ud83d"], ["1", "\\ud83d"]),
    ],
)
def test_no_value_makes_parquet_output_fail(echo, values, stored):
    save_rows("in.jsonl", [{"text": "Shut \udc00", "x\ud83d": value} for value in values])
    assert echo("in.jsonl", "-o", "out.parquet")[0] == 0
    written = parquet.read_table("out.parquet").to_pydict()
    assert (written["x\\ud83d"], written["summary_text"][0]) == (stored, "Shut \\udc00")


def test_files_that_disagree_on_a_type_share_one_parquet_output(echo):
    parquet.write_table(pa.table({"text": ["Shut."], "id": [7], "n": [1]}), "in.parquet")
    echo("in.parquet", save("in.csv", "id,text\n007,Open.\n"), "-o", "out.parquet")
    written = parquet.read_table("out.parquet").to_pydict()
    assert (written["id"], written["n"]) == (["7", "007"], [1, None])


def test_nan_is_a_missing_value(echo):
    save("in.jsonl", '{"text": "NaN", "a": NaN, "b": [-Infinity, 1]}\n{"text": NaN}\n')
    first, second = lines(echo("in.jsonl", "--json")[1])
    assert (first["text"], first["a"], first["b"]) == ("NaN", None, [None, 1])
    assert second["error"] == "'text' is empty"
    echo("in.jsonl", "-o", "out.csv")
    assert [read_csv("out.csv")[0][name] for name in "ab"] == ["", "[null, 1]"]


@pytest.mark.parametrize(("output", "separator"), [("out.csv", ","), ("out.tsv", "\t")])
def test_a_spreadsheet_gets_the_text_as_it_was(echo, read, output, separator):
    text = "It is £40.\r\nPay\rnow.\f\u2067שלום\u2069"
    echo(save_rows("in.jsonl", [{"text": text}]), "-o", output)
    assert Path(output).read_bytes().startswith(b"\xef\xbb\xbftext")
    assert pd.read_csv(output, sep=separator)["text"][0] == text
    assert read(output) == [text.replace("\r\n", "\n").replace("\r", "\n")]


@needs_full_disk
@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.txt", "out.parquet"])
def test_a_full_disk_names_the_output(echo, output):
    os.symlink("/dev/full", output)
    status, _, err = echo(save("a.txt", STORM), "-o", output, "--overwrite")
    assert status == 2 and f"error: {output}: No space left" in err


@needs_full_disk
def test_a_full_disk_names_the_page_the_journal_and_standard_output(echo, monkeypatch):
    os.symlink("/dev/full", ".page.html.part")
    assert "page.html: No space left" in echo(save("a.txt", STORM), "--html", "page.html")[2]

    save_rows("in.jsonl", [{"source": STORM, "old": STORM}])
    argv = ["-m", "pinocchio_hf", "evaluate", "in.jsonl", "--against=column:old", "--policy"]
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, *argv], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"standard output: No space left" in done.stderr

    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", refuse)
    assert "out.csv.progress: No space left" in echo("a.txt", "-o", "out.csv")[2]


def test_a_pdf_that_is_encrypted_with_no_password_is_read(tmp_path):
    pdf = PdfWriter()
    page, content = pdf.add_blank_page(200, 200), ContentStream(None, pdf)
    font = DictionaryObject({NameObject("/BaseFont"): NameObject("/Helvetica")})
    fonts = DictionaryObject({NameObject("/F1"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    content.set_data(b"BT /F1 9 Tf (Shut.) Tj ET")
    page.replace_contents(content)
    pdf.encrypt("", "owner", algorithm="AES-256")
    pdf.write(path := tmp_path / "a.pdf")
    args = build_parser().parse_args(["describe", "bridges", str(path)])
    assert list(read_papers(args).values()) == ["Shut."]


@pytest.mark.parametrize("source", ["a.json", "a.csv", "a.eml", "a.html"])
def test_any_text_file_is_one_source_beside_a_summary(judge, run, source):
    save(source, "Subject: Bridge\nX-Spam: no\n\nShut.\n")
    status, out, _ = run("check", source, save("b.txt", "true"), "--json", "--report")
    assert status == 0 and ("X-Spam" in lines(out)[0]["report"]["source"]) == (source != "a.eml")


def test_a_bad_pair_gets_its_own_error(judge):
    status, out, err = judge(["true", "bad", "false"], "--json", "--batch-size=3")
    assert [row.get("supported") for row in lines(out)] == [True, None, False]
    assert status == 2 and "in.jsonl:2: the source is not in English" in err


def test_a_summary_that_claims_nothing_neither_passes_nor_fails(judge):
    status, out, err = judge(["true", "Hello!"])
    assert status == 0 and "no claim to check" in out and "1 supported, 1 with no claim" in err
    assert "abstained" not in judge(["Hello!"], "--json")[1]


def test_a_file_of_abstentions_is_no_error(run):
    save_rows("in.jsonl", [{"source": s, "summary": "", "abstained": True} for s in ("Hi", ["Hi"])])
    status, _, err = run("check", "in.jsonl", "--checker", NO_MODEL)
    assert status == 0 and "2 abstained" in err


@pytest.mark.parametrize(
    ("summaries", "share", "status", "message"),
    [
        (["true"] * 7 + ["false"] * 3, "0.7", 0, "7 of 10 supported (70.0%), which meets"),
        (["true"] * 7 + ["false"] * 3, "0.71", 1, "which is below --min-supported 0.71"),
        (["true", "Hello!"], "1", 0, "1 of 1"),
        (["true", "true", "bad", ""], "0.5", 0, "2 of 4"),
        (["true", "bad", ""], "0.5", 1, "1 of 3"),
        (["false"], "0", 0, "0 of 1"),
        (["Hello!"], "1", 0, "no summary makes a claim"),
        (["true"], "95", 2, "from 0 to 1"),
    ],
)
def test_a_batch_is_gated_on_its_pass_rate(judge, summaries, share, status, message):
    found, _, err = judge(summaries, "--min-supported", share)
    assert found == status and message in err


def test_a_finished_job_can_be_gated_again(judge):
    argv = [["true", "false"], "-o", "out.csv", "--min-supported"]
    assert (judge(*argv, "0.5")[0], judge(*argv, "0.6")[0]) == (0, 1)
