"""What a summary keeps of its source's structure, whatever the checker would let through."""

import pytest
from tiny import Credulous, OverlapChecker, scripted_model, tiny_policy, tiny_tokenizer

from pinocchio_hf import Verdict, check, pipeline

CUT = "The firm will cut 40 jobs."
BIKES = (
    "# Kestrel\n\nThe bicycle weighs 9 kg.\n\n# Heron\n\n"
    "The bicycle was recalled. It was sold with faulty brakes."
)


def summary(source, draft="Zorblat won.", checker=None, most=1):
    policy = tiny_policy("grounded", checker=checker or Credulous(), max_sentences=most)
    summarize = pipeline(model=scripted_model(draft), tokenizer=tiny_tokenizer(), policy=policy)
    return summarize(source, max_new_tokens=120, num_beams=1, return_report=True)[0]["report"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("source", "governor"),
    [
        (f"If the merger fails:\n- {CUT}", "If the merger fails:"),
        (f"If the merger fails:\n\n1. Pay falls.\n\n2. {CUT}", "If the merger fails:"),
        (f"The board turned these down.\n* Pay falls. {CUT}", "The board turned these down."),
        (f"## Rumours\nWe heard many.\n\nHere is one.\n\n{CUT}", "Rumours"),
        (f"- Worst case\n  - {CUT}", "Worst case"),
        (f"**Shelved**\n\n- {CUT}", "Shelved"),
        (f"On Monday, Tom wrote:\n> {CUT}", "Tom wrote:"),
        (f"Ann: {CUT}\nBob: Will you go?\nAnn: I will.", "Ann:"),
        (f"Status\n❌ {CUT}", "❌"),
        (f"{CUT} That plan was dropped.", "That plan was dropped."),
    ],
)
def test_a_governed_sentence_is_no_proof_and_is_shown_with_its_governor(source, governor, line_end):
    filler = "Rain fell on the hills all week.\n\n" * 60
    checker = OverlapChecker()
    check(f"{filler}{source}".replace("\n", line_end), CUT, checker=checker)
    [(premise, _)] = checker.asked
    assert governor in premise and CUT in premise


@pytest.mark.parametrize(
    "source",
    [f"Myths:\n- Pay falls.\n\n{CUT}", f"```\n# Rumours\n```\n\n{CUT}", f"It rained.\n\n{CUT}"],
)
def test_a_sentence_that_nothing_governs_needs_no_checker(source):
    checker = OverlapChecker()
    assert (check(source, CUT, checker=checker).score, checker.asked) == (1, [])


@pytest.mark.parametrize("source", [f"~~{CUT}~~ Pay falls.", f"<p>Pay falls.</p><!-- {CUT} -->"])
def test_what_is_struck_out_or_hidden_supports_nothing(source):
    assert check(source, CUT, checker=Credulous()).supported is False


def test_an_item_is_copied_and_shown_with_its_lead():
    report = summary(f"If the merger fails:\n- {CUT}")
    assert report.text == f"If the merger fails: {CUT}"
    evidence = [report.source[slice(*span)] for span in report.sentences[0].evidence]
    assert evidence == ["If the merger fails:", CUT]


def test_a_list_is_never_cut_so_that_it_looks_complete():
    lead, cut = "These are never paid back:", "training fees"
    report = summary(f"{lead}\n- {cut}\n- road tolls\n- island taxes", draft=f"{lead} {cut}.")
    assert report.text == f"{lead} {cut}; road tolls; island taxes."


def test_an_item_of_a_long_list_says_that_there_are_more():
    items = "".join(f"\n- the fee for the road in week {n} of the year" for n in range(9))
    assert summary(f"These are never paid back:{items}").text.endswith("(among other things).")


@pytest.mark.parametrize("second", ["The bicycle was recalled.", "It was sold with faulty brakes."])
def test_no_fact_lands_under_another_products_heading(second):
    report = summary(BIKES, draft=f"The bicycle weighs 9 kg. {second}", most=None)
    assert second in report.dropped
    assert all(s.text.startswith("Heron: ") for s in report.sentences[1:])


@pytest.mark.parametrize(
    ("source", "copy"),
    [
        ("> The firm will\n> cut 40 jobs.", CUT),
        (f"# Board news\n\n- {CUT}", CUT),
        (f"From: Ann Lee\nTo: Tom Roe\nSubject: Jobs\n\nHi Tom,\n\n{CUT}", CUT),
        ("<nav>Home and news</nav><p>The <b>firm</b> will cut 40&nbsp;jobs.</p>", CUT),
        ("name,status\nroad,closed for the week", "Name: road; status: closed for the week."),
        ('{"road": "Tolby", "closed": true}', "Road: Tolby; closed: true."),
        (
            "[10:02] ann: oh\n[10:03] bob: I sold the old boat\n[10:05] ann: oh",
            "Bob sold the old boat.",
        ),
        ("> 5 mg a day is too much.", "> 5 mg a day is too much."),
        (
            "**Ann:** I will sell the boat\n**Ann:** to Tom.\n**Bob:** Oh.",
            "Ann will sell the boat to Tom.",
        ),
    ],
)
def test_markup_greetings_and_fields_stay_out_of_a_copy(source, copy):
    assert summary(source).text == copy


@pytest.mark.parametrize("line", ["We use cookies on this site.", "Video is not supported here"])
def test_what_the_checker_says_claims_nothing_is_neither_kept_nor_copied(line):
    class KnowsFurniture(Credulous):
        def read(self, pairs):
            return [Verdict(None if line in claim.text else 0.999) for _, claim in pairs]

    assert summary(f"{line}\n\n{CUT}", draft=line, checker=KnowsFurniture()).text == CUT


@pytest.mark.parametrize("markup", ["# Board news", "|---|---|"])
def test_markup_is_not_run_into_the_text_below(markup):
    assert summary(f"{markup}\n{CUT}", draft=f"{markup} {CUT}").text == CUT


def test_a_sentence_in_quotation_marks_is_no_proof_of_the_bare_one():
    checker = OverlapChecker()
    check(f'It was a lie. "{CUT}"', CUT, checker=checker)
    assert checker.asked


def test_struck_out_words_of_a_summary_are_checked_unless_the_source_strikes_them_too():
    source = "Tickets cost ~~$40~~ $25."
    assert check(source, source, checker=OverlapChecker()).supported
    assert not check(source, "Tickets cost ~~$90~~ $25.", checker=OverlapChecker()).supported


@pytest.mark.parametrize(
    ("source", "copy"),
    [
        ("Take .5 mg a day.", "Take 5 mg a day."),
        ("The balance is -$500.", "The balance is $500."),
        ("Take 1-2 tablets.", "Take 1/2 tablets."),
        ("It draws 5 mW.", "It draws 5 MW."),
        ("No, refunds are allowed.", "No refunds are allowed."),
        ("Bob sold.\n\nHe was fired.\n\nCarl wrote.", "Carl wrote. He was fired."),
        ("It rings if a<b and a door is open and c>d.", "It rings if a<b and it is shut and c>d."),
        ("These are false:\n\nDogs can fly.\n\nCats can swim.", "Cats can swim."),
        ("We meet on Monday. Sorry, I meant Tuesday.", "We meet on Monday."),
        ("Acme makes phones.\n\nSales rose.\n\n# Globex", "# Globex\n\nSales rose."),
        ("The shop opens daily.", "The shop opens daily ([closed since May](https://a.example))."),
        ("The shop has staff.", "The shop has [500](https://a.example) staff."),
    ],
)
def test_a_near_copy_is_not_taken_for_proven(source, copy):
    assert check(source, copy, checker=Credulous()).sentences[-1].score < 1


def test_an_amount_that_the_source_lacks_fails_whatever_the_checker_says():
    class SeesNoClaim(Credulous):
        def read(self, pairs):
            return [Verdict(None) for _ in pairs]

    reports = check(CUT, ["## Profit up 900%", "## Top 3 points"], checker=SeesNoClaim())
    assert [report.supported for report in reports] == [False, None]


def test_a_claim_that_shares_no_word_with_a_very_long_source_still_gets_a_premise():
    checker = OverlapChecker()
    check(" ".join(f"Stall {n} sold out." for n in range(2100)), "A ship sank.", checker=checker)
    assert checker.asked[0][0]


def test_an_item_is_not_parted_from_the_heading_that_says_what_it_is():
    notes = "## Added\n- A new road map\n\n## Fixed\n- The map closed on Sundays"
    report = summary(notes, draft="The map closed on Sundays.")
    assert report.text == "Fixed: The map closed on Sundays."


def test_the_fields_of_a_clinical_note_do_not_speak():
    note = "Hx: Dry cough at night for weeks.\nPMH: GORD.\nO/E: HS I+II.\nImp: ?asthma.\nPlan: CXR."
    assert " says" not in summary(note).text


def test_a_whole_paragraph_without_its_heading_is_asked_about_as_one_claim():
    paragraph, checker = "Fines rise. First: $50. Second: $100.", OverlapChecker()
    report = check(f"# Pool rules\n\n{paragraph}", paragraph, checker=checker)
    assert [claim for _, claim in checker.asked] == [paragraph]
    assert [sentence.supported for sentence in report.sentences] == [True] * 3
