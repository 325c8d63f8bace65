"""What `describe` takes from a paper: its passages, the concept's names, and its definitions."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinocchio_hf.concepts.definitions import DEFINES, definition_score
from pinocchio_hf.concepts.names import Names
from pinocchio_hf.concepts.passages import split_passages
from pinocchio_hf.concepts.selection import best, mentions, ranked

PROSE = [
    "Tide pooling is a method that merges the readings of neighbouring gauges into one series.",
    "It was first tried on the northern coast, where Okafor had placed eleven gauges.",
    "The merged series has fewer gaps than any single gauge has.",
    "Storms still cause outages that last for several days.",
]


def sentences(text):
    return [s for passage in split_passages({"p": text}) for s in passage.sentences]


def texts(text):
    return [sentence.text for sentence in sentences(text)]


def chosen(concept, *papers, aliases=()):
    names, passages = Names.given(concept, aliases), split_passages(dict(enumerate(papers)))
    return best(ranked(names, mentions(names, passages), None), 5, lambda _: True)


def test_passages_have_three_sentences_and_keep_within_a_paragraph():
    passages = split_passages({"p": " ".join(PROSE) + "\n\n" + PROSE[0]})
    assert [p.text for p in passages] == [" ".join(PROSE[:3]), PROSE[3], PROSE[0]]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(25, 110), st.sampled_from(["\n", "\r\n", " \n  "]))
def test_wrapping_changes_neither_sentences_nor_what_their_spans_hold(width, newline):
    paper = newline.join(["2 Related Work", *textwrap.wrap(" ".join(PROSE), width)])
    assert texts(paper) == PROSE
    assert [" ".join(paper[slice(*s.span)].split()) for s in sentences(paper)] == PROSE


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*"aZ1.-()[]#*|` \n\f", "The ", "word", ". ", "References"])))
def test_spans_are_in_order_and_within_any_text(pieces):
    paper = "".join(pieces)
    edges = [edge for sentence in sentences(paper) for edge in sentence.span]
    assert [0, *edges, len(paper)] == sorted([0, *edges, len(paper)])


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("It needs seg-\nmentation of text.", "It needs segmentation of text."),
        ("It is a tree-\nbased model.", "It is a tree-based model."),
        ("We do pre- and post-editing.", "We do pre- and post-editing."),
        ("The pro cedure is eﬃcient.", "The procedure is efficient."),
        ("It is one ofthese tools.", "It is one of these tools."),
        ("It works (Smith et al., 2001; Li and Wu, 1999a).", "It works."),
        ("It works [3, 12] and is quick [4].", "It works and is quick."),
        ("We pool as in (Smith, 2001).", "We pool as in (Smith, 2001)."),
        ("Scores lie in [1, 5] or [0, 1].", "Scores lie in [1, 5] or [0, 1]."),
        ("It rose (by 2001 units).", "It rose (by 2001 units)."),
        ("We use pooling (TP; Smith, 2001) here.", "We use pooling (TP) here."),
        ("**Pooling** is [a method](http://a.example).", "Pooling is a method."),
    ],
)
def test_a_sentence_is_cleaned_and_its_span_is_the_papers_own(written, read):
    (sentence,) = sentences(written)
    assert (sentence.text, written[slice(*sentence.span)]) == (read, written)


def test_only_prose_is_read():
    paper = (
        f"# Tide pooling\n\n{PROSE[0]}\n\n```\nIt is code.\n```\n\n| It is a table. |\n\n"
        f"- {PROSE[1]}\n\n## References\n\nOkafor, A. 2001. Pooling is easy. Tides 3.\n\n"
        f"Appendix A\n\n{PROSE[2]}"
    )
    assert texts(paper) == PROSE[:3]


def test_a_sentence_runs_on_over_a_page_with_its_number_and_header():
    head, tail = PROSE[0].split(" of ")
    pages = [PROSE[2], head, f"of {tail}"]
    paper = "\f".join(f"Journal of Tides, vol. 3\n{page}\n{n}" for n, page in enumerate(pages))
    assert texts(paper) == [PROSE[2], PROSE[0]]


@pytest.mark.parametrize(
    ("concept", "text", "named"),
    [
        ("tide pooling", "Tide-Pooling works.", True),
        ("word embeddings", "A word embedding is a vector.", True),
        ("sentence boundary", "We find sentence boundaries.", True),
        ("BERT", "we use bert here.", True),
        ("CAT", "The cat sat.", False),
        ("pool", "Whirlpools turn.", False),
        ("C", "C++ is a language.", False),
        ("A* (search)", "We use A* (search) here.", True),
    ],
)
def test_what_names_a_concept(concept, text, named):
    assert bool(chosen(concept, text).passages) == named


@pytest.mark.parametrize(
    ("concept", "text", "alias"),
    [
        ("hidden Markov model", "We use hidden Markov models (HMMs) here.", "HMM"),
        ("HMM", "We use a hidden Markov model (HMM) here.", "hidden Markov model"),
        ("part of speech", "Each POS (part of speech) is marked.", "POS"),
        ("tide pooling", "Tide pooling, also known as gauge merging, helps.", "gauge merging"),
        ("tide pooling", "We use tide pooling (USA) here.", None),
        ("linear programming", "We use integer linear programming (ILP) here.", None),
    ],
)
def test_aliases_that_a_paper_defines(concept, text, alias):
    assert chosen(concept, text).names.aliases == ((alias,) if alias else ())


def test_an_acronym_holds_in_other_papers_unless_they_spell_it_out_otherwise():
    papers = "We use tide pooling (TP).", "TP is quick.", "We count true positives (TP). TP is 9."
    assert {passage.paper for passage in chosen("tide pooling", *papers).passages} == {0, 1}


@pytest.mark.parametrize(
    ("sentence", "defines"),
    [
        (PROSE[0], True),
        ("Tide pooling, the task of merging gauge readings into a series, is old.", True),
        ("Merging the readings of nearby gauges is known as tide pooling.", True),
        ("Tide pooling (TP) aims to merge the readings of nearby gauges.", True),
        ("The goal of tide pooling is to merge the readings of nearby gauges.", True),
        ("The new method, tide pooling, is a way to merge the readings of gauges.", True),
        ("Merging the readings of nearby gauges is termed as tide pooling.", True),
        ("Tide pooling is an important problem in coastal science today.", False),
        ("Weighted tide pooling is a method that favours the newest gauges.", False),
        ("Table 2 shows that tide pooling is the best of the methods compared.", False),
    ],
)
def test_what_defines(sentence, defines):
    assert (definition_score(sentence, Names("tide pooling")) >= DEFINES) == defines


def test_the_defining_passage_comes_first_and_a_repeat_is_skipped():
    passing = "We ran tide pooling twice."
    assert chosen("tide pooling", passing, PROSE[0], PROSE[0]).text == f"{PROSE[0]}\n\n{passing}"


@pytest.mark.parametrize(
    ("above", "lead"),
    [
        ("The board turned down the following:", "The board turned down the following:"),
        ("None of what follows is true.", "None of what follows is true:"),
        ("## Myths", "Myths:"),
        ("Myths", "Myths:"),
        ("## Myths\n\nPeople believe these:", "People believe these:"),
    ],
)
def test_an_item_keeps_what_stands_above_its_list(above, lead):
    paper = f"{above}\n\n- {PROSE[0]}\n- {PROSE[1]}\n\n{PROSE[2]}"
    assert texts(paper)[-3:] == [f"{lead} {PROSE[0]}", f"{lead} {PROSE[1]}", PROSE[2]]
    assert [paper[slice(*s.span)] for s in sentences(paper)[-3:]] == PROSE[:3]


@pytest.mark.parametrize("unit", ["a", "(Aa, ", "tide pooling, ", "a-\n", "[1] ", "*a ", "\n", " "])
def test_odd_text_hides_no_definition(unit):
    odd = unit * 4_000, (unit * (900 // len(unit)) + "end. The ") * 6
    assert chosen("tide pooling", *odd, PROSE[0]).passages[0].text == PROSE[0]
