"""Our checker's network, on a tiny random DeBERTa."""

from dataclasses import replace

import pytest
import torch
from tiny_checker import tiny_checker
from torch.testing import assert_close

from pinocchio_hf.checking.adapter import Settings, attach, load_network, merge

PREMISE = "The council closed the old bridge on Monday. It will open a new one by the mill in May."
CLAIMS = [" ".join(PREMISE.split()[n : 2 * n + 2]) for n in range(11)]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    settings = Settings.load(tiny_checker(tmp_path_factory.mktemp("tiny"), [PREMISE]))
    return lambda shared: load_network(replace(settings, shared_layers=shared), torch.float32)


@torch.no_grad()
def read(network, tokenizer, claims):
    outputs = network(tokenizer(PREMISE).input_ids, tokenizer(claims).input_ids)
    return [tuple(logits) for logits in outputs]


def random_weights(network):
    torch.manual_seed(1)
    return {name: 0.2 * torch.randn_like(own) for name, own in attach(network, None).items()}


def test_with_no_shared_layer_it_is_the_stock_model(load):
    network, tokenizer = load(0)
    for claim, (supported, _, tokens) in zip(CLAIMS, read(network, tokenizer, CLAIMS), strict=True):
        pair = tokenizer(PREMISE, claim, return_tensors="pt")
        chance = network.base(**pair).logits[0].double().softmax(0)[1]
        assert_close(supported, chance.logit().float(), atol=1e-4, rtol=0)
        assert len(tokens) == len(tokenizer.tokenize(claim))


@pytest.mark.parametrize("shared", [0, 1, 2])
def test_a_claim_is_read_the_same_beside_any_others(load, shared):
    network, tokenizer = load(shared)
    merge(network, random_weights(load(shared)[0]))
    alone = [read(network, tokenizer, [claim])[0] for claim in CLAIMS]
    assert len({float(logits[0]) for logits in alone}) == len(CLAIMS)
    assert_close(read(network, tokenizer, CLAIMS), alone, atol=1e-4, rtol=0)
    assert_close(read(network, tokenizer, CLAIMS[::-1]), alone[::-1], atol=1e-4, rtol=0)


@pytest.mark.parametrize("shared", [0, 2])
def test_merged_weights_read_as_attached_ones(load, shared):
    weights = random_weights(load(shared)[0])
    (merged, tokenizer), (attached, _) = load(shared), load(shared)
    bare = read(merged, tokenizer, CLAIMS)
    merge(merged, weights)
    attach(attached, weights)
    changed = read(merged, tokenizer, CLAIMS)
    assert_close(changed, read(attached, tokenizer, CLAIMS), atol=1e-4, rtol=0)
    assert max(abs(new[0] - old[0]) for new, old in zip(changed, bare, strict=True)) > 0.1
