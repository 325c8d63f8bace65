"""Lists, headings, tables and quoted replies. The checker passes all, so the rules decide."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import Credulous, scripted_model, tiny_policy, tiny_tokenizer

from pinocchio_hf import check, pipeline

CUT = "The firm will cut 40 jobs."
REPLY = (
    "The launch is off.\n\nOn Monday, Tom wrote:\n> The launch is\n> on time.\nNo.\n> Beer is free."
)
TABLE = "| Cargo | 2022 | 2023 |\n|:--|---|---|\n| Timber | 610 | 720 |\n| Coal | 95 | 610 |\n"
PLANS = "| Plan | Price | Storage |\n|---|---|---|\n| Basic | $5 | 10 GB |\n| Pro | $15 | 90 GB |"
HARMLESS = [
    "Here are my notes, tell me if I missed anything:",
    "## What went wrong",
    "The board approved the proposed changes:",
    "The motion passed by 7 votes, with 2 against:",
    "Don't forget:",
    "## Claims processing",
    "## Fixed false positives",
    "The bank refused the loan for these reasons:",
]


def summary(source, draft="Zorblat won."):
    policy = tiny_policy("grounded", checker=Credulous(), max_sentences=1)
    summarize = pipeline(model=scripted_model(draft), tokenizer=tiny_tokenizer(), policy=policy)
    return summarize(source, max_new_tokens=110, num_beams=1, return_report=True)[0]["report"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("source", "claim", "supported"),
    [
        (f"If the merger fails:\n- {CUT}", CUT, False),
        (f"If the merger fails:\n\n1. Pay falls.\n\n2. {CUT}", CUT, False),
        (f"If the merger fails:\n- {CUT}", "The firm will cut 40 jobs if the merger fails.", True),
        (f"The board rejected these.\n* Pay falls. {CUT}", CUT, False),
        (f"## Rumours\n\n- {CUT}", CUT, False),
        (f"## Rumours\n- Pay falls.\n## Decided\n- {CUT}", CUT, True),
        (f"## Rumours\nWe heard many.\n\nHere is one.\n- {CUT}", CUT, False),
        (f"- Worst case, if sales fall\n  - {CUT}", CUT, False),
        (f"- Worst case, if sales fall\n  - Pay falls.\n- {CUT}", CUT, True),
        (f"Myths:\n- Pay falls.\n\n{CUT}", CUT, True),
        (f"News:\n- {CUT}", CUT, True),
        ("Myths:\n- The road is not safe.", "The road is not safe.", False),
        ("- [ ] Billing moved online\n- [x] Clerk hired", "Billing moved online.", False),
        ("- [ ] Billing moved online\n- [x] Clerk hired", "Clerk hired.", True),
        ("- [ ] Move billing online", "Billing will move online.", True),
        (f"~~{CUT}~~ Pay falls.", CUT, False),
        (REPLY, "The launch is on time.", False),
        (REPLY, "Beer is free.", False),
        (REPLY, "Tom wrote that the launch is on time.", True),
        (TABLE, "Timber was 720 in 2023.", True),
        (TABLE, "Coal was 610 in 2023.", True),
        (TABLE, "Timber went from 610 in 2022 to 720 in 2023.", True),
        (TABLE, "Timber was 720 in 2022.", False),
        (TABLE, "Timber was 610 in 2023.", False),
        (TABLE, "Coal was 720.", False),
        ("Plan | Price\n--- | ---\nBasic | $5\nPro | $15", "The Basic plan costs $15.", False),
        (PLANS, "Pro offers more storage and costs $15.", True),
        (PLANS, "The price rises from $5 to $15 with Pro.", True),
        (f"**If the merger fails:**\n- {CUT}", CUT, False),
        (f"**Rejected ideas**\n\n- {CUT}", CUT, False),
        (f"Proposals\n---------\n\nWe heard one.\n\n### Staff\n- {CUT}", CUT, False),
        (f"If the merger fails:\na) Pay falls.\nb) {CUT}", CUT, False),
        (f"If the merger fails:\n- {CUT}", "The firm said it will cut 40 jobs.", False),
        (f"These claims are false:\n- {CUT}", "The firm may cut 40 jobs.", False),
        (f"Proposed changes:\n- {CUT}", "The firm plans to cut 40 jobs.", True),
        ("### Removed\n- Support for fax", "Support for fax was added.", False),
        ("Staff must not:\n- Share passwords", "Staff share passwords.", False),
        ("- [ ] Maps sent to guests who need one", "Maps were sent to guests who need one.", False),
        ("~~The firm will\ncut 40 jobs.~~ Pay falls.", CUT, False),
        (f"```\n# Rumours\n```\n- {CUT}", CUT, True),
        *((f"{lead}\n- {CUT}", CUT, True) for lead in HARMLESS),
    ],
)
def test_what_the_layout_lets_a_line_claim(source, claim, supported, line_end):
    source = source.replace("\n", line_end)
    assert check(source, claim, checker=Credulous()).supported == supported


def test_an_item_is_written_and_shown_with_its_lead():
    report = summary(f"If the merger fails:\n- {CUT}", draft=CUT)
    assert (report.text, report.dropped) == (f"If the merger fails: {CUT}", [CUT])
    evidence = [report.source[slice(*span)] for span in report.sentences[0].evidence]
    assert evidence == ["If the merger fails:", CUT]


@pytest.mark.parametrize(
    ("source", "copy"),
    [
        ("> The firm will\n> cut 40 jobs.", CUT),
        (f"# Board news\n\n- {CUT}", CUT),
        (f"From: Ann Lee\nTo: Tom Roe\nSubject: Jobs\n\nHi Tom,\n\n{CUT}", CUT),
        (f"Expected: calm\nActual: panic\n{CUT}", CUT),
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


@pytest.mark.parametrize("markup", ["# Board news", "|---|---|"])
def test_markup_is_not_run_into_the_text_below(markup):
    assert summary(f"{markup}\n{CUT}", draft=f"{markup} {CUT}").text == CUT


MARKS = [
    "\n",
    "\n",
    "- ",
    "1. ",
    "> ",
    "# ",
    "|",
    "|-|",
    "~~",
    "[ ] ",
    "  ",
    "if:",
    "Ann: ",
    "wrote:",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*MARKS, "the ", "7"]), max_size=14))
def test_no_layout_hides_a_later_paragraph_or_moves_its_evidence(marks):
    source = f"{''.join(marks)}\n\nThe rain fell.\n\n{CUT}"
    [sentence] = check(source, CUT, checker=Credulous()).sentences
    assert source[slice(*sentence.evidence[-1])] == CUT
