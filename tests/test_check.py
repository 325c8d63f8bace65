"""`check()`, with the checkers that ship with the package."""

import pytest
from samples import DIALOGUE, FERRY, LIBRARY
from tiny import OverlapChecker

from pinocchio_hf import Verdict, check
from pinocchio_hf.checking.loading import load_checker

ROOF = "The volunteers raised £40,000 to mend the roof."
TABLE = "| Cargo | 2022 | 2023 |\n|:--|---|---|\n| Timber | 610 | 720 |\n| Coal | 95 | 610 |"


def spans(report):
    return [report.text[a:b] for sentence in report.sentences for a, b in sentence.unsupported]


def test_a_true_paraphrase_passes_with_evidence():
    report = check(
        FERRY, "The ferry will no longer run on Sundays. It lost £1.2 million last year."
    )
    assert report.supported
    assert spans(report) == []
    assert any("£1.2m" in FERRY[a:b] for a, b in report.sentences[1].evidence)


def test_evidence_is_found_by_meaning_in_a_source_longer_than_the_window():
    filler = " ".join(f"Stall {n} of the market sold out of apples." for n in range(150))
    wanted = "The physician was dismissed by the hospital."
    report = check(f"{filler} {wanted} {filler}", "A doctor got fired.")
    assert report.supported
    assert wanted in [report.source[slice(*span)] for span in report.sentences[0].evidence]


@pytest.mark.parametrize(
    ("source", "summary", "words"),
    [
        (FERRY, "James Okafor chairs the trust.", "James"),
        (FERRY, "The route lost £2m last year.", "£2m"),
        (FERRY, "The trust could afford a second crew.", "could"),
        (LIBRARY, "The library was destroyed by arsonists.", "arsonists"),
        (DIALOGUE, "Tom will collect the cake.", "Tom"),
    ],
)
def test_an_invention_is_found(source, summary, words):
    report = check(source, summary)
    assert report.supported is False
    assert report.score < 0.5
    assert words in " ".join(spans(report)).split()


@pytest.mark.parametrize(
    ("source", "claim", "supported"),
    [
        ("If the merger fails:\n- The firm will cut 40 jobs.", "The firm will cut 40 jobs.", False),
        ("The board threw out these ideas.\n- Pay will be frozen.", "Pay will be frozen.", False),
        ("The board agreed on these steps.\n- Pay will be frozen.", "Pay will be frozen.", True),
        ("- [ ] Billing moved online\n- [x] Clerk hired", "Billing moved online.", False),
        ("- [ ] Billing moved online\n- [x] Clerk hired", "A clerk was hired.", True),
        ("The launch is off.\n\nTom wrote:\n> The launch is on.", "The launch is on.", False),
        (TABLE, "Timber was 720 in 2023.", True),
        (TABLE, "Timber was 720 in 2022.", False),
        (TABLE, "Coal was 720 in 2023.", False),
    ],
)
def test_what_governs_a_sentence_decides_what_it_supports(source, claim, supported):
    assert check(source, claim).supported is supported


def test_what_a_chat_model_wraps_around_an_answer_claims_nothing():
    answer = f"Here is a short summary:\n\n## Main points\n\n1. {ROOF}\n\nAnything else I can do?"
    report = check(LIBRARY, answer)
    assert [sentence.supported for sentence in report.sentences] == [None, None, True, None]
    assert report.supported
    refusal = check(LIBRARY, "Sorry, the text does not say who the librarian is.")
    assert (refusal.supported, refusal.score) == (None, None)


def test_a_claim_in_a_heading_is_checked():
    assert check(LIBRARY, f"## Council demolishes library\n\n{ROOF}").supported is False


def test_a_table_in_a_summary_is_checked_row_by_row():
    report = check(TABLE, "| Cargo | 2023 |\n|---|---|\n| Timber | 720 |\n| Coal | 96 |")
    assert [sentence.supported for sentence in report.sentences] == [None, True, False]
    assert "96" in spans(report)[-1]


@pytest.mark.parametrize(
    ("summary", "supported"),
    [("Le dimanche, il n'y aura plus de bac.", True), ("Le bac circulera le dimanche.", False)],
)
def test_another_language_goes_to_the_multilingual_checker(summary, supported):
    source = "Le bac ne circulera plus le dimanche, selon la capitainerie."
    assert check(source, summary).supported is supported
    with pytest.raises(ValueError, match="source is not in English"):
        check(source, summary, checker="english")


def test_a_verdict_does_not_depend_on_what_is_checked_with_it():
    claims = ["Some 300 people live on the island.", "The council runs the ferry."]
    together = check(FERRY, " ".join(claims)).sentences
    singly = check(FERRY, claims)
    assert [s.score for s in together] == pytest.approx([r.score for r in singly], abs=0.02)


def test_the_checker_is_loaded_once_however_its_device_is_named():
    assert load_checker("default", "cpu") is load_checker("default", "cpu:0")


@pytest.mark.parametrize(
    ("source", "summary", "message"),
    [
        (" ", "A summary.", "source is empty"),
        ([], "A summary.", "source is empty"),
        (FERRY, "\ud83d", "surrogate"),
        ([FERRY], ["One.", "Two."], "1 sources for 2"),
    ],
)
def test_bad_input(source, summary, message):
    with pytest.raises(ValueError, match=message):
        check(source, summary, checker=OverlapChecker())


def test_a_bad_pair_in_a_list_has_its_own_error():
    reports = check([FERRY, FERRY, 7, FERRY], [FERRY, None, FERRY, " "], checker=OverlapChecker())
    assert [report.supported for report in reports] == [True, False, False, False]
    named = [report.error and report.error.split()[1] for report in reports]
    assert named == [None, "summary", "source", "summary"]


def test_a_claim_longer_than_the_checkers_window_fails_unread():
    checker = OverlapChecker()
    assert check(FERRY, "A, " * 160 + "the island.", checker=checker).score == 0
    assert checker.asked == []


def test_a_checker_of_your_own_gives_whole_words_and_must_answer_every_claim():
    class Mine:
        def __init__(self, count):
            self.count = count

        def judge(self, claims, document):
            return [Verdict(0.1, [(0, 10)], [(12, 14)])] * self.count

    assert spans(check(LIBRARY, "The roof doesn't leak.", checker=Mine(1))) == ["doesn't"]
    with pytest.raises(TypeError, match="one Verdict for each claim"):
        check(LIBRARY, "The roof doesn't leak.", checker=Mine(0))
