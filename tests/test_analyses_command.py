"""`pinocchio-hf evaluate --analysis`"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pyarrow import parquet

from pinocchio_hf.cli.main import main

SOURCE = "Town have signed Lee, a striker, until the end of the season."
PAIRS = [
    {"id": 1, "Source": SOURCE, "reference": "Town sign striker Lee.", "tags": ["a", "é"]},
    {"id": 2, "Source": SOURCE, "reference": "Town sign winger Sam Lee.", "tags": []},
    {"id": 3, "Source": SOURCE, "reference": "Lee signs until the season ends.", "tags": ["b"]},
]
RATINGS = """item,system,rater,consistency,fluency,score
1,BART,Ann,3,5,0.25
1,Ours,Ann,5,4,0.75
2,BART,Ann,4,,0.5
2,Ours,Ann,4,5,0.4
1,BART,Bob,2,5,0.25
1,Ours,Bob,5,5,0.75
"""
SAVED_BY_HAND = """\ufeffPilot study;;;;;\r
;;;;;\r
ID;System;Annotator;Consistency;Fluency ;Score\r
1;BART;Ann;3;5;0,25\r
1.0; ours ;ANN;5,0;4;75%\r
2;bart.;ann\u200b;４;N/A;0,5\r
2;Ours;Ann;4;5;0,4\r
;;;;;\r
1;BART;Bob;2;5;\r
1;Ours;bob;5;5;0,75\r
1;Ours;bob;5;5;0,75\r
2;Ours;Bob;-;;\r
"""
WITHOUT_A_MODEL = [
    "pairs.jsonl --analysis abstractiveness",
    "pairs.jsonl --analysis unsupported",
    "pairs.jsonl --analysis filter -o kept.csv",
    "pairs.jsonl --analysis slopes --summary-column source",
    "pairs.jsonl --analysis peakedness --summary-column source --values striker winger",
    "pairs.jsonl --analysis phrases --summary-column reference --training pairs.jsonl pairs.jsonl",
    "ratings.csv --analysis ratings",
    "ratings.csv --analysis agreement",
    "ratings.csv --analysis metrics --metric-column score",
]


def write(name, rows):
    Path(name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs `evaluate` in a folder with the samples. Gives its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)
    write("pairs.jsonl", PAIRS)
    Path("ratings.csv").write_text(RATINGS)
    Path("source.txt").write_text(SOURCE)
    return lambda line: (main(["evaluate", *shlex.split(line)]), *capsys.readouterr())


def test_every_analysis_without_a_model_runs_and_plots_without_torch(run):
    lines = [f"evaluate {x} --json --plot {n}.png".split() for n, x in enumerate(WITHOUT_A_MODEL)]
    program = (
        "import sys; from pinocchio_hf.cli.main import main\n"
        f"assert not any(main(line) for line in {lines})\n"
        "assert 'torch' not in sys.modules"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    names = [json.loads(line)["analysis"] for line in done.stdout.splitlines()]
    assert names == [line[3] for line in lines]
    assert all(Path(line[-1]).read_bytes().startswith(b"\x89PNG") for line in lines)


def test_the_filter_writes_whole_rows_and_counts_the_rest(run):
    write("pairs.jsonl", [*PAIRS, {"id": 4, "Source": SOURCE}])
    status, _, messages = run("pairs.jsonl --analysis filter -o kept.jsonl --plot kept.svg")
    kept = [json.loads(line) for line in Path("kept.jsonl").read_text().splitlines()]
    assert kept == [PAIRS[0], PAIRS[2]]
    assert status == 2 and "pairs.jsonl:4: 'reference' is empty" in messages
    assert "dropped 1 of 3 pairs, and left out 1 bad row" in messages
    run("pairs.jsonl --analysis filter -o kept.parquet")
    assert parquet.read_table("kept.parquet").to_pylist() == kept


@pytest.mark.parametrize(
    "line",
    ["pairs.jsonl -o ./pairs.jsonl", "pairs.jsonl -o link.jsonl", ". -o pairs.jsonl"]
    + ["- --format jsonl -o pairs.jsonl"],
)
def test_the_filter_never_writes_over_its_input(run, line, monkeypatch):
    os.link("pairs.jsonl", "link.jsonl")
    before = Path("pairs.jsonl").read_bytes()
    with open("pairs.jsonl") as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        status, _, messages = run(f"{line} --analysis filter --overwrite")
    assert status == 2 and "is one of the inputs" in messages
    assert Path("pairs.jsonl").read_bytes() == before


def test_the_outputs_of_a_comparison_are_found_unnamed(run):
    outputs = {"plain": {"text": "Town sign striker Lee."}, "grounded": {"text": "Lee signs."}}
    write("run.jsonl", [{"outputs": outputs, "ok": "Yes", "no": None}] * 2 + [{"error": "long"}])
    line = "run.jsonl --training pairs.jsonl --json --pattern striker --analysis"
    systems = json.loads(run(f"{line} peakedness")[1])["systems"]
    assert [use["counts"] for use in systems.values()] == [{"striker": 2}, {}]
    found = json.loads(run(f"{line} phrases --consistent-column ok no")[1])["systems"]["plain"]
    assert [found["phrases"][0][k] for k in ("training", "outputs", "consistent")] == [1, 2, 2]
    Path("run.csv").write_text(f"outputs;n\n{json.dumps(outputs)};1\n")
    from_csv = json.loads(run(f"{line} peakedness".replace("run.jsonl", "run.csv"))[1])["systems"]
    assert from_csv.keys() == outputs.keys()


@pytest.mark.parametrize("analysis", ["ratings", "agreement", "metrics --metric-column score"])
def test_ratings_saved_by_hand_give_the_clean_files_result(run, analysis):
    Path("hand.csv").write_text(SAVED_BY_HAND, encoding="utf-8", newline="")
    clean = run(f"ratings.csv --json --analysis {analysis}")
    status, out, err = run(f"hand.csv --json --analysis {analysis}")
    assert clean == (0, out, "") and status == 0
    assert err.count("\n") == 1 and "the header is on line 3" in err


def test_a_file_for_each_rater(run):
    for name, scores in ("ann.jsonl", [1, 3, 5]), ("bob.jsonl", [1, 4, 5]):
        write(name, [{"item": n, "system": "a", "fluency": x} for n, x in enumerate(scores)])
    _, out, messages = run("ann.jsonl bob.jsonl --analysis agreement --json")
    assert json.loads(out)["rows"][0]["exact"] == pytest.approx(2 / 3)
    assert "each file is taken to be one rater's" in messages


def test_an_id_that_numbers_the_rows_is_pointed_out(run):
    write("r.jsonl", [{"id": n, "system": "ab"[n % 2], "fluency": 4} for n in range(4)])
    assert "give --item-column" in run("r.jsonl --analysis ratings")[2]


def test_the_probe_runs_a_model(run, tmp_path):
    from tiny import tiny_model, tiny_tokenizer

    tiny_model("bart").save_pretrained("model")
    tiny_tokenizer().save_pretrained("model")
    line = "source.txt --analysis probe --vary Lee Ash 'Van Dyk' --against plain copy --policy"
    status, out, _ = run(f"{line} --model model --json")
    systems = json.loads(out)["systems"]
    assert status == 0 and list(systems) == ["plain", "copy"]
    assert systems["copy"]["outcomes"]["Lee"]["follows"] == 2
    assert systems["plain"]["outcomes"]["Lee"]["follows"] == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pairs.jsonl --plot a.png", "--plot needs --analysis"),
        ("pairs.jsonl --analysis slopes --against column:id", "named by --summary-column"),
        ("pairs.jsonl --analysis filter -o a.csv --limit 1", "does not use --limit"),
        ("pairs.jsonl --analysis filter", "give the kept rows an --output"),
        ("pairs.jsonl --analysis filter -o ratings.csv", "give --overwrite"),
        ("pairs.jsonl --analysis unsupported --plot a.doc", "ends in .png, .svg, .pdf"),
        ("pairs.jsonl --analysis unsupported --plot no/a.png", "in an existing folder"),
        ("pairs.jsonl --analysis slopes", "with --summary-column"),
        ("pairs.jsonl --analysis slopes --summary-column id", "'id' holds int, not text"),
        ("pairs.jsonl --analysis phrases", "--training FILE"),
        ("pairs.jsonl --analysis ratings", "see --system-column"),
        ("source.txt --analysis slopes", "expected a table"),
        ("source.txt --analysis probe --model ./none --vary Kim a b", "does not have 'Kim'"),
        ("ratings.csv --analysis ratings --baseline t5", "no system 't5' among 'BART', 'Ours'"),
        ("ratings.csv --analysis ratings --scale 1 4", "ratings.csv:2: fluency is 5, off the"),
        ("ratings.csv --analysis metrics", "with --metric-column"),
    ],
)
def test_a_mistake_gets_one_line(run, line, message):
    status, out, messages = run(line)
    assert (status, out) == (2, "") and message in messages and messages.count("\n") == 1


def test_a_plot_without_matplotlib_names_the_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert "pip install '.[all]'" in run("pairs.jsonl --analysis unsupported --plot a.png")[2]
