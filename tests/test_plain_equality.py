"""With no checks, the search is plain `generate()`."""

import pytest
import torch
from samples import ARTICLES
from tiny import ARCHITECTURES, MORE_ARCHITECTURES, ORDINARY, encode, tiny_model, tiny_tokenizer

from pinocchio_hf import SupportedLogitsProcessor, constrain

SETTINGS = [
    {},
    {"num_beams": 4},
    {"num_beams": 3, "num_return_sequences": 3, "early_stopping": True, "length_penalty": 2.0},
    {"num_beams": 2, "early_stopping": "never", "no_repeat_ngram_size": 2, "min_new_tokens": 4},
    {"num_beams": 3, "forced_bos_token_id": 2, "forced_eos_token_id": 1, "length_penalty": 0.0},
    {"num_beams": 2, "eos_token_id": [1, 40, 41], "encoder_repetition_penalty": 3.0},
    {"num_beams": 2, "renormalize_logits": True, "repetition_penalty": 1.5},
    {"num_beams": 2, "decoder_input_ids": torch.tensor([[2, 300, 301], [2, 7, 8], [2, 9, 9]])},
    {"num_beams": 3, "stop_strings": ["e", "a"], "tokenizer": tiny_tokenizer()},
    {"do_sample": True, "temperature": 0.8, "top_p": 0.9, "num_return_sequences": 2},
    {"do_sample": True, "num_beams": 2, "top_k": 20},
]


def assert_equals_plain(model, tokenizer, inputs, settings):
    def run(model, **more):
        torch.manual_seed(1)
        return model.generate(**inputs, **settings, **more).tolist()

    plain = run(model)
    assert run(constrain(model, tokenizer, "off")) == plain
    processor = SupportedLogitsProcessor(model, tokenizer, "off")
    assert run(model, logits_processor=[processor]) == plain


@pytest.mark.parametrize("name", [*ARCHITECTURES, *MORE_ARCHITECTURES, ORDINARY])
@pytest.mark.parametrize("settings", SETTINGS[:3])
def test_each_architecture(name, settings):
    assert_equals_plain(tiny_model(name), tiny_tokenizer(), encode(ARTICLES), settings)


@pytest.mark.parametrize("name", ["bart", "t5", ORDINARY])
@pytest.mark.parametrize("settings", SETTINGS[3:])
def test_each_setting(name, settings):
    assert_equals_plain(tiny_model(name), tiny_tokenizer(), encode(ARTICLES), settings)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_left_padding(name):
    inputs = encode(ARTICLES, padding_side="left")
    assert_equals_plain(tiny_model(name), tiny_tokenizer(), inputs, {"num_beams": 2})


@pytest.mark.parametrize("name", ["google/flan-t5-small", "facebook/bart-base"])
@pytest.mark.parametrize("beams", [1, 4])
def test_real_checkpoints(name, beams, real):
    model, tokenizer = real(name)
    inputs = tokenizer([f"summarize: {a}" for a in ARTICLES], return_tensors="pt", padding=True)
    assert_equals_plain(model, tokenizer, inputs, {"num_beams": beams, "max_new_tokens": 24})
