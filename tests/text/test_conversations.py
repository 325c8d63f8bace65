"""Mail threads, dialogues and subtitles."""

import pytest
from outlines import outline, sentences

from pinocchio_hf.text.document import read

REPLY, EARLIER = "The fair is off.", "The fair is on."
HEADER = "From: Al Ray <al@a.example>\n{}: 3 May 2031 10:00\nTo: Jo\nSubject: Fair\n\n"


@pytest.mark.parametrize("top", ["", HEADER.format("Sent")])
@pytest.mark.parametrize(
    "between",
    [
        "\n-----Original Message-----\n" + HEADER.format("Sent"),
        "\n-----Original Message-----\n**From:** Al\n**Sent:** Sunday\n\n",
        "\n\n---------- Forwarded message ---------\n" + HEADER.format("Date"),
        "\n\n" + HEADER.format("Sent"),
        "\n\nJo\n________________________________\n" + HEADER.format("Sent"),
        "\n\nOn Sat, 3 May 2031 at 10:00, Al Ray <al@a.example>\nwrote:\n> ",
        "\n\nOn Saturday, Al wrote:\n\n",
    ],
)
def test_an_earlier_mail_is_quoted_and_governed_by_what_opens_it(top, between):
    found = {s.text: s for s in read(top + REPLY + between + EARLIER).statements}
    assert (found[REPLY].block.quoted, found[REPLY].leads) == (0, ())
    assert (found[EARLIER].block.quoted, len(found[EARLIER].leads)) == (1, 1)


def test_mails_filed_one_after_another_are_not_quoted():
    text = f"{HEADER}{EARLIER}\n\n{HEADER}{REPLY}".format("Date", "Date")
    assert outline(text) == [EARLIER, REPLY]


@pytest.mark.parametrize(
    "text",
    [
        "HPI: I have a cough.\nAssessment: I think it is viral.\nPlan: We will wait a week.",
        "Patient: I have a cough.\nPlan: We will wait a week.",
        "Subjective: My knee hurts.\nPlan: We will scan it.\nSubjective: I am well.\nPlan: Rest.",
        "Decision: The hall shuts.\nCost: It is £5.",
    ],
)
def test_the_fields_of_a_note_are_not_speakers(text):
    assert sentences(text) == text.splitlines()


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        (
            "Agent: Is it on your LAN?Customer: Checked.Agent: Thanks.",
            ["[Agent] Is it on your LAN?", "[Customer] Checked.", "[Agent] Thanks."],
        ),
        (
            "Doctor: Any pain?\nPatient: None.\nDoctor: Good.\nPlan: We will wait.",
            ["[Doctor] Any pain?", "[Patient] None.", "[Doctor] Good.", "Plan: We will wait."],
        ),
        ("**Priya:** I go.\n**Olaf:** I stay.", ["[Priya] I go.", "[Olaf] I stay."]),
        (
            "Priya: the van is booked and I paid for it\nOlaf: good, did you get a receipt?",
            ["[Priya] the van is booked and I paid for it", "[Olaf] good, did you get a receipt?"],
        ),
        ("Mark: I go.\nOlaf: I stay.", ["[Mark] I go.", "[Olaf] I stay."]),
        (
            "Priya: I will pay\nPriya: if it works.\nOlaf: Fine.",
            ["[Priya] I will pay if it works.", "[Olaf] Fine."],
        ),
    ],
)
def test_each_turn_has_its_speaker(text, turns):
    assert outline(text) == turns


def cues(*said):
    return "WEBVTT\n\nNOTE by a machine\n\n" + "".join(
        f"cue {n}\n00:0{n}.000 --> 00:0{n}.900\n{words}\n\n" for n, words in enumerate(said)
    )


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (cues("ITS\nSTYLE IS NOT", "NOTE WORTHY."), ["ITS STYLE IS NOT NOTE WORTHY."]),
        (cues("<v Jo>I go.</v> <v Al>I stay.</v>"), ["[Jo] I go.", "[Al] I stay."]),
        (cues("<v Jo>Is it dry?", "- No\n- Yes"), ["[Jo] Is it dry?", "No", "Yes"]),
        (
            cues("{\\an8}<lang en>Jo &amp; Al</lang>", "<ruby>met<rt>x</rt></ruby>."),
            ["Jo & Al met."],
        ),
        (
            "1\n00:00:01,000 --> 00:00:02,000\nIt was\n\n2\n00:00:03,000 --> 00:00:04,000\n1984",
            ["It was 1984"],
        ),
        ("We eat.\n10:00 --> 11:00 Lunch.", ["We eat.", "10:00 --> 11:00 Lunch."]),
    ],
)
def test_subtitles(text, lines):
    assert outline(text) == lines
