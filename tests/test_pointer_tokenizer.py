"""The word-level tokenizer, and each source's own words."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ARTICLES, DIALOGUE
from transformers import DataCollatorForSeq2Seq

from pinocchio_hf.pointer import PointerGeneratorTokenizer

TOKENIZER = PointerGeneratorTokenizer.from_texts(ARTICLES, 30, model_max_length=8)


def round_trip(text):
    inputs = TOKENIZER(text)
    return TOKENIZER.decode(inputs.input_ids, inputs=inputs, skip_special_tokens=True)


@pytest.mark.parametrize(
    "text",
    [
        *ARTICLES,
        DIALOGUE,
        "O'Neil's \"U.S.-led\" plan (cost: $1,200.50, or .5%) -- “naïve”, 東京 says!",
        "[STOP] and [PAD] are only text",
    ],
)
def test_text_comes_back_with_its_case_and_spacing(text):
    assert round_trip(text).split() == text.split()


@settings(derandomize=True, max_examples=100)
@given(st.text(st.one_of(st.sampled_from(" \t\n.'s\"a1,\0\ud800"), st.characters())))
def test_nothing_but_white_space_is_ever_lost(text):
    assert "".join(round_trip(text).split()) == "".join(text.split())


def test_labels_point_at_the_words_left_in_their_own_source():
    sources = ["Quux met Zork", "Zork a a a a a a a a Quux"]
    inputs = TOKENIZER(sources, text_target=["Zork Quux"] * 2, truncation=True)
    size, unknown, end = len(TOKENIZER), TOKENIZER.unk_token_id, TOKENIZER.eos_token_id
    assert inputs.labels == [[size + 2, size, end], [size, unknown, end]]
    assert len(inputs.input_ids[1]) == 8


def test_a_view_knows_its_rows_words_and_leaves_the_tokenizer_as_it_was():
    features = [TOKENIZER(text, text_target=text) for text in ["Quux Zork", "the", "Zork"]]
    batch = DataCollatorForSeq2Seq(TOKENIZER)(features)
    views = [pickle.loads(pickle.dumps(TOKENIZER.for_input(batch, row))) for row in range(3)]
    assert [len(view) for view in (*views, TOKENIZER)] == [32, 30, 31, 30]
    found = [view(text_target="Zork", add_special_tokens=False).input_ids for view in views]
    assert found == [[31], [TOKENIZER.unk_token_id], [30]]
    two_each = batch.input_ids.repeat_interleave(2, 0)
    texts = TOKENIZER.batch_decode(two_each, inputs=batch, skip_special_tokens=True)
    assert texts == ["Quux Zork"] * 2 + ["the"] * 2 + ["Zork"] * 2


def test_the_wrong_ways_are_not_silent():
    inputs = TOKENIZER(["Quux", "Zork"], return_tensors="pt")
    with pytest.raises(ValueError, match=r"inputs=inputs"):
        TOKENIZER.batch_decode(inputs.input_ids, skip_special_tokens=True)
    with pytest.raises(ValueError, match="cannot be shared"):
        TOKENIZER.decode(inputs.input_ids[1], inputs=inputs)
    with pytest.raises(ValueError, match="lack unknown_words"):
        TOKENIZER.decode(inputs.input_ids, inputs={"input_ids": inputs.input_ids})
    with pytest.warns(UserWarning, match="without their sources"):
        TOKENIZER(text_target="Quux")
