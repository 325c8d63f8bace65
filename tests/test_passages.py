"""Several passages as one source, and the citations that name them."""

import pickle

import pytest
from samples import FERRY, LIBRARY, STORM
from tiny import OverlapChecker, encode, scripted_model, tiny_policy, tiny_tokenizer

from pinocchio_hf import Report, SupportedLogitsProcessor, check, constrain, pipeline

PASSAGES = [FERRY, LIBRARY, STORM]
NUMBERED = "\n\n".join(f"[{n}] {text}" for n, text in enumerate(PASSAGES, 1))
CLAIM = "The library will open on four days"


@pytest.mark.parametrize("source", [PASSAGES, NUMBERED])
@pytest.mark.parametrize(
    ("citation", "supported"),
    [
        (".", True),
        (" [2].", True),
        (".[^2]", True),
        (" (Source 2).", True),
        (" [1, 2].", True),
        (" [1-3].", True),
        (" [1].", False),
        (". [3]", False),
        (" [2][4].", False),
    ],
)
def test_a_claim_is_checked_against_the_passages_that_it_cites(source, citation, supported):
    report = check(source, f"{CLAIM}{citation} {STORM}", checker=OverlapChecker())
    assert [sentence.supported for sentence in report.sentences] == [supported, True]
    assert not supported or report.sentences[0].passages == [2]


def test_a_report_says_where_each_passage_is_and_survives_storage():
    report = check([FERRY, "", STORM], STORM, checker=OverlapChecker())
    assert [report.source[slice(*span)] for span in report.passages] == [FERRY, "", STORM]
    assert report.sentences[0].passages == [3]
    assert Report.from_dict(report.to_dict()) == pickle.loads(pickle.dumps(report)) == report


def test_no_sentence_or_heading_runs_from_one_passage_into_the_next():
    checker = OverlapChecker()
    report = check(["# Rumours\nNobody says that", STORM], STORM, checker=checker)
    assert (report.score, checker.asked) == (1, [])


def test_each_of_many_summaries_has_its_own_passages():
    reports = check([PASSAGES, FERRY, [STORM]], [STORM] * 3, checker=OverlapChecker())
    assert [report.supported for report in reports] == [True, False, True]


def test_every_way_to_generate_takes_passages():
    model, tokenizer, policy = scripted_model(STORM), tiny_tokenizer(), tiny_policy("grounded")
    careful = constrain(model, tokenizer, policy)
    alone = SupportedLogitsProcessor(model, tokenizer, policy, source=[PASSAGES])
    model.generate(**encode([STORM]), logits_processor=[alone])
    reports = list(alone.reports)
    careful.generate(**encode([STORM]), source=[PASSAGES])
    reports += careful.processor.reports
    summarize = pipeline(model=model, tokenizer=tokenizer, policy=policy)
    reports.append(summarize([[LIBRARY, "It rained.", STORM]], return_report=True)[0]["report"])
    assert [(r.text, r.sentences[0].passages) for r in reports] == [(STORM, [3])] * 3
