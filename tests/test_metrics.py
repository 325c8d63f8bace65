import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinocchio_hf import metrics
from pinocchio_hf.metrics import Output, compare, nearest_sentence

SOURCE = "The ferry left Oban at noon. A storm closed the harbour. Nobody was hurt."


def values(estimates):
    return {name: estimate.value for name, estimate in estimates.items()}


def test_the_copying_baseline_weighs_every_beam():
    storm, ferry = "A storm closed it.", "The ferry left Oban."
    assert nearest_sentence(SOURCE, [ferry]) == "The ferry left Oban at noon."
    assert nearest_sentence(SOURCE, [ferry, storm, storm]) == "A storm closed the harbour."


def test_the_copying_baseline_counts_word_order_and_prefers_the_earlier_of_equals():
    source = "Men bite dogs. Dogs bite men."
    assert nearest_sentence(source, ["dogs bite men"]) == "Dogs bite men."
    assert nearest_sentence(source, ["cats"]) == "Men bite dogs."
    assert nearest_sentence(" ", ["cats"]) == ""


def test_rouge_is_stemmed_f1():
    scores = values(compare({"a": ["storms close roads"]}, [SOURCE], ["The storm closed it"])["a"])
    assert scores["rouge1"] == scores["rougeL"] == pytest.approx(2 * 2 / (3 + 4))
    assert scores["rouge2"] == pytest.approx(2 * 1 / (2 + 3))


def test_rouge_lsum_ignores_the_order_of_sentences():
    found = compare({"a": ["Rain fell. Ships sank."]}, [SOURCE], ["Ships sank. Rain fell."])["a"]
    assert (found["rougeL"].value, found["rougeLsum"].value) == (0.5, 1)


def test_rouge_comes_on_all_rows_and_on_those_both_answered():
    systems = {"plain": ["red fox", "x", "", "x"], "ours": ["red x", None, "red fox", " "]}
    ours = compare(systems, [SOURCE] * 4, ["red fox"] * 4)["ours"]
    everywhere, both = ours["rouge1"], ours["rouge1_both_answered"]
    assert (everywhere.rows, everywhere.value, everywhere.baseline) == (4, 1.5 / 4, 1 / 4)
    assert (both.rows, both.value, both.baseline, both.difference) == (1, 0.5, 1, -0.5)
    assert (ours["answered"].value, ours["answered"].difference) == (0.5, -0.25)


def test_new_ngrams_leave_out_summaries_too_short_to_have_any():
    found = compare({"a": ["the STORM closed the road", "Oban", ""]}, [SOURCE] * 3)["a"]
    assert found["new_1grams"].value == pytest.approx((1 / 5 + 0) / 2)
    assert [found[f"new_{n}grams"].value for n in (2, 3, 4)] == pytest.approx([2 / 4, 2 / 3, 1])
    assert "rouge1" not in found and "backtracks" not in found


def test_origins_are_shares_of_sentences_and_backtracks_are_per_answer():
    outputs = [Output("a", 1, ["model"] * 3), Output("b", 2, ["copied"]), Output("", 15, [])]
    found = values(compare({"a": outputs}, [SOURCE] * 3)["a"])
    assert found["backtracks"] == 1.5
    assert [found[f"origin_{o}"] for o in ("model", "steered", "copied")] == [0.75, 0, 0.25]


def test_the_interval_of_a_share_is_about_the_textbook_one():
    low, high = compare({"a": ["x", ""] * 200}, ["x"] * 400)["a"]["answered"].interval
    margin = 1.96 * math.sqrt(0.25 / 400)
    assert (low, high) == pytest.approx((0.5 - margin, 0.5 + margin), abs=0.008)


@settings(derandomize=True, max_examples=5, deadline=None)
@given(st.lists(st.integers(1, 40), min_size=5, max_size=12, unique=True))
def test_pairing_finds_a_steady_gain_however_much_rows_vary(lengths):
    systems = {name: ["x " * (n + extra) for n in lengths] for extra, name in enumerate("ab")}
    words = compare(systems, ["x"] * len(lengths))["b"]["words"]
    assert words.difference_interval == pytest.approx((1, 1))
    assert words.interval[0] < words.value < words.interval[1]


def test_columns_of_unequal_length_are_refused():
    with pytest.raises(ValueError, match="ours has 1 rows"):
        compare({"ours": ["a"]}, ["a", "b"])


def test_metric_classes(tmp_path):
    def compute(metric, **inputs):
        return metric(cache_dir=str(tmp_path)).compute(predictions=["a storm hit", None], **inputs)

    references = ["a storm hit", "calm"]
    assert compute(metrics.Answered) == {"answered": 0.5, "words": 3}
    assert compute(metrics.Rouge, references=references)["rouge2"] == 0.5
    assert compute(metrics.NewNgrams, sources=[SOURCE] * 2)["new_2grams"] == 0.5
    search = compute(metrics.Search, backtracks=[2, 9], origins=[["steered"], []])
    assert (search["backtracks"], search["origin_steered"]) == (2, 1)

    paired = compute(metrics.Rouge, references=references, baseline=["no", "calm"])
    assert paired["rouge1"]["difference"] == 0
    assert paired["rouge1_both_answered"]["difference"] == 1
    with pytest.raises(TypeError, match="use_stemmer"):
        compute(metrics.Rouge, references=references, use_stemmer=False)


def test_a_metric_gathers_batches(tmp_path):
    rouge = metrics.Rouge(cache_dir=str(tmp_path))
    rouge.add_batch(predictions=["red fox"], references=["red fox"])
    rouge.add(prediction="owl", reference="red fox")
    assert rouge.compute()["rouge1"] == 0.5
