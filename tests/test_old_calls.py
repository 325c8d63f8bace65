"""Calls as users of transformers 4 wrote them, with only the import changed."""

import pytest
import torch
from datasets import Dataset
from samples import ARTICLES, FERRY, LIBRARY
from transformers.pipelines.pt_utils import KeyDataset

from pinocchio_hf import pipeline

T5 = "google-t5/t5-small"
SHORT = {"min_length": 5, "max_length": 40, "num_beams": 1}


@pytest.fixture(scope="module")
def summarizer():
    return pipeline("summarization", model=T5, tokenizer=T5, framework="pt", device=-1)


def test_one_text_with_lengths(summarizer):
    assert "ferry" in summarizer(FERRY, do_sample=False, **SHORT)[0]["summary_text"]


def test_a_list_in_batches_with_truncation(summarizer):
    results = summarizer(ARTICLES, batch_size=2, truncation=True, **SHORT)
    assert [bool(result["summary_text"]) for result in results] == [True] * 3


def test_a_key_dataset(summarizer):
    data = KeyDataset(Dataset.from_dict({"article": ARTICLES[1:]}), "article")
    assert [len(out) for out in summarizer(data, batch_size=8, **SHORT)] == [1, 1]


def test_a_generator(summarizer):
    assert "storm" in next(summarizer((text for text in ARTICLES[2:]), **SHORT))[0]["summary_text"]


def test_token_ids(summarizer):
    ids = summarizer(LIBRARY, return_tensors=True, **SHORT)[0]["summary_token_ids"]
    assert "library" in summarizer.tokenizer.decode(ids)


def test_a_loaded_model_and_several_samples(real):
    model, tokenizer = real(T5)
    summarizer = pipeline(task="summarization", model=model, tokenizer=tokenizer)
    assert len(summarizer(LIBRARY, do_sample=True, top_k=5, num_return_sequences=2, **SHORT)) == 2


def test_a_dtype_and_settings_at_construction():
    summarizer = pipeline("summarization", T5, torch_dtype=torch.bfloat16, device="cpu", **SHORT)
    assert summarizer.model.dtype == torch.bfloat16
    assert "library" in summarizer(LIBRARY, clean_up_tokenization_spaces=True)[0]["summary_text"]


def test_a_translation_task():
    [result] = pipeline("translation_en_to_fr", model=T5)("How old are you?", max_length=40)
    assert "âge" in result["translation_text"]


def test_translation_languages_as_arguments():
    translator = pipeline("translation", model=T5, src_lang="en", tgt_lang="de")
    assert "Haus" in translator(["The house is old."])[0]["translation_text"]


def test_text_to_text_with_a_task_in_the_input():
    generator = pipeline("text2text-generation", model=T5)
    [result] = generator("translate English to German: Good morning.")
    assert "Morgen" in result["generated_text"]
    [result] = generator(f"question: What did the volunteers reopen? context: {LIBRARY}")
    assert "library" in result["generated_text"] and "?" not in result["generated_text"]
