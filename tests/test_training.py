"""Training runs: validation, resuming, and care for the output folder."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ARTICLES
from tiny import EOS, tiny_model, tiny_tokenizer
from transformers import AutoModelForSeq2SeqLM, TrainerCallback

from pinocchio_hf.training import AlreadyTrained, Training, encode_pairs, fine_tune, split

WORDS = ARTICLES[0].split()
PAIRS = [(" ".join(WORDS[n : n + 8]), " ".join(WORDS[:3])) for n in range(12)]
ARGUMENTS = {"max_steps": 6, "save_steps": 2, "learning_rate": 3e-3}
ARGUMENTS |= {"per_device_train_batch_size": 3}


class Kill(TrainerCallback):
    def on_step_end(self, args, state, control, **_):
        if state.global_step == 5:
            raise KeyboardInterrupt


def train(output, pairs=PAIRS, killed=False, overwrite=False, **arguments):
    said = []
    training = Training(output, ARGUMENTS | arguments, 0.2, overwrite, said.append)
    callbacks = [Kill()] if killed else []
    return fine_tune(tiny_model(), tiny_tokenizer(), pairs, training, callbacks=callbacks), said


def weights(folder):
    model = AutoModelForSeq2SeqLM.from_pretrained(folder)
    return torch.nn.utils.parameters_to_vector(model.parameters())


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(tmp_path):
    whole, _ = train(tmp_path / "whole")
    assert whole.after < whole.before
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "broken", killed=True)
    torn = tmp_path / "broken/checkpoints/checkpoint-5"
    torn.mkdir()
    (torn / "trainer_state.json").write_text('{"global_')
    with pytest.raises(ValueError, match=r"other settings \(learning_rate\)"):
        train(tmp_path / "broken", learning_rate=0.1)
    with pytest.raises(ValueError, match=r"other settings \(data\)"):
        train(tmp_path / "broken", PAIRS[1:])
    resumed, said = train(tmp_path / "broken", save_steps=3)
    assert any(line.endswith("checkpoint-4") for line in said)
    assert resumed == pytest.approx(whole)
    assert torch.allclose(weights(tmp_path / "whole"), weights(tmp_path / "broken"))
    assert not (tmp_path / "broken/checkpoints").exists()


def test_a_finished_run_is_replaced_only_on_request_and_only_its_own_files(tmp_path):
    train(tmp_path, max_steps=1)
    first = weights(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(AlreadyTrained):
        train(tmp_path, max_steps=1)
    with pytest.raises(ValueError, match="other settings"):
        train(tmp_path, max_steps=2)
    train(tmp_path, max_steps=2, overwrite=True)
    assert not torch.equal(first, weights(tmp_path))
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["config.json", "training.json"])
def test_an_unrelated_folder_is_never_written_to(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(ValueError, match="holds other files"):
        train(tmp_path, overwrite=True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "{}")]


def test_two_runs_cannot_share_a_folder(tmp_path):
    def make_trainer(*_):
        train(tmp_path)

    with pytest.raises(ValueError, match="another run is writing"):
        Training(tmp_path).run(make_trainer, PAIRS, {})


def test_a_run_that_diverges_saves_no_model(tmp_path):
    with pytest.raises(ValueError, match="not finite"):
        train(tmp_path, learning_rate=1e30)
    assert not (tmp_path / "model.safetensors").exists()


def test_cut_texts_are_counted():
    said = []
    pairs = [(ARTICLES[0], "a"), (ARTICLES[1], ARTICLES[1]), ("a", "b")]
    features = encode_pairs(tiny_tokenizer(), pairs, 10, 20, said.append)
    assert said == [
        "2 of 3 sources were cut to their first 10 tokens",
        "1 of 3 targets were cut to their first 20 tokens",
    ]
    assert [len(feature["input_ids"]) for feature in features] == [10, 10, 2]
    assert len(features[1]["labels"]) == 20
    assert [feature["labels"][-1] == EOS for feature in features] == [True, False, True]


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 40), min_size=1), st.floats(0, 0.99), st.integers(0, 9))
def test_a_split_loses_nothing_and_keeps_groups_together(examples, share, seed):
    kept, held = split(examples, share, seed, group=lambda n: n // 4)
    assert kept and sorted(kept + held) == sorted(examples)
    assert not {n // 4 for n in kept} & {n // 4 for n in held}
    assert bool(held) == (share > 0 and len({n // 4 for n in examples}) > 1)
