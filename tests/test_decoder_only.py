"""Models with no encoder, whose prompt holds the source."""

import pytest
import torch
import transformers as hf
from samples import ARTICLES, LIBRARY
from tiny import BOS, EOS, PAD, encode, tiny_policy, tiny_tokenizer

from pinocchio_hf import SupportedLogitsProcessor, constrain, pipeline

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def causal_model(name="llama", **options):
    torch.manual_seed(0)
    ids = {"pad_token_id": PAD, "eos_token_id": EOS, "bos_token_id": BOS}
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
    if name != "gpt2":
        sizes |= {"intermediate_size": 48, "num_key_value_heads": 2}
    config = hf.AutoConfig.for_model(
        name, vocab_size=len(tiny_tokenizer()), initializer_range=0.3, **ids, **sizes, **options
    )
    return hf.AutoModelForCausalLM.from_config(config).eval()


@pytest.mark.parametrize(
    ("name", "options"), [("llama", {}), ("gpt2", {}), ("mistral", {"sliding_window": 7})]
)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"num_beams": 3, "num_return_sequences": 2},
        {"repetition_penalty": 3.0, "no_repeat_ngram_size": 2, "min_new_tokens": 5},
    ],
)
def test_off_equals_plain_on_left_padded_prompts(name, options, settings):
    model = causal_model(name, **options)
    call = {**encode(ARTICLES, padding_side="left"), "max_new_tokens": 10, **settings}
    plain = model.generate(**call).tolist()
    assert constrain(model, tiny_tokenizer(), "off").generate(**call).tolist() == plain
    processor = SupportedLogitsProcessor(model, tiny_tokenizer(), "off")
    assert model.generate(**call, logits_processor=[processor]).tolist() == plain


@pytest.mark.parametrize("alone", [False, True])
def test_the_prompt_is_returned_and_is_neither_evidence_nor_output(alone):
    model, tokenizer, policy = causal_model(), tiny_tokenizer(), tiny_policy("grounded")
    inputs = encode([f"Be like Zed.\n{text}\nTL;DR:" for text in ARTICLES], padding_side="left")
    call = {**inputs, "max_new_tokens": 80, "num_beams": 2}
    if alone:
        processor = SupportedLogitsProcessor(model, tokenizer, policy, source=ARTICLES)
        ids, reports = model.generate(**call, logits_processor=[processor]), processor.reports
    else:
        careful = constrain(model, tokenizer, policy)
        output = careful.generate(**call, source=ARTICLES, return_dict_in_generate=True)
        ids, reports = output.sequences, output.reports
    length = inputs.input_ids.shape[1]
    assert torch.equal(ids[:, :length], inputs.input_ids)
    written = tokenizer.batch_decode(ids[:, length:], skip_special_tokens=True)
    assert [text.strip() for text in written] == [report.text for report in reports]
    assert all(report.supported and "Zed" not in report.text for report in reports)


def test_what_cannot_work_is_refused():
    with pytest.raises(ValueError, match="pass source="):
        constrain(causal_model(), tiny_tokenizer(), "words").generate(**encode([LIBRARY]))
    with pytest.raises(ValueError, match="cross-attention"):
        constrain(causal_model(), tiny_tokenizer(), tiny_policy("paper-xsum"))
    config = hf.MambaConfig(vocab_size=520, hidden_size=8, num_hidden_layers=1)
    with pytest.raises(ValueError, match="cannot be stepped back"):
        constrain(hf.MambaForCausalLM(config), tiny_tokenizer(), "words")


def test_a_chat_model_gets_its_template_in_a_pipeline():
    summarize = pipeline("summarization", CHAT_MODEL, policy=tiny_policy("grounded"))
    [prompt] = summarize.tokenizer.batch_decode([summarize.preprocess(LIBRARY).inputs["input_ids"]])
    assert LIBRARY in prompt and prompt.endswith("<|im_start|>assistant\n")
    report = summarize(LIBRARY, max_length=30, return_report=True)[0]["report"]
    assert report.supported and report.source == LIBRARY
    assert "Summarize" not in report.text
