"""Pointer models and attention processors, under supported decoding."""

import pytest
import torch
from samples import ARTICLES
from test_pointer import TEXTS, TOKENIZER, head, network, tokenize
from tiny import encode, tiny_model, tiny_policy, tiny_tokenizer

from pinocchio_hf import Report, SupportedLogitsProcessor, constrain, pipeline
from pinocchio_hf.pointer import CoverageLogitsProcessor, PointerLogitsProcessor

MODELS = {
    "baseline": lambda: (network(False, False), TOKENIZER, tokenize(TEXTS)),
    "network": lambda: (network(), TOKENIZER, tokenize(TEXTS)),
    "t5 head": lambda: (head("t5").eval(), tiny_tokenizer(), encode(TEXTS)),
    "bart head": lambda: (head("bart").eval(), tiny_tokenizer(), encode(TEXTS)),
}


@pytest.mark.parametrize("beams", [1, 3])
@pytest.mark.parametrize("name", MODELS)
def test_off_equals_plain_and_reports_the_models_own_pointer(name, beams):
    model, tokenizer, inputs = MODELS[name]()
    call = {**inputs, "num_beams": beams, "min_new_tokens": 6, "max_new_tokens": 10}
    plain = model.generate(**call)
    output = constrain(model, tokenizer, "off").generate(**call, return_dict_in_generate=True)
    assert torch.equal(output.sequences, plain)
    processor = SupportedLogitsProcessor(model, tokenizer, "off")
    assert torch.equal(model.generate(**call, logits_processor=[processor]), plain)
    p_gen = model(**inputs, decoder_input_ids=plain[:, :-1]).p_gen
    for row, report in enumerate(output.reports):
        reported = [token.p_gen for token in report.tokens]
        expected = [None] * 10 if p_gen is None else p_gen[row].tolist()
        assert reported == pytest.approx(expected[: len(reported)], abs=1e-4)
        assert report.tokens[0].coverage == 0 < report.tokens[-1].coverage <= 1
        assert Report.from_dict(report.to_dict()) == report


@pytest.mark.parametrize("policy", ["words", "grounded", "paper-scd"])
def test_a_network_spells_each_sources_own_words(policy, tmp_path):
    model, texts = network(), ["Zorblat met the Quux of Tolby.", "Wibble sold Frobnitz a boat."]
    model.save_pretrained(tmp_path)
    TOKENIZER.save_pretrained(tmp_path)
    summarize = pipeline(model=tmp_path, policy=tiny_policy(policy), max_new_tokens=12)
    reports = [result["report"] for result in summarize(texts, batch_size=2, return_report=True)]
    careful, inputs = constrain(model, TOKENIZER, tiny_policy(policy)), tokenize(texts)
    ids = careful.generate(**inputs, max_new_tokens=12)
    written = TOKENIZER.decode(ids, inputs=inputs, skip_special_tokens=True)
    assert written == [report.text for report in reports]
    assert [report.source for report in careful.processor.reports] == texts
    assert policy != "grounded" or written == texts


def test_a_network_reads_a_long_text_in_parts():
    summarize = pipeline(model=network(), tokenizer=TOKENIZER, policy=tiny_policy("grounded"))
    text = " ".join(ARTICLES)
    assert len(summarize.preprocess(text).parts) > 1
    for truncation in (False, True):
        [result] = summarize(text, max_new_tokens=30, truncation=truncation, return_report=True)
        assert result["report"].supported


@pytest.mark.parametrize("beams", [1, 3])
@pytest.mark.parametrize("kind", [PointerLogitsProcessor, CoverageLogitsProcessor])
@pytest.mark.parametrize("name", ["bart", "t5"])
def test_an_attention_processor_does_the_same_with_ours_as_alone(name, kind, beams):
    model = tiny_model(name)
    call, theirs = {**encode(ARTICLES), "num_beams": beams, "min_new_tokens": 8}, kind(model)
    expected = model.generate(**call, logits_processor=[theirs])
    assert expected.tolist() != model.generate(**call).tolist()
    careful = constrain(model, tiny_tokenizer(), "off")
    assert torch.equal(careful.generate(**call, logits_processor=[theirs]), expected)
    for both in ([theirs, careful.processor], [careful.processor, theirs]):
        assert torch.equal(model.generate(**call, logits_processor=both), expected)
    streamed = careful.generate(
        **call, logits_processor=[theirs], return_dict_in_generate=True, output_scores=True
    )
    assert torch.equal(streamed.sequences, expected)
