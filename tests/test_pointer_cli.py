"""`pinocchio-hf train pointer` and `pinocchio-hf train head`."""

import json

import pytest
import torch
from samples import ARTICLES
from tiny import tiny_model, tiny_tokenizer
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from pinocchio_hf.cli.main import main

SMALL = "--hidden-size 8 --embedding-size 4 --max-source-tokens 20 --max-steps 4".split()


@pytest.fixture
def table(tmp_path):
    rows = [{"source": text, "reference": text[:25]} for text in ARTICLES] + [{"source": "Alone."}]
    path = tmp_path / "pairs.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return str(path)


def test_a_network_is_trained_once_and_tells_what_it_left_out(table, tmp_path, capsys):
    output = str(tmp_path / "model")
    command = ["train", "pointer", table, "-o", output, *SMALL]
    assert main(command) == 0
    printed = capsys.readouterr()
    assert not printed.out
    for message in ("left out 1 of 4 rows", "2 of 3 sources were cut", "validation loss"):
        assert message in printed.err
    assert AutoModelForSeq2SeqLM.from_pretrained(output).coverage_feature.any()
    assert AutoTokenizer.from_pretrained(output).model_max_length == 20
    assert main(command) == 0
    assert "already trained" in capsys.readouterr().err
    assert main([*command, "--no-pointer"]) == 2
    assert "other settings (use_pointer)" in capsys.readouterr().err


def test_coverage_changes_nothing_before_its_phase(table, tmp_path):
    def losses(name, *options):
        logged = []
        command = ["train", "pointer", table, "-o", str(tmp_path / name), *SMALL, *options]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("pinocchio_hf.cli.train.tell", logged.append)
            assert main([*command, "--set", "logging_steps=1"]) == 0
        return [float(line.split()[-1]) for line in logged if line.startswith("step")]

    without, late = losses("a", "--no-coverage"), losses("b", "--coverage-share", "0.5")
    assert late[:2] == without[:2]
    assert late[2] > without[2] + 0.5


@pytest.mark.parametrize("unfreeze", [[], ["--unfreeze"]])
def test_a_head_is_trained_and_saved_with_its_backbone(table, tmp_path, unfreeze):
    backbone, output = tiny_model("t5"), str(tmp_path / "head")
    for part in (backbone, tiny_tokenizer()):
        part.save_pretrained(tmp_path / "t5")
    command = ["train", "head", table, "-o", output, "--model", str(tmp_path / "t5")]
    assert main([*command, "--max-steps", "3", *unfreeze]) == 0
    model = AutoModelForSeq2SeqLM.from_pretrained(output)
    assert model.pointer.signs.all()
    saved = model.backbone.state_dict()
    same = [torch.equal(weight, saved[name]) for name, weight in backbone.state_dict().items()]
    assert not any(same) if unfreeze else all(same)
    inputs = AutoTokenizer.from_pretrained(output)(ARTICLES[2], return_tensors="pt")
    assert model.generate(**inputs, min_new_tokens=12).shape == (1, 13)


@pytest.mark.parametrize(
    "options, message",
    [
        (["--set", "epocs=2"], "unknown training argument 'epocs'"),
        (["--set", 'warmup_steps="x"'], "bad training argument"),
        (["--column", "body"], "no column 'body'"),
        (["--validation", "1"], "under 1"),
        (["--vocab-size", "3"], "special tokens"),
        (["--coverage-share", "0"], "above 0"),
    ],
)
def test_bad_settings_get_one_line(table, tmp_path, capsys, options, message):
    assert main(["train", "pointer", table, "-o", str(tmp_path / "model"), *SMALL, *options]) == 2
    last = capsys.readouterr().err.splitlines()[-1]
    assert "error: " in last and message in last
