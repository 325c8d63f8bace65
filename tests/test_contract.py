"""What holds for every architecture, policy and way of calling."""

import copy
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
import torch
from samples import ARTICLES
from tiny import (
    ARCHITECTURES,
    BOS,
    EOS,
    ORDINARY,
    encode,
    tiny_model,
    tiny_policy,
    tiny_tokenizer,
)

from pinocchio_hf import (
    BacktrackingMixin,
    DeadEndCriteria,
    SupportedLogitsProcessor,
    constrain,
    pipeline,
)

POLICIES = ["off", "paper-xsum", "paper-scd", "words", "grounded"]
SETTINGS = {"num_beams": 2, "max_new_tokens": 24}
# Characters of several tokens, accents, curly quotes, and a pound sign that was decoded twice.
AWKWARD = "Zoë’s café “Süß” paid Â£5 in 東京."
TEXTS = [ARTICLES[1], AWKWARD, ARTICLES[2]]


def by_generate(model, processor, **parts):
    def summarize(texts, **settings):
        device = model.device
        ids = model.generate(**encode(texts).to(device), **(SETTINGS | settings), **parts)
        decoded = tiny_tokenizer().batch_decode(ids, skip_special_tokens=True)
        reports = [each for report in processor.reports for each in (report, *report.others)]
        assert [report.text for report in reports] == [text.strip() for text in decoded]
        return reports

    return summarize


def alone(model, policy):
    processor = SupportedLogitsProcessor(model, tiny_tokenizer(), policy)
    return by_generate(model, processor, logits_processor=[processor])


def constrained(model, policy):
    careful = constrain(model, tiny_tokenizer(), policy)
    return by_generate(careful, careful.processor)


def by_hand(model, policy):
    class Careful(BacktrackingMixin, type(model)):
        pass

    careful = copy.deepcopy(model)
    careful.__class__ = Careful
    processor = SupportedLogitsProcessor(careful, tiny_tokenizer(), policy)
    parts = {"logits_processor": [processor], "stopping_criteria": [DeadEndCriteria(processor)]}
    return by_generate(careful, processor, **parts)


def piped(model, policy):
    pipe = pipeline("summarization", model, tokenizer=tiny_tokenizer(), policy=policy)

    def summarize(texts, **settings):
        results = pipe(texts, batch_size=len(texts), return_report=True, **(SETTINGS | settings))
        groups = [result if isinstance(result, list) else [result] for result in results]
        return [result["report"] for group in groups for result in group]

    return summarize


WAYS = [alone, constrained, by_hand, piped]
# Every pair of architecture, policy and way, without the cost of every triple.
CASES = [
    (name, policy, WAYS[(row + column) % len(WAYS)])
    for row, name in enumerate(ARCHITECTURES)
    for column, policy in enumerate(POLICIES)
] + [(ORDINARY, "words", alone), (ORDINARY, "grounded", constrained)]


def outcome(reports):
    return [(report.text, report.reason, report.backtracks) for report in reports]


def snapshot(model):
    modules = [
        (type(m), sorted(vars(m)), len(m._forward_hooks), len(m._forward_pre_hooks))
        for m in model.modules()
    ]
    plain = model.generate(**encode(TEXTS), num_beams=2).tolist()
    return modules, model.config.to_dict(), model.generation_config.to_dict(), plain


@cache
def one_by_one(name, policy):
    summarize = constrained(tiny_model(name), tiny_policy(policy))
    return [outcome(summarize([text]))[0] for text in TEXTS]


@pytest.mark.parametrize(("name", "policy", "way"), CASES)
def test_contract(name, policy, way):
    model, expected = tiny_model(name), one_by_one(name, policy)
    before = snapshot(model)
    summarize = way(model, tiny_policy(policy))
    assert outcome(summarize(TEXTS)) == expected, "a batch equals its inputs one by one"
    assert snapshot(model)[-1] == before[-1], "a plain call in between is unaffected"
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda text: outcome(summarize([text]))[0], [*TEXTS, TEXTS[0]])
        assert list(results) == [*expected, expected[0]], "reused, by four threads"
    assert snapshot(model) == before, "the user's model is unchanged"


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("policy", POLICIES)
def test_awkward_settings(policy, way):
    summarize = way(tiny_model("bart"), tiny_policy(policy))
    texts = TEXTS[1:]
    forced = {"forced_bos_token_id": BOS, "forced_eos_token_id": EOS, "min_new_tokens": 20}
    for settings in (
        forced,
        {"num_return_sequences": 2},
        {"do_sample": True, "num_beams": 1, "num_return_sequences": 2, "top_k": 8},
        {"do_sample": True, "top_k": 8},
    ):
        reports = summarize(texts, **settings)
        assert len(reports) == len(texts) * settings.get("num_return_sequences", 1)
        for report in reports:
            assert report.abstained == (report.reason is not None)
            assert policy == "off" or bool(report.text) != report.abstained
            assert policy != "grounded" or report.abstained or report.supported
        if settings is forced:
            assert all(r.tokens[0].id == BOS for r in reports if r.tokens)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("policy", POLICIES)
def test_half_precision(policy, dtype, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no GPU")
    unfiltered = tiny_policy(policy, entropy_limits=None, max_backtracks=60)
    for way in (alone, constrained):
        reports = way(tiny_model("bart").to(device, dtype), unfiltered)(TEXTS, max_new_tokens=40)
        entropies = [token.entropy for report in reports for token in report.tokens]
        assert entropies
        assert all(0 <= entropy < 7 for entropy in entropies)


@pytest.mark.parametrize("policy", POLICIES)
def test_left_padding_with_relative_positions_changes_nothing(policy):
    careful = constrain(tiny_model("t5"), tiny_tokenizer(), tiny_policy(policy))
    careful.generate(**encode(TEXTS, padding_side="left"), **SETTINGS)
    assert outcome(careful.processor.reports) == one_by_one("t5", policy)
