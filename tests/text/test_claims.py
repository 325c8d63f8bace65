"""A summary as claims, and the passages that each cites."""

import pytest
from tiny import OverlapChecker

from pinocchio_hf import check
from pinocchio_hf.text.claims import read_claims
from pinocchio_hf.text.document import read


def claims(summary):
    return [(claim.statement.text, claim.cited) for claim in read_claims(summary)]


@pytest.mark.parametrize(
    "place",
    ["It shut {}. It fell.", "It shut. {} It fell.", "It shut.{} It fell.", "{} It shut. It fell."],
)
@pytest.mark.parametrize(
    ("citation", "numbers"),
    [
        *((form, {2}) for form in ("[2]", "[^2]", "[[2]]", "[doc2]", "[Source 2]", "[cite: 2]")),
        *((form, {2}) for form in ("(Source 2)", "(see passage 2)", "【2†source】")),
        *((form, {2}) for form in ("[2](http://a.example)", "[[2]](http://a.example)")),
        *((form, {1, 3}) for form in ("[1][3]", "[1], [3]", "[1, 3]", "(Sources 1 and 3)")),
        ("[1–3]", {1, 2, 3}),
        ("([Gazette](http://a.example))", set()),
    ],
)
def test_a_citation_leaves_its_sentence_and_names_its_passages(place, citation, numbers):
    assert claims(place.format(citation)) == [("It shut.", numbers), ("It fell.", set())]


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("It fell. According to passage 2, it shut.", [("It fell.", set()), ("it shut.", {2})]),
        ("It shut, according to [2].", [("It shut.", {2})]),
        ("It shut [2019] at a[0] (12).", [("It shut [2019] at a[0] (12).", set())]),
        ("It took [12 days](http://a.example).", [("It took 12 days.", set())]),
        ("It took **12** days.", [("It took 12 days.", set())]),
        ("1. It shut [1]\n2. It fell [2]", [("It shut", {1}), ("It fell", {2})]),
        (
            "| A | B |\n|-|-|\n| x [1] | y |\n| z | w [2] |",
            [("A; B", set()), ("A: x; B: y", {1}), ("A: z; B: w", {2})],
        ),
    ],
)
def test_what_is_a_citation(summary, expected):
    assert claims(summary) == expected


@pytest.mark.parametrize(("cell", "names_columns"), [("yes", True), ("", False)])
def test_a_header_is_checked_unless_its_rows_carry_all_its_words(cell, names_columns):
    header, _ = read_claims(f"| Room | Jo stole it |\n|-|-|\n| Attic | {cell} |")
    assert header.names_columns is names_columns


def test_the_sentences_of_a_closed_quotation_are_one_claim():
    texts = ['Jo said "It shut. It fell."', 'A 5" nail broke.', 'Al said "no.', "We left."]
    assert [text for text, _ in claims(" ".join(texts))] == texts


@pytest.mark.parametrize(
    "hidden",
    [
        "~~Jo **stole** it.~~",
        "<del>Jo stole it.</del>",
        "<!-- Jo stole it. -->",
        "<span hidden>Jo stole it.</span>",
        "![Jo stole it.](a.png)",
        "\n\n<nav>Jo stole it.</nav>",
        "\n\n```Jo stole it.\n```",
    ],
)
def test_what_a_summary_hides_is_still_checked(hidden):
    summary = f"The hall shut. {hidden}"
    assert claims(summary) == [("The hall shut.", set()), ("Jo stole it.", set())]
    report = check("The hall shut.", summary, checker=OverlapChecker())
    assert [sentence.supported for sentence in report.sentences] == [True, False]


@pytest.mark.parametrize("label", [None, "[{}] ", "Source {}: "])
@pytest.mark.parametrize(("cited", "supported"), [(2, True), (1, False), (3, False)])
def test_a_claim_is_checked_against_the_passage_that_it_cites(label, cited, supported):
    source = ["The hall shut.", "The roof fell."]
    if label:
        source = "\n\n".join(label.format(n) + text for n, text in enumerate(source, 1))
    report = check(source, f"The roof fell. [{cited}]", checker=OverlapChecker())
    assert report.supported is supported


def test_a_reference_list_is_not_passages():
    text = "The hall shut in May [1]. The roof fell in June [2].\n\n[1] Gazette\n[2] Herald"
    assert read(text).passages == {}
