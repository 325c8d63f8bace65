"""`pinocchio-hf train checker`, on a tiny random checker."""

import csv
import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import combinations, product

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from tiny import OverlapChecker
from tiny_checker import tiny_checker

from pinocchio_hf import Verdict, check
from pinocchio_hf.checking.adapter import SETTINGS_FILE, WEIGHTS_FILE, Settings, load_weights, save
from pinocchio_hf.checking.loading import OURS
from pinocchio_hf.checking.training.sentences import examples_from
from pinocchio_hf.checking.training.summaries import LabelledSummary, split
from pinocchio_hf.checking.training.threshold import best_shift
from pinocchio_hf.cli.labels import read_labelled_rows
from pinocchio_hf.cli.main import main
from pinocchio_hf.cli.options import build_parser

PEOPLE = "farmer teacher doctor baker driver sailor nurse clerk judge painter".split()
THINGS = "boat house horse table clock wagon lamp field piano barn".split()
# The rule to learn is that "sold" is supported and "burned" is not. No word rule knows it.
ROWS = [
    {
        "source": f"The {who} parted with the {what} for money.",
        "summary": f"The {who} {verb} the {what}.",
        "consistent": verb == "sold",
    }
    for who, what, verb in product(PEOPLE, THINGS, ["sold", "burned"])
]
FEW = ROWS[:60]
FRENCH = {
    "source": "Le conseil a fermé le vieux pont lundi, parce que les travaux ont commencé.",
    "summary": "Le pont est fermé depuis le début des travaux.",
    "consistent": True,
}


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    texts = [row[key] for row in ROWS for key in ("source", "summary")]
    return tiny_checker(tmp_path_factory.mktemp("tiny"), texts)


@pytest.fixture
def train(start, tmp_path, capsys, monkeypatch):
    """Runs the command on some rows, with the tiny checker as both of ours."""
    other = tmp_path / "multilingual"
    save(other, replace(Settings.load(start), multilingual=True), load_weights(start))
    monkeypatch.setitem(OURS, "english", start)
    monkeypatch.setitem(OURS, "multilingual", other)
    monkeypatch.setattr("transformers.utils.is_accelerate_available", lambda: False)

    def run(rows, *options, output="out"):
        capsys.readouterr()
        files = [write(tmp_path / "rows.jsonl", rows), "-o", str(tmp_path / output)]
        return main(["train", "checker", *files, "--device", "cpu", *options]), *capsys.readouterr()

    return run


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        else:
            file.write("\n".join(map(json.dumps, rows)))
    return str(path)


def summaries(rows):
    return [LabelledSummary(row["source"], row["summary"], row["consistent"]) for row in rows]


def measured(rows, checker):
    reports = [check(row.source, row.summary, checker=checker, device="cpu") for row in rows]
    labels = [row.supported for row in rows]
    accuracy = balanced_accuracy_score(labels, [report.supported for report in reports])
    return accuracy, roc_auc_score(labels, [report.score for report in reports])


def printed(out, measure):
    return re.search(rf"{measure} +(\S+) +(\S+)", out).groups()


def saved(folder):
    return [(folder / name).read_bytes() for name in (SETTINGS_FILE, WEIGHTS_FILE)]


def test_a_rule_is_learnt_and_the_saved_checker_scores_as_reported(train, start, tmp_path):
    status, out, err = train(ROWS, "--learning-rate", "0.01", "--epochs", "3")
    held_out = split(summaries(ROWS), 0, 1).held_out
    before, after = (measured(held_out, folder) for folder in (start, tmp_path / "out"))
    assert status == 0
    assert before[0] < 0.7 and after[0] > 0.9
    assert printed(out, "balanced accuracy") == (f"{before[0]:.1%}", f"{after[0]:.1%}")
    assert printed(out, "AUC") == (f"{before[1]:.3f}", f"{after[1]:.3f}")
    assert "40 held-out rows" in out and "is better" in out
    assert "training on 120 sentences" in err and "step 10 of 36" in err
    for row, expected in zip(ROWS, (0, 1), strict=False):
        table = write(tmp_path / "one.jsonl", [row])
        assert main(["check", table, "--checker", str(tmp_path / "out")]) == expected


def test_a_stopped_run_resumes_to_the_same_checker(train, tmp_path, monkeypatch):
    options = "--epochs", "4", "--learning-rate", "0.01"
    _, unbroken, _ = train(FEW, *options, output="unbroken")
    clip, steps = torch.nn.utils.clip_grad_norm_, []

    def stop_at_the_twelfth(*args):
        steps.append(clip(*args))
        if len(steps) == 12:
            raise KeyboardInterrupt

    monkeypatch.setattr(torch.nn.utils, "clip_grad_norm_", stop_at_the_twelfth)
    assert train(FEW, *options)[0] == 130
    assert not (tmp_path / "out" / SETTINGS_FILE).exists()
    status, _, err = train(FEW, "--epochs", "5", *options[2:])
    assert status == 2 and "other settings (epochs)" in err
    status, out, err = train(FEW, *options)
    assert (status, out) == (0, unbroken)
    assert len(steps) == 12 + 5 and "resuming" in err
    assert saved(tmp_path / "out") == saved(tmp_path / "unbroken")
    assert not (tmp_path / "out" / "checkpoints").exists()


def test_the_threshold_alone_is_moved(train, start, tmp_path):
    scores = [check(row["source"], row["summary"], checker=start).score for row in ROWS]
    cut = sorted(scores)[60 if sorted(scores)[100] < 0.5 else 140]
    rows = [row | {"consistent": score >= cut} for row, score in zip(ROWS, scores, strict=True)]
    status, out, _ = train(rows, "--threshold-only")
    parts = split(summaries(rows), 0, 1)
    assert status == 0
    assert measured(parts.training + parts.calibration, tmp_path / "out")[0] == 1
    before, after = (float(share[:-1]) for share in printed(out, "balanced accuracy"))
    assert after > before + 10
    assert saved(tmp_path / "out")[1] == saved(start)[1]
    assert Settings.load(tmp_path / "out").calibration[:2] == Settings.load(start).calibration[:2]


@pytest.mark.parametrize(("count", "words"), [(200, "keep the one"), (20, "too few held-out")])
def test_no_gain_is_said_plainly(train, count, words):
    # Each summary has both labels, so that no threshold is better than another.
    rows = [row | {"consistent": label} for row in ROWS[:count:2] for label in (True, False)]
    status, out, _ = train(rows, "--threshold-only")
    assert status == 0 and "no better" in out and words in out


def test_a_finished_folder_is_replaced_only_with_overwrite(train, tmp_path):
    train(FEW[:20], "--threshold-only")
    first = saved(tmp_path / "out")
    status, out, err = train(FEW[:20], "--threshold-only")
    assert (status, out) == (0, "") and "already trained" in err
    status, _, err = train(FEW)
    assert status == 2 and "--overwrite" in err
    assert saved(tmp_path / "out") == first
    assert train(FEW, "--overwrite", "--checker", str(tmp_path / "out"))[0] == 0
    assert saved(tmp_path / "out")[1] != first[1]
    status, _, err = train(FEW, "--overwrite", output="multilingual")
    assert status == 2 and "holds other files" in err


def test_a_multilingual_checker_takes_foreign_rows_and_bad_rows_are_counted(train, tmp_path):
    bad = [ROWS[0] | {"consistent": None}, ROWS[0] | {"summary": "..."}]
    status, _, err = train([*FEW[:20], FRENCH, *bad], "--threshold-only", "--checker=multilingual")
    assert status == 0 and Settings.load(tmp_path / "out").multilingual
    assert "rows.jsonl:22: 'consistent' is empty" in err
    assert "rows.jsonl:23: the summary makes no claim" in err


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (ROWS[:48], [], "too few rows: 24 are supported and 24 unsupported"),
        (ROWS[:18], ["--threshold-only"], "at least 10 of each"),
        (FEW[::2], [], "all rows have one label"),
        (ROWS[:8] * 10, [], "too few different sources (4)"),
        (FEW[::2] + ROWS[1:2] * 30, [], "too few different sources (30)"),
        ([*FEW, FRENCH], [], "pass --checker multilingual"),
        ([ROWS[0] | {"consistent": "partly"}], [], "jsonl:1: 'consistent' holds 'partly'"),
        ([ROWS[1] | {"spans": [[3, 99]]}], [], "[3, 99], which is no range"),
        ([ROWS[1] | {"spans": ["stole"]}], [], "'stole', which is not in the summary"),
        ([ROWS[1] | {"spans": [3, 9]}], [], "give a list of words"),
        ([{"source": "A.", "summary": "B."}], [], "see --label-column"),
        (FEW, ["--spans-column", "marks"], "see --spans-column"),
        (FEW, ["--checker", "some/model"], "cannot start from some/model"),
        (FEW, ["--threshold-only", "--epochs", "2"], "trains nothing"),
    ],
)
def test_bad_input_is_refused_before_a_model_loads(
    train, tmp_path, monkeypatch, rows, options, message
):
    monkeypatch.delattr("pinocchio_hf.checking.trained.load_network")
    status, _, err = train(rows, *options)
    assert status == 2 and message in err.splitlines()[-1]
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
@pytest.mark.parametrize(
    ("fields", "supported", "spans"),
    [
        *(({"label": yes}, True, ()) for yes in (True, 1, 1.0, "TRUE", " Yes", "Supported")),
        *(({"Consistent": no}, False, ()) for no in (False, 0, "false", "NO", "UNSUPPORTED")),
        ({"consistent": 0, "spans": [[4, 7], [8, 9]]}, False, ((4, 7), (8, 9))),
        ({"consistent": 0, "spans": [{"start": 4, "end": 7}]}, False, ((4, 7),)),
        ({"consistent": 0, "spans": "4"}, False, ((8, 9),)),
        ({"consistent": 0, "spans": None}, False, ()),
        ({"consistent": 1, "spans": [[4, 7]]}, True, ()),
        ({"supported": False, "unsupported": ["has 4", "cats"]}, False, ((4, 9),)),
        ({"label": "no", "supported": True, "unsupported": ["has"]}, False, ()),
    ],
)
def test_labels_and_spans_are_read_in_each_form(tmp_path, name, fields, supported, spans):
    table = write(
        tmp_path / name, [{"source": "A.", "summary": "Ann has 4 cats, 40 cats."} | fields]
    )
    [row] = read_labelled_rows(build_parser().parse_args(["train", "checker", table, "-o", "out"]))
    assert (row.supported, row.spans) == (supported, spans)


class Polite(OverlapChecker):
    def read(self, pairs):
        verdicts = zip(pairs, super().read(pairs), strict=True)
        return [Verdict(None) if "hope" in pair.claim.text else own for pair, own in verdicts]


def taught(source, summary, supported, *marked):
    spans = tuple((summary.index(words), summary.index(words) + len(words)) for words in marked)
    examples, unread = examples_from([LabelledSummary(source, summary, supported, spans)], Polite())
    claims = [claim for example in examples for claim in example.claims]
    found = [(c.text, c.supported, [c.text[slice(*span)] for span in c.spans]) for c in claims]
    return found, [example.premise for example in examples], unread


def test_a_summarys_label_goes_to_the_right_sentences():
    source = "The old bridge closed. The new road opened."
    summary = "The bridge closed. The **wide** road flooded. I hope that helps."
    bridge, road = "The bridge closed.", "The wide road flooded."
    assert taught(source, summary, True)[0] == [(bridge, True, []), (road, True, [])]
    assert taught(source, summary, False)[0] == [(road, False, [])]
    struck = f"{bridge} ~~{road}~~ The road opened."
    assert taught(source, struck, False)[0] == [(road, False, [])]
    assert taught(source, summary, False, "bridge")[0] == [(bridge, False, ["bridge"])]
    across = [(bridge, False, ["closed."]), (road, False, ["The wide road"])]
    assert taught(source, summary, False, "closed. The **wide** road")[0] == across
    said = taught(
        source, "Ann: The bridge closed.\nTom: The road flooded.\nAnn: Oh.", False, "road"
    )
    assert said[0] == [("Tom: The road flooded.", False, ["road"])]


def test_a_sentence_is_taught_with_the_passage_that_it_cites():
    passages = ("The old bridge closed.", "The new road opened.")
    _, premises, unread = taught(passages, "The road opened [2]. The bridge closed [7].", True)
    assert (premises, unread) == (["[2] The new road opened."], 1)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(), st.integers(5, 30))
def test_no_source_is_in_two_parts_and_no_row_is_lost(seed, sources):
    rows = summaries(ROWS[: 2 * sources])
    rows.append(replace(rows[0], source=("THE FARMER parted with", "the boat  for money.")))
    parts = split(rows, seed, 1)
    assert parts == split(rows, seed, 1)
    assert sorted(map(repr, sum(parts, []))) == sorted(map(repr, rows))
    assert any(rows[0] in part and rows[-1] in part for part in parts)
    for one, other in combinations(parts, 2):
        assert not {row.source for row in one} & {row.source for row in other}


def test_another_seed_holds_out_other_rows():
    assert split(summaries(ROWS), 0, 1).held_out != split(summaries(ROWS), 1, 1).held_out


class Shifted:
    """Its log-odds are those of the sentence, plus a bias."""

    ODDS = {"It fell.": -3, "It sank.": -0.5, "It shut.": 1, "It went.": 2.5, "It cost 90.": 4}

    def __init__(self, bias):
        self.bias = bias

    def judge(self, claims, document):
        return [Verdict(float(expit(self.ODDS[claim.text] + self.bias))) for claim in claims]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from([*Shifted.ODDS, "The bridge closed."]), min_size=1, max_size=2),
        min_size=2,
        max_size=7,
    )
)
def test_no_bias_beats_the_chosen_one_with_word_rules_and_copies_counted(sentences):
    rows = [
        LabelledSummary("The bridge closed.", " ".join(own), n % 2 == 0)
        for n, own in enumerate(sentences)
    ]
    best = max(measured(rows, Shifted(bias))[0] for bias in (-5, -3, -2, 0, 2, 4))
    assert measured(rows, Shifted(best_shift(rows, Shifted(0))))[0] == pytest.approx(best)


def test_help_imports_no_torch():
    command = [sys.executable, "-X", "importtime", "-m", "pinocchio_hf", "train", "checker", "-h"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--threshold-only" in done.stdout and "torch" not in done.stderr
