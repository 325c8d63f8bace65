"""The pointer-generator network and the head, as Hugging Face models."""

import random

import pytest
import torch
import transformers as hf
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ARTICLES
from tiny import ARCHITECTURES, encode, tiny_model

from pinocchio_hf.pointer import (
    PointerGeneratorConfig,
    PointerGeneratorForConditionalGeneration,
    PointerGeneratorTokenizer,
    PointerHeadForConditionalGeneration,
)
from pinocchio_hf.pointer.fitting import train_pointer_generator
from pinocchio_hf.pointer.mixture import final_distribution
from pinocchio_hf.training import Training

TEXTS = [ARTICLES[0][:200], "Zorblat met the Zorblat of Quux.", ARTICLES[1][:90]]
TOKENIZER = PointerGeneratorTokenizer.from_texts(ARTICLES, 40)
SWITCHES = [(False, False), (True, False), (True, True)]


def scrambled(module):
    for weight in module.parameters():
        torch.nn.init.normal_(weight, std=0.3)


def network(use_pointer=True, use_coverage=True):
    torch.manual_seed(0)
    sizes = {"vocab_size": 40, "hidden_size": 12, "embedding_size": 8, "max_source_tokens": 60}
    config = PointerGeneratorConfig(use_pointer=use_pointer, use_coverage=use_coverage, **sizes)
    model = PointerGeneratorForConditionalGeneration(config).eval()
    scrambled(model)
    return model


def head(name="t5", **settings):
    model = PointerHeadForConditionalGeneration.from_backbone(tiny_model(name), **settings)
    scrambled(model.pointer)
    return model


def tokenize(texts, **options):
    return TOKENIZER(texts, padding=True, return_tensors="pt", **options)


def test_the_papers_parameter_counts():
    def count(use_pointer, use_coverage):
        config = PointerGeneratorConfig(use_pointer=use_pointer, use_coverage=use_coverage)
        with torch.device("meta"):
            model = PointerGeneratorForConditionalGeneration(config)
        return sum(w.numel() for name, w in model.named_parameters() if "bias_hh" not in name)

    baseline, pointer, coverage = (count(*switches) for switches in SWITCHES)
    assert (baseline, pointer - baseline, coverage - pointer) == (21_499_600, 1_153, 512)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(0, 7), min_size=1, max_size=9), st.floats(-8, 8))
def test_the_mixture_and_its_gradients_are_the_papers_formula(words, gate):
    torch.manual_seed(len(words))
    inputs = [torch.randn(5), torch.randn(len(words)), torch.tensor(gate)]
    vocabulary, scores, gate = (tensor.requires_grad_() for tensor in inputs)
    expected = torch.cat([gate.sigmoid() * vocabulary.softmax(0), torch.zeros(3)])
    for word, weight in zip(words, scores.softmax(0), strict=True):
        expected = expected + (-gate).sigmoid() * weight * torch.eye(8)[word]
    parts = (vocabulary.log_softmax(0), scores.softmax(0), gate)
    found = final_distribution(*(p[None, None] for p in parts), torch.tensor([words]), 8)[0, 0]
    assert torch.allclose(found.exp(), expected, atol=1e-6)
    ours = torch.autograd.grad(found[words[-1]], inputs)
    theirs = torch.autograd.grad(expected[words[-1]].log(), inputs)
    assert all(torch.allclose(*pair, atol=1e-5) for pair in zip(ours, theirs, strict=True))


def test_the_distribution_sums_to_one_and_gives_padding_nothing():
    inputs = tokenize(TEXTS, text_target=TEXTS)
    output = network()(**inputs)
    probabilities, attention = output.logits.exp(), output.cross_attentions[-1][:, 0]
    assert torch.allclose(probabilities.sum(-1), torch.tensor(1.0))
    assert not probabilities[..., TOKENIZER.pad_token_id].any()
    assert not (attention * (1 - inputs.attention_mask[:, None])).any()
    zorblat = inputs.input_ids[1] == inputs.input_ids[1, 0]
    assert zorblat.sum() == 2
    copied = (1 - output.p_gen[1]) * attention[1][:, zorblat].sum(-1)
    assert torch.allclose(probabilities[1, :, inputs.input_ids[1, 0]], copied)
    assert not probabilities[1, :, len(TOKENIZER.for_input(inputs, 1)) :].any()


def test_attention_is_the_papers_formula():
    model, inputs = network(), tokenize(TEXTS[1], text_target="Quux met Zorblat.")
    output = model(**inputs, use_cache=True)
    states = model.get_encoder()(**inputs).last_hidden_state[0]
    cache = next(value for value in output.values() if isinstance(value, hf.Cache))
    lstm = cache.self_attention_cache.layers[0]
    state = torch.cat([lstm.keys[0, 0, -1], lstm.values[0, 0, -1]])
    covered = output.coverage[0, -1, :, None] * model.coverage_feature
    scores = model.score((model.encoder.features(states) + model.query(state) + covered).tanh())
    assert torch.allclose(output.cross_attentions[-1][0, 0, -1], scores[:, 0].softmax(0), atol=1e-6)


def test_the_loss_is_the_likelihood_and_the_weighted_coverage_loss():
    model, inputs = network(), tokenize(TEXTS[1], text_target="Quux met Zorblat.")
    model.config.coverage_weight = 0.5
    output = model(**inputs)
    attention = output.cross_attentions[-1][0, 0]
    steps = [torch.minimum(row, attention[:t].sum(0)).sum() for t, row in enumerate(attention)]
    likelihood = torch.nn.functional.nll_loss(output.logits[0], inputs.labels[0])
    assert torch.allclose(output.loss, likelihood + 0.5 * torch.stack(steps).mean())


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("gate", [-300.0, 300.0])
def test_a_target_of_probability_near_zero_leaves_everything_finite(dtype, gate):
    model = network()
    with torch.no_grad():
        model.gate.bias.fill_(gate)
        model.score.weight.mul_(100)
        model.vocabulary.bias[TOKENIZER.convert_tokens_to_ids("a")] = -300
    output = model.to(dtype)(**tokenize(TEXTS[1:], text_target=["a Quux a Zorblat", "a"]))
    output.loss.backward()
    assert 50 < output.loss < torch.inf
    assert all(weight.grad.isfinite().all() for weight in model.parameters())
    assert model.gate.bias.grad * gate > 0


def test_the_encoder_is_a_plain_lstm_that_skips_padding():
    encoder, alone = network().get_encoder(), tokenize(TEXTS[1])
    states, (hidden, cell) = encoder.lstm(encoder.embed(alone.input_ids))
    initial = [encoder.reduce_cell(cell.flatten()), encoder.reduce_hidden(hidden.flatten())]
    for side in ("left", "right"):
        found = encoder(**tokenize(TEXTS, padding_side=side))
        assert torch.allclose(found[0][1][found.source_mask[1]], states[0], atol=1e-6)
        assert torch.allclose(found.initial_state[1], torch.cat(initial).relu(), atol=1e-6)


@pytest.mark.parametrize("kind", [*SWITCHES, *ARCHITECTURES], ids=str)
def test_beams_agree_cached_uncached_alone_and_reloaded(kind, tmp_path):
    model, prepare = (network(*kind), tokenize) if kind in SWITCHES else (head(kind), encode)

    def generate(model, texts, **options):
        options |= {"return_dict_in_generate": True, "output_scores": True, "num_beams": 3}
        return model.generate(**prepare(texts), max_new_tokens=5, **options).sequences_scores

    model.save_pretrained(tmp_path)
    loaded = hf.AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    expected = generate(model, TEXTS)
    assert torch.allclose(generate(loaded, TEXTS, use_cache=False), expected, atol=1e-4)
    assert torch.allclose(generate(model, TEXTS[1:2]), expected[1], atol=1e-4)


def test_a_new_head_keeps_its_backbones_weights_and_nearly_its_distribution():
    backbone, inputs = tiny_model("bart"), encode(TEXTS, text_target=TEXTS)
    expected = backbone(**inputs).logits.softmax(-1)
    output = PointerHeadForConditionalGeneration.from_backbone(backbone)(**inputs)
    assert torch.allclose(output.logits.exp().sum(-1), torch.tensor(1.0))
    assert (output.logits.exp()[..., 1:] >= 0.88 * expected[..., 1:]).all()


@pytest.mark.parametrize("frozen", [True, False])
def test_a_loaded_head_trains_its_backbone_only_if_unfrozen(frozen, tmp_path):
    head(freeze_backbone=frozen).save_pretrained(tmp_path)
    model = hf.AutoModelForSeq2SeqLM.from_pretrained(tmp_path).train()
    model(**encode(TEXTS, text_target=TEXTS)).loss.backward()
    assert all(weight.grad.any() for name, weight in model.pointer.named_parameters())
    assert (model.get_input_embeddings().weight.grad is None) == frozen


def test_bad_inputs_get_clear_errors():
    model = network()
    with pytest.raises(ValueError, match="over 60 unknown words"):
        model.generate(**tokenize(" ".join(f"w{n}" for n in range(61))))
    with pytest.raises(ValueError, match="no tokens"):
        model.generate(**tokenize(["", "a"], add_special_tokens=False))
    with pytest.raises(ValueError, match="static cache"):
        model.generate(**tokenize("a"), cache_implementation="static")
    with pytest.raises(ValueError, match="has a pointer already"):
        PointerHeadForConditionalGeneration.from_backbone(model)


@pytest.mark.parametrize("use_pointer", [True, False])
def test_only_the_pointer_learns_to_copy_words_that_it_never_saw(use_pointer, tmp_path):
    draw = random.Random(0)

    def example(letter):
        first, second, other = (f"{letter}{draw.randrange(10**9)}" for _ in range(3))
        facts = [f"{first} won", f"{second} lost", f"{other} left"]
        draw.shuffle(facts)
        return " and ".join(facts), f"{first} beat {second}"

    arguments = {"optim": "adamw_torch", "learning_rate": 0.03, "max_steps": 80}
    sizes = {"vocab_size": 9, "hidden_size": 16, "embedding_size": 8, "max_source_tokens": 10}
    pairs = [example("a") for _ in range(100)]
    training = Training(tmp_path, arguments)
    train_pointer_generator(pairs, training, use_pointer=use_pointer, **sizes)
    model = hf.AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    tokenizer = hf.AutoTokenizer.from_pretrained(tmp_path)
    sources, targets = zip(*(example("b") for _ in range(20)), strict=True)
    inputs = tokenizer(sources, return_tensors="pt")
    ids = model.generate(**inputs, max_length=6)
    written = tokenizer.decode(ids, inputs=inputs, skip_special_tokens=True)
    if use_pointer:
        assert written == list(targets)
    else:
        assert {word for text in written for word in text.split()} <= tokenizer.get_vocab().keys()
