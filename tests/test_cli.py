import csv
import gzip
import io
import json
import re
import subprocess
import sys

import pyarrow as pa
import pytest
import torch
import transformers
from filelock import FileLock
from pyarrow import parquet
from samples import ARTICLES, FERRY, LIBRARY, STORM
from tiny import tiny_model, tiny_tokenizer

from pinocchio_hf import Policy, Report, pipeline
from pinocchio_hf.cli.main import main
from pinocchio_hf.metrics import nearest_sentence

# Loading this fails, so any other error shows that it came before the model.
NO_MODEL = "./no-such-model"
QUOTED = 'She said "no, never"; he left.\nCafé | bar.'


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    tiny_model("bart").save_pretrained(folder)
    tiny_tokenizer().save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    """An entailment model that passes everything, which leaves the verdict to the word rules."""
    config = transformers.BertConfig(
        vocab_size=len(tiny_tokenizer()),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        id2label={0: "entailment", 1: "neutral", 2: "contradiction"},
    )
    classifier = transformers.BertForSequenceClassification(config)
    classifier.classifier.bias.data = torch.tensor([20.0, 0.0, 0.0])
    folder = tmp_path_factory.mktemp("checker")
    classifier.save_pretrained(folder)
    tiny_tokenizer().save_pretrained(folder)
    return str(folder)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder. Gives its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*argv, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        try:
            status = main(argv)
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def summarize(run, model):
    return lambda *argv, **stdin: run("summarize", *argv, "--model", model, "--policy=off", **stdin)


def save(name, content):
    with open(name, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return name


def save_rows(name, rows):
    return save(name, "".join(json.dumps(row) + "\n" for row in rows))


def lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "pinocchio_hf", "summarize", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--policy" in done.stdout
    assert not re.search(r"\| +(torch|transformers|numpy|spacy)$", done.stderr, re.MULTILINE)


def test_json_is_the_pipelines_result(summarize, model):
    options = ["--num-beams=2", "--max-new-tokens=5", r"--prompt=Shorten:\n{text}"]
    status, out, _ = summarize(save("a.md", FERRY), "--json", *options)
    same = pipeline("summarization", model=model, policy="off", prompt="Shorten:\n{text}")
    assert (status, lines(out)) == (0, same(FERRY, num_beams=2, max_new_tokens=5))
    assert out != summarize("a.md", "--json")[1]


def test_standard_input_is_read_like_a_file(summarize):
    from_file = summarize(save("a.txt", FERRY))
    assert from_file[1].strip() and summarize(stdin=FERRY) == from_file


def test_a_saved_policy_and_its_report(run, model):
    Policy.named("off", name="mine").save("mine.json")
    argv = ["summarize", "--model", model, "--policy", "mine.json", "--report", "--json"]
    report = Report.from_dict(json.loads(run(*argv, stdin=STORM)[1])["report"])
    assert (report.policy, report.source) == ("mine", STORM)


def test_a_folder_gives_its_texts_in_order(summarize, tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    for name in ["b.txt", "a.md", "sub/c.txt", ".hidden.txt", "photo.png"]:
        save(f"in/{name}", b"\xff\xd8" if name == "b.txt" else STORM)
    status, out, err = summarize("in", "--json")
    assert [row["file"] for row in lines(out)] == ["in/a.md", "in/b.txt", "in/sub/c.txt"]
    assert ["error" in row for row in lines(out)] == [False, True, False]
    assert status == 2 and "skipped 1" in err and "2 summarised, 1 failed" in err


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ("summarize a.txt missing.txt", "missing.txt: No such file"),
        ("summarize empty.txt", "empty.txt: the text is empty"),
        ("summarize", "standard input: the text is empty"),
        ("summarize junk.txt", "--encoding"),
        ("summarize a.txt --encoding rot13", "not a text encoding"),
        ("summarize a.txt --policy lax", "unknown policy 'lax'"),
        ("summarize a.txt --strictness 2", "from 0 to 1"),
        ("summarize a.txt --generate beams=2", "unknown generation setting 'beams'"),
        ("summarize a.txt --device gpu", "--device gpu"),
        ("summarize a.txt -o a.txt --overwrite", "one of the inputs"),
        ("summarize a.txt -o empty.txt", "--overwrite"),
        ("summarize a.txt -o nowhere/out.csv", "existing folder"),
        ("summarize t.csv", "no column 'text' among 'id', 'source'"),
        ("summarize twice.csv", "two columns are named 'text'"),
        ("summarize cut.txt.gz", "damaged gzip"),
        ("summarize a.txt --format parquet", "a.txt: "),
        ("summarize a.txt", "no-such-model"),
        ("check a.txt", "a source and a summary"),
        ("check a.txt empty.txt", "empty.txt: the text is empty"),
        ("check t.csv", "no column 'summary'"),
        ("check a.txt a.txt", "no-such-model"),
        ("evaluate t.csv --against lead", "unknown baseline 'lead'"),
        ("evaluate t.csv --reference-column gold", "no column 'gold'"),
    ],
)
def test_bad_input_gets_one_line(run, argv, message):
    save("a.txt", STORM)
    save("empty.txt", " \n")
    save("junk.txt", bytes(range(256)))
    save("t.csv", f"id,source\n1,{STORM}\n")
    save("twice.csv", "text,text\na,b\n")
    save("cut.txt.gz", gzip.compress(FERRY.encode())[:50])
    option = "--checker" if argv.startswith("check") else "--model"
    status, out, err = run(*argv.split(), option, NO_MODEL)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def table(separator=",", end="\n", **options):
    text = io.StringIO()
    rows = [["id", "text"], ["007", STORM], ["8", QUOTED]]
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue().replace("\n", end)


RECORDS = [{"id": "007", "text": STORM}, {"id": "8", "text": QUOTED}]
SAVED = {
    "plain.csv": table(),
    "windows.csv": "\ufeff" + table(";", "\r\n"),
    "title.csv": "Text,\nExported 3 May, by hand\n\n" + table(quoting=csv.QUOTE_ALL) + ",\n\n",
    "sep-line.csv": "sep=|\n" + table("|"),
    "trailing.csv": table().replace("text\n", "text,\n"),
    "tabs.tsv": table("\t"),
    "windows.jsonl": "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS, indent=2),
    "packed.csv.gz": gzip.compress(table().encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(summarize, name):
    status, out, _ = summarize(save(name, SAVED[name]), "--column=Text", "--json", "--report")
    assert status == 0
    assert [{"id": row["id"], "text": row["report"]["source"]} for row in lines(out)] == RECORDS
    assert list(lines(out)[0]) == ["id", "text", "summary_text", "abstained", "report"]


def test_parquet_keeps_its_columns_types(summarize):
    parquet.write_table(pa.table({"n": [1, None], "body": [STORM, LIBRARY]}), "in.parquet")
    assert summarize("in.parquet", "--column=body", "-o", "out.parquet")[0] == 0
    written = parquet.read_table("out.parquet").to_pydict()
    printed = lines(summarize("in.parquet", "--column=body", "--json")[1])
    assert written["n"] == [1, None]
    assert written["summary_text"] == [row["summary_text"] for row in printed]


def test_bad_rows_are_reported_in_their_place(summarize):
    texts = [STORM, None, 7, "x" * 100_000, STORM]
    rows = [json.dumps({"id": n, "text": text}) for n, text in enumerate(texts)]
    save("in.jsonl", "\n".join([*rows[:2], "{oops", *rows[2:]]))
    status, out, err = summarize("in.jsonl", "--json", "--batch-size=4")
    assert [row.get("id") for row in lines(out)] == [0, 1, None, 2, 3, 4]
    assert ["error" in row for row in lines(out)] == [False, True, True, True, True, False]
    assert status == 2 and "in.jsonl:3: not one JSON object" in err


def test_an_unquoted_separator_never_cuts_a_text_short(summarize):
    _, out, _ = summarize(save("in.csv", f"text\nRain fell, then snow.\n{STORM}\n"), "--json")
    assert ["more cells" in row.get("error", "") for row in lines(out)] == [True, False]


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(summarize):
    notes = ["=1+1", "@sum", "-2.5", "-2+3", "\x1b[31mred\x9b"]
    save_rows("in.jsonl", [{"text": STORM, "reason": note} for note in notes])
    summarize("in.jsonl", "-o", "out.csv")
    kept = [row["input_reason"] for row in read_csv("out.csv")]
    assert kept == ["'=1+1", "'@sum", "-2.5", "'-2+3", r"\u001b[31mred\u009b"]
    out = summarize("in.jsonl", "--json")[1]
    assert [row["input_reason"] for row in lines(out)] == notes
    out += summarize(save("\x1b[2J.txt", STORM), "in.jsonl")[1]
    assert not re.search("[\x1b\x9b]", out)


@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
@pytest.mark.parametrize("kept", [0.1, 0.75, 0.99])
def test_a_killed_job_resumes_to_the_same_output(summarize, tmp_path, output, kept):
    save_rows("in.jsonl", [{"id": n, "text": text} for n, text in enumerate(ARTICLES * 2)])
    argv = ["in.jsonl", "-o", output, "--batch-size=2", "--generate=do_sample=true"]
    summarize(*argv)
    unbroken = (tmp_path / output).read_bytes()
    # What a kill leaves: both files end mid-line, and at different rows.
    for name, share in [(output, 0.4), (f"{output}.progress", kept)]:
        content = (tmp_path / name).read_bytes()
        save(name, content[: int(len(content) * share)])
    status, _, err = summarize(*argv)
    assert (status, (tmp_path / output).read_bytes()) == (0, unbroken)
    assert ("already done" in err) == (kept > 0.1)
    assert "6 of 6 rows were already done" in summarize(*argv)[2]


def test_a_job_is_not_resumed_under_other_settings_or_twice_at_once(summarize, tmp_path):
    argv = [save_rows("in.jsonl", RECORDS), "-o", "out.jsonl"]
    summarize(*argv)
    save("out.jsonl", "edited")
    assert summarize(*argv, "--batch-size=2")[0] == 0
    assert "other settings (num_beams)" in summarize(*argv, "--num-beams=2")[2]
    with FileLock(".out.jsonl.lock"):
        assert "another run" in summarize(*argv)[2]
    save_rows("in.jsonl", RECORDS[::-1])
    assert "other settings (data_hash)" in summarize(*argv)[2]
    assert (tmp_path / "out.jsonl").read_text() == "edited"
    assert summarize(*argv, "--overwrite")[0] == 0
    assert [row["id"] for row in lines((tmp_path / "out.jsonl").read_text())] == ["8", "007"]


def test_check_one_pair(run, checker):
    argv = ["check", save("a.txt", LIBRARY), "--checker", checker]
    status, out, _ = run(*argv, "--summary", "They raised £40,000 to repair the roof.")
    assert status == 0 and out.startswith("supported")
    assert re.search(r"evidence \[\d+:\d+\]: .*They raised", out)
    wrong = "They raised £90,000 to repair the roof."
    status, out, _ = run("check", "a.txt", "-", "--checker", checker, stdin=wrong)
    assert status == 1 and re.search(r"unsupported \[\d+:\d+\]: £?90,000", out)
    assert run(*argv, "--summary", wrong, "--allow", "£90,000")[0] == 0


def test_check_many_pairs(run, checker):
    summaries = [STORM, STORM.replace("Tolby", "Whitby"), ""]
    pairs = [{"source": STORM, "summary": summary} for summary in summaries]
    options = ["--checker", checker, "--batch-size=2"]
    assert run("check", save_rows("two.jsonl", pairs[:2]), *options)[0] == 1
    assert run("check", save_rows("all.jsonl", pairs), *options, "-o", "out.csv")[0] == 2
    verdicts = [(row["supported"], row["unsupported"], row["error"]) for row in read_csv("out.csv")]
    assert verdicts == [
        ("true", "[]", ""),
        ("false", '["Whitby"]', ""),
        ("", "", "'summary' is empty"),
    ]


@pytest.mark.parametrize("options", [[], ["--explain"], ["--html", "a.html", "--json"]])
def test_check_takes_an_abstention_for_a_result(run, checker, options):
    save("a.csv", f'source,summary,abstained\nThanks!,,true\n"{STORM}","{STORM}",false\n')
    status, _, messages = run("check", "a.csv", "--checker", checker, *options)
    assert status == 0 and "1 abstained, 1 supported" in messages


def test_evaluate_runs_real_baselines_and_resumes(run, model, tmp_path):
    save_rows("in.jsonl", [{"source": text, "reference": STORM} for text in ARTICLES])
    argv = ["evaluate", "in.jsonl", "--model", model, "--policy=off", "--num-beams=3"]
    argv += ["--penalty=5", "--batch-size=2", "-o", "run.jsonl"]
    status, shown, _ = run(*argv)
    assert status == 0 and "minus plain" in shown and "num_beams:3" in shown

    plain, tokenizer = transformers.AutoModelForSeq2SeqLM.from_pretrained(model), tiny_tokenizer()

    def beams(text, **settings):
        ids = plain.generate(**tokenizer(text, return_tensors="pt"), num_beams=3, **settings)
        return [beam.strip() for beam in tokenizer.batch_decode(ids, skip_special_tokens=True)]

    for row in lines((tmp_path / "run.jsonl").read_text()):
        source, texts = row["source"], {k: v["text"] for k, v in row["outputs"].items()}
        assert texts["plain"] == texts["off"] == beams(source)[0]
        assert texts["penalty"] == beams(source, encoder_repetition_penalty=5.0)[0]
        assert texts["copy"] == nearest_sentence(source, beams(source, num_return_sequences=3))

    progress = (tmp_path / "run.jsonl.progress").read_text()
    save("run.jsonl.progress", progress[:-20])
    _, again, err = run(*argv)
    assert again == shown and "2 of 3 rows were already done" in err


def test_evaluate_scores_stored_summaries_with_no_model(run):
    rows = [{"source": STORM, "reference": STORM, "old": "Sun.", "new": t} for t in (STORM, None)]
    save_rows("in.jsonl", [*rows, {"source": ""}])
    argv = ["in.jsonl", "--json", "--against", "column:old", "column:new", "--policy"]
    status, out, _ = run("evaluate", *argv, "--model", NO_MODEL)
    new = json.loads(out)["systems"]["column:new"]
    assert (status, json.loads(out)["rows"]) == (2, 2)
    assert (new["rouge1"]["difference"], new["rouge1_both_answered"]["difference"]) == (0.5, 1)
