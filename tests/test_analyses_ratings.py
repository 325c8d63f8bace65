"""Tables 2, 4 and 5, against published and hand-worked values."""

import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinocchio_hf.metrics.analyses import Ratings, metric_agreement, rater_agreement, rating_table


def rows(system, scores, **labels):
    """Items are numbered from 0. None is a summary that was not rated."""
    return [
        {"item": item, "system": system, "consistency": score, **labels}
        for item, score in enumerate(scores)
        if score is not None
    ]


PANEL = [
    *rows("a", [5, 3, 4, 2], rater="Ann"),
    *rows("b", [3, 3, 5, 4], rater="Ann"),
    *rows("a", [4, 3, 4, 5], rater="Bob"),
    *rows("b", [3, 4, 5, 1], rater="Bob"),
]


def test_mann_whitney_matches_the_textbook():
    # Ages at diagnosis, the worked example that scipy's manual also follows: U = 17, p = 0.11.
    ages = rows("women", [20, 11, 17, 12]) + rows("men", [19, 22, 16, 29, 24])
    _, men = rating_table(Ratings(ages, scale=(0, 100))).rows
    assert (men.u, men.p) == pytest.approx((17, 0.1111), abs=1e-4)


def test_the_papers_xsum_shares_give_its_f1():
    plain = rows("BART", [5] * 81 + [4] * 119 + [3] * 82)
    careful = rows("Pinocchio", [5] * 89 + [4] * 84 + [3] * 38)
    first, second = rating_table(Ratings(careful + plain), baseline="bart").rows
    assert (first.system, first.n, second.n, first.p) == ("BART", 282, 211, None)
    assert (first.top, first.near_top, first.f1) == pytest.approx((0.287, 0.709, 0.287), abs=5e-4)
    assert (second.top, second.near_top, second.f1) == pytest.approx((0.422, 0.82, 0.361), abs=5e-4)
    assert second.p < 0.01 and (second.better, second.worse) == (8 / 211, 27 / 211)


def test_a_summary_counts_once_however_many_rated_it():
    extra = [row for rater in "xyz" for row in rows("a", [5], rater=rater)]
    (found,) = rating_table(Ratings(rows("a", [5, 1], rater="w") + extra)).rows
    assert (found.n, found.mean, found.top) == (2, 3, 0.5)


def test_a_missing_rating_is_not_an_abstention():
    given = [row | {"fluency": 5 if row["item"] else "n/a"} for row in rows("a", [5, 5])]
    assert [(row.n, row.f1) for row in rating_table(Ratings(given)).rows] == [(2, 1), (1, 1)]


def test_data_sets_are_kept_apart():
    both = rows("a", [5, 5], dataset="news") + rows("a", [1, 2], dataset="Science")
    found = rating_table(Ratings(both)).rows
    assert [(row.dataset, row.mean) for row in found] == [("news", 5), ("Science", 1.5)]


def test_kendalls_tau_allows_for_ties_as_r_does():
    scores = rows("a", [12, 2, 1, 12, 2], rater="x") + rows("a", [1, 4, 7, 1, 0], rater="y")
    (found,) = rater_agreement(Ratings(scores, scale=(0, 12))).rows
    assert found.tau == pytest.approx(-0.4714045) and found.compare is None


def test_cohens_kappa_matches_the_textbook():
    # Of 50, both say yes to 20 and no to 15: 0.7 agree, 0.5 would by chance, so kappa is 0.4.
    first = ["yes"] * 25 + ["No"] * 25
    second = ["Yes"] * 20 + ["no"] * 5 + [True] * 10 + [0] * 15
    scores = rows("a", first, rater="x") + rows("a", second, rater="y")
    (found,) = rater_agreement(Ratings(scores, scale=(0, 1))).rows
    assert (found.exact, found.kappa) == pytest.approx((0.7, 0.4))


def test_compare_and_its_lenient_form():
    # Ann prefers a, neither, b, b. Bob prefers a, b, b, a.
    (found,) = rater_agreement(Ratings(PANEL)).rows
    assert (found.exact, found.compare, found.lenient) == (4 / 8, 2 / 4, 3 / 4)


def test_raters_who_saw_only_some_items_are_averaged_by_pair():
    partial = rows("a", [5], rater="Cy") + rows("a", [None] * 9 + [1], rater="Di")
    result = rater_agreement(Ratings(PANEL + partial))
    (found,) = result.rows
    assert result.raters == {"Ann": 8, "Bob": 8, "Cy": 1, "Di": 1}
    assert (found.rater_pairs, found.outputs) == (3, 8)
    assert (found.exact, found.compare) == pytest.approx(((0.5 + 1 + 0) / 3, 0.5))


def test_a_metric_against_the_ratings():
    scored = rows("a", [5, 3, 4, 2, 1]) + rows("b", [3, 3, 4, 4, 2])
    for row, score in zip(scored, [0.9, 0.5, 0.2, 0.6, 0.3, 0.1, 0.4, 0.5, 0.2, 0.3], strict=True):
        row["m"] = score
    (found,) = metric_agreement(Ratings(scored, metrics=["m"])).rows
    assert found.compare == pytest.approx(1 / 3)  # Right once, wrong once, and undecided once.
    assert (found.ties.pairs, found.ties.mean, found.ties.deviation) == pytest.approx((2, 0.2, 0.1))
    assert (found.not_ties.pairs, found.not_ties.mean) == pytest.approx((3, 0.4))
    inverted = [row | {"m": -row["consistency"]} for row in scored]
    assert metric_agreement(Ratings(inverted, metrics=["m"])).rows[0].tau == pytest.approx(-1)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.permutations(PANEL))
def test_the_order_of_rows_changes_nothing(shuffled):
    assert rater_agreement(Ratings(shuffled)) == rater_agreement(Ratings(PANEL))
    assert rating_table(Ratings(shuffled), "a") == rating_table(Ratings(PANEL), "a")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"consistency": 99}, "row 17: consistency is 99, off the scale of 1 to 5"),
        ({"consistency": "good"}, "'good' is not a number"),
        ({"consistency": "yes"}, "'yes' is not a number"),
        ({"consistency": "1,234"}, "comma in '1,234' is ambiguous"),
        ({"consistency": 1}, "item '0' of 'a' already has 5 from 'Ann'"),
        ({"item": " "}, "the item is empty"),
        ({"rater": float("nan")}, "the rater is empty"),
    ],
)
def test_a_bad_row_is_named(change, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        Ratings([*PANEL, PANEL[0] | change])


@pytest.mark.parametrize("analyse", [rating_table, rater_agreement, metric_agreement])
def test_unvarying_ratings_and_odd_names_give_data_and_a_plot(analyse, tmp_path):
    name = "_$a$ <b>"
    flat = [row | {"dataset": name, "consistency": 5, "m": 0.5} for row in PANEL]
    result = analyse(Ratings(flat, metrics=["m"]))
    json.dumps(result.to_dict(), allow_nan=False)
    assert name in str(result)
    result.plot(tmp_path / "plot.svg")
    assert name in "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
