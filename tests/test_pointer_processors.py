"""The processors that need no training, and the attention that they are given."""

import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ARTICLES
from tiny import ARCHITECTURES, ORDINARY, encode, tiny_model

from pinocchio_hf.pointer import (
    CoverageLogitsProcessor,
    PointerHeadForConditionalGeneration,
    PointerLogitsProcessor,
)
from pinocchio_hf.runtime.attending import AttentionProcessor

TEXTS = [ARTICLES[0][:70], ARTICLES[2][:30]]
PROCESSORS = [PointerLogitsProcessor, CoverageLogitsProcessor]
MODEL = tiny_model("bart")


class Recorder(AttentionProcessor):
    def __call__(self, input_ids, scores):
        self.prefixes = input_ids.clone()
        return super().__call__(input_ids, scores)

    def rescore(self, scores, *seen):
        self.seen = seen
        return scores


def build(name, **options):
    if name == "head":
        return PointerHeadForConditionalGeneration.from_backbone(tiny_model("t5", **options))
    return tiny_model(name, **options)


@pytest.mark.parametrize(
    "name, options",
    [
        *((name, {"num_beams": 3}) for name in [*ARCHITECTURES, "head"]),
        ("t5", {}),
        ("bart", {"num_beams": 2, "use_cache": False}),
        ("bart", {"do_sample": True, "num_return_sequences": 2}),
        ("bart", {"cache_implementation": "static"}),
        ("t5", {"decoder_input_ids": torch.tensor([[2, 50, 60]] * 2)}),
    ],
    ids=str,
)
def test_each_row_gets_its_own_eager_attention_and_coverage(name, options):
    model, inputs = build(name), encode(TEXTS)
    recorder = Recorder(model)
    model.generate(**encode(TEXTS[::-1]), max_new_tokens=2, logits_processor=[recorder])
    model.generate(
        **inputs, **options, min_new_tokens=5, max_new_tokens=5, logits_processor=[recorder]
    )
    rows = {k: v.repeat_interleave(len(recorder.prefixes) // 2, 0) for k, v in inputs.items()}
    eager = build(name, attn_implementation="eager")
    output = eager(**rows, decoder_input_ids=recorder.prefixes, output_attentions=True)
    expected = output.cross_attentions[-1].mean(1)
    source_ids, attention, coverage = recorder.seen
    assert torch.equal(source_ids, rows["input_ids"])
    assert torch.allclose(attention, expected[:, -1], atol=1e-4)
    assert torch.allclose(coverage, expected[:, :-1].sum(1), atol=1e-4)
    assert not attention[rows["attention_mask"] == 0].any()


@pytest.mark.parametrize("kind", PROCESSORS)
def test_batches_threads_and_plain_calls_do_not_disturb_one_another(kind):
    def generate(texts, *processors):
        options = {"num_beams": 2, "output_scores": True, "return_dict_in_generate": True}
        # A random model seldom copies, and coverage acts only on what is copied.
        bias = [[[token], 8.0] for token in encode(TEXTS[1]).input_ids[0, :-1].unique().tolist()]
        output = MODEL.generate(
            **encode(texts), sequence_bias=bias, logits_processor=processors, **options
        )
        return output.sequences_scores.tolist()

    plain = generate(TEXTS)
    processor = kind(MODEL)
    together = generate(TEXTS, processor)
    assert together != pytest.approx(plain, abs=1e-3)
    assert generate(TEXTS) == plain
    with ThreadPoolExecutor(4) as pool:
        alone = pool.map(lambda text: generate([text], processor)[0], TEXTS * 2)
    assert list(alone) == pytest.approx(together * 2, abs=1e-4)


def test_the_hooks_allow_pickling_and_go_with_the_processor():
    model = tiny_model("bart")
    processor = PointerLogitsProcessor(model)
    copied = pickle.loads(pickle.dumps(model))
    with pytest.raises(RuntimeError, match="the model that it was made for"):
        copied.generate(**encode(TEXTS), logits_processor=[processor])
    del processor
    gc.collect()
    assert not any(module._forward_hooks for module in model.modules())


def test_encoder_outputs_are_never_paired_with_another_sources_ids():
    processor, inputs = PointerLogitsProcessor(MODEL), encode(TEXTS)
    expected = MODEL.generate(**inputs, logits_processor=[processor])
    options = {"encoder_outputs": MODEL.get_encoder()(**inputs), "logits_processor": [processor]}
    assert torch.equal(MODEL.generate(**inputs, **options), expected)
    MODEL.get_encoder()(**encode(TEXTS[::-1]))
    with pytest.raises(ValueError, match="the source's ids"):
        MODEL.generate(**inputs, **options)


@pytest.mark.parametrize("kind", PROCESSORS)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.integers(0, 7), min_size=2, max_size=6),
    st.sets(st.integers(0, 7)),
    st.sampled_from([torch.float32, torch.float16]),
)
def test_masks_and_each_rows_total_are_kept(kind, words, banned, dtype):
    torch.manual_seed(len(banned))
    scores = torch.randn(1, 8).to(dtype)
    scores[0, list(banned)] = -torch.inf
    attention = torch.cat([torch.rand(1, len(words) - 1).softmax(-1), torch.zeros(1, 1)], 1)
    coverage = torch.rand(1, len(words)) * (attention > 0)
    found = kind(MODEL).rescore(scores, torch.tensor([words]), attention, coverage)
    assert torch.equal(found == -torch.inf, scores == -torch.inf)
    assert torch.allclose(found.float().exp().sum(), scores.float().exp().sum(), rtol=0.01)


def test_what_each_processor_moves():
    scores, words = torch.full((1, 8), 1 / 8).log(), torch.tensor([[5, 6, 5, 7]])
    attention, coverage = torch.tensor([[0.25, 0.5, 0.25, 0]]), torch.tensor([[0, 2.0, 0, 0]])
    raw = PointerLogitsProcessor(MODEL, p_gen=0.8, raw=True)
    mixed = raw.rescore(scores, words, attention, coverage).exp()[0]
    assert mixed.tolist() == pytest.approx(
        [0.1, 1 / 8, 0.1, 0.1, 0.1, 0.1875, 0.1875, 0.1]
    )  # 1 ends.
    for kind in PROCESSORS:
        found = kind(MODEL).rescore(scores, words, attention, coverage)[0]
        assert found[5] > scores[0, 5] > found[6]
        assert found[7] == found[4]


def test_bad_settings_and_models_are_refused():
    with pytest.raises(ValueError, match="p_gen"):
        PointerLogitsProcessor(MODEL, p_gen=0)
    with pytest.raises(ValueError, match="weight"):
        CoverageLogitsProcessor(MODEL, weight=-1)
    with pytest.raises(ValueError, match="cannot be read from Mvp"):
        CoverageLogitsProcessor(tiny_model(ORDINARY))
