"""The rest of `generate()`'s surface: honoured, or refused with the reason."""

import copy
import json
import pickle

import pytest
import torch
import transformers as hf
from samples import ARTICLES, FERRY, STORM
from tiny import ORDINARY, encode, scripted_model, tiny_model, tiny_policy, tiny_tokenizer

from pinocchio_hf import BacktrackingMixin, DeadEndCriteria, SupportedLogitsProcessor, constrain


def careful(policy="words", model=None):
    return constrain(model or tiny_model(), tiny_tokenizer(), tiny_policy(policy))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"assistant_model": tiny_model()}, "assistant"),
        ({"prompt_lookup_num_tokens": 3}, "assisted"),
        ({"guidance_scale": 2.0}, "guidance_scale"),
        ({"source": ["one", "two"]}, "one for each"),
        ({"decoder_attention_mask": torch.tensor([[0, 1]])}, "separate calls"),
    ],
)
def test_what_cannot_work_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        careful().generate(**encode([STORM]), **settings)


def test_other_refusals():
    with pytest.raises(ValueError, match="the model reads 512"):
        careful().generate(**encode([FERRY * 9]))
    with pytest.raises(ValueError, match="needs cross-attention"):
        careful("paper-xsum", tiny_model(ORDINARY))
    with pytest.raises(ValueError, match="unknown policy"):
        constrain(tiny_model(), tiny_tokenizer(), "strict")
    with pytest.raises(RuntimeError, match="inside generate"):
        careful().processor(torch.tensor([[2]]), torch.zeros(1, 9))


def test_encoder_states_need_a_source_and_are_left_as_they_were():
    model, inputs = careful(), encode([FERRY])
    states = model.get_encoder()(**inputs)
    with pytest.raises(ValueError, match="pass source="):
        model.generate(encoder_outputs=states)
    ids = model.generate(encoder_outputs=states, source=FERRY, num_beams=2)
    assert ids.tolist() == model.generate(**inputs, num_beams=2).tolist()
    assert len(states.last_hidden_state) == 1


def test_a_streamer_sees_only_the_checked_text():
    streamer = hf.TextIteratorStreamer(tiny_tokenizer(), skip_special_tokens=True)
    model = careful("grounded", scripted_model(f"The council closed the library. {STORM}"))
    model.generate(**encode([STORM]), streamer=streamer)
    assert "".join(streamer).strip() == STORM


@pytest.mark.parametrize("beams", [1, 3])
def test_scores_are_the_models_own(beams):
    model = tiny_model()
    settings = {"num_beams": beams, "return_dict_in_generate": True, "output_scores": True}
    plain = model.generate(**encode([FERRY]), **settings)
    ours = careful("off", model).generate(**encode([FERRY]), **settings)

    def transitions(output):
        beam_indices = output.get("beam_indices")
        return model.compute_transition_scores(output.sequences, output.scores, beam_indices)

    torch.testing.assert_close(transitions(ours), transitions(plain), atol=1e-4, rtol=0)
    assert len(ours.reports) == 1


@pytest.mark.parametrize("policy", ["words", "paper-scd"])
def test_the_callers_processor_criteria_and_config(policy):
    class NoEvenTokens(hf.LogitsProcessor):
        def __call__(self, input_ids, scores):
            return scores.index_fill(1, torch.arange(4, scores.shape[1], 2), -torch.inf)

    class FiveTokens(hf.StoppingCriteria):
        def __call__(self, input_ids, scores):
            return torch.full((len(input_ids),), input_ids.shape[1] >= 5)

    ids = careful(policy).generate(
        **encode(ARTICLES),
        generation_config=hf.GenerationConfig(num_beams=2, num_return_sequences=2),
        logits_processor=[NoEvenTokens()],
        stopping_criteria=[FiveTokens()],
    )
    assert ids.shape == (6, 5)
    assert ((ids % 2 == 1) | (ids < 4)).all()


def test_saving_pickling_and_composing_by_hand(tmp_path):
    class Careful(BacktrackingMixin, hf.BartForConditionalGeneration):
        pass

    model, inputs = careful(), encode(ARTICLES)
    expected = model.generate(**inputs).tolist()
    for clone in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert clone.generate(**inputs).tolist() == expected
    model.save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert config["architectures"] == ["BartForConditionalGeneration"]
    loaded = Careful.from_pretrained(tmp_path)
    processor = SupportedLogitsProcessor(loaded, tiny_tokenizer(), "words")
    parts = {"logits_processor": [processor], "stopping_criteria": [DeadEndCriteria(processor)]}
    assert loaded.generate(**inputs, **parts).tolist() == expected
    assert loaded.generate(**inputs).tolist() == tiny_model().generate(**inputs).tolist()


def test_changed_weights_are_never_served_stale(real):
    model, tokenizer = real("google/flan-t5-small")
    model, inputs = copy.deepcopy(model), tokenizer(f"summarize: {STORM}", return_tensors="pt")
    fast = constrain(model, tokenizer, "off")
    before = fast.generate(**inputs, max_new_tokens=6)
    # As merging an adapter does it, which leaves the tensor's version as it was.
    model.lm_head.weight.data[before[0, 1]] *= -1
    after = fast.generate(**inputs, max_new_tokens=6).tolist()
    assert before.tolist() != after == model.generate(**inputs, max_new_tokens=6).tolist()


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_lower_precision_stays_fluent(precision, real):
    model, tokenizer = real("facebook/bart-base")
    fast = constrain(model, tokenizer, "words", precision=precision)
    fast.generate(**tokenizer(STORM, return_tensors="pt"), max_new_tokens=20, num_beams=2)
    assert fast.processor.reports[0].text == STORM
    assert model.dtype == torch.float32
