"""The data set builder, and training a ranker and a describer."""

import json

import pytest
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from sentence_transformers import CrossEncoder
from tiny import tiny_model, tiny_tokenizer

from pinocchio_hf.cli.main import main
from pinocchio_hf.concepts import Record, describe, describer_examples, ranker_examples
from pinocchio_hf.concepts.overlap import rouge_l

DESCRIPTION = (
    "Tide pooling is a method that merges the readings of nearby gauges into one long series, "
    "so that a storm which breaks one gauge leaves no gap in the record of the coast."
)
NEAR = "Tide pooling is a method that merges the readings of nearby gauges."
FAR = "Volunteers painted our library yellow."


@settings(derandomize=True, max_examples=100, deadline=None)
@given(*[st.lists(st.sampled_from("abcd"), max_size=80)] * 2)
def test_labels_are_rouge_l(target, text):
    expected = RougeScorer(["rougeL"]).score(" ".join(target), " ".join(text))["rougeL"].fmeasure
    assert rouge_l(target, text) == pytest.approx(expected)


def test_the_ranker_learns_from_the_best_five_the_worst_five_and_five_between():
    words = DESCRIPTION.rstrip(".").split()
    passages = [" ".join(words[:n] + ["zz"] * (len(words) - n)) + "." for n in range(1, 31)]
    record = Record("tide pooling", DESCRIPTION, ["\n\n".join(passages)])
    ranks = [passages.index(row.passage) for row in ranker_examples([record]).rows]
    assert ranks[:5] == [29, 28, 27, 26, 25] and ranks[10:] == [4, 3, 2, 1, 0]
    assert len(set(ranks)) == 15
    assert ranker_examples([record], seed=1).rows != ranker_examples([record]).rows


def test_each_filter_takes_out_its_own_records_and_counts_them():
    records = [
        Record("tide pooling", DESCRIPTION, [NEAR]),
        Record("tide pooling", DESCRIPTION, [FAR]),
        Record("tide pooling", NEAR, [NEAR]),
        Record("library", DESCRIPTION, [FAR, NEAR]),
    ]
    examples = describer_examples(records, tiny_tokenizer(), ranker=None)
    ((source, target),) = examples.rows
    assert source.startswith(NEAR) and '"tide pooling"' in source and target == DESCRIPTION
    assert examples.left_out == {
        "ROUGE-1 recall under 0.15": 1,
        "a description under 150 characters": 1,
        "overlap with the chosen passages under 0.2": 1,
    }


def train(kind, model, tmp_path, *options):
    model.save_pretrained(tmp_path / "base")
    tiny_tokenizer().save_pretrained(tmp_path / "base")
    rows = [
        {"concept": name, "description": DESCRIPTION, "papers": [NEAR, {"text": FAR}]}
        for name in ("tide pooling", "gauge", "method", "reading")
    ]
    rows.append({"concept": "tide", "description": DESCRIPTION})
    (tmp_path / "records.jsonl").write_text("\n".join(map(json.dumps, rows)))
    paths = [tmp_path / "records.jsonl", "--model", tmp_path / "base", "-o", tmp_path / "out"]
    assert main(["train", kind, *map(str, paths), "--cpu", *options]) == 0
    return tmp_path / "out"


def test_a_trained_ranker_is_a_cross_encoder_that_predicts_rouge(tmp_path, capsys):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(tiny_tokenizer()), num_hidden_layers=1, **sizes)
    options = "--epochs 80 --learning-rate 0.005".split()
    folder = train("ranker", transformers.BertModel(config), tmp_path, *options)
    assert "records.jsonl:5: 'papers' is missing" in capsys.readouterr().err
    rows = ranker_examples([Record("gauge", DESCRIPTION, [NEAR, FAR])]).rows
    scores = CrossEncoder(str(folder)).predict([row[:2] for row in rows])
    assert scores.tolist() == pytest.approx([row.label for row in rows], abs=0.15)


def test_a_fine_tuned_describer_has_a_lower_loss_and_loads_in_describe(tmp_path):
    options = "--epochs 3 --learning-rate 0.01 --ranker none".split()
    folder = train("describer", tiny_model("bart"), tmp_path, *options)
    record = json.loads((folder / "training.json").read_text())
    assert record["after"] < record["before"]
    options = {"ranker": None, "policy": "words", "max_new_tokens": 8}
    assert describe("tide pooling", [NEAR], model=folder, **options).text == NEAR
