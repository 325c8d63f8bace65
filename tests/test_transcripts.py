"""Transcripts as people have them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import DIALOGUE
from test_pipeline_long import watched
from tiny import OverlapChecker, scripted_model, tiny_policy, tiny_tokenizer

from pinocchio_hf import check, pipeline

LINES = ["The roof is finished.", "I will call the council.", "The library opens on Saturday."]
NAMES = ["Ann Lee", "Bob Roy", "Ann Lee"]
SPOKEN = {
    "brackets": "[00:00:0{n}] {name}: {line}\n",
    "after the name": "{name} (0:0{n}): {line}\n",
    "heading": "{name}  0:0{n}\n{line}\n\n",
    "voices": "00:00:0{n}.000 --> 00:00:0{n}.900 align:start\n<v {name}>{line}</v>\n\n",
    "ranges": "[00:00:0{n}.000 --> 00:00:0{n}.900] {name}: {line}\r\n",
}
UNSPOKEN = {
    "subtitles": "{n}\r\n01:00:0{n},000 --> 01:00:0{n},900\r\n<i>{line}</i>\r\n\r\n",
    "video": "0:0{n}\n{line}\n",
    "dashes": "00:0{n} - {line}\n",
}


def transcript(layout):
    rows = enumerate(zip(NAMES, LINES, strict=True))
    return "".join(layout.format(n=n, name=name, line=line) for n, (name, line) in rows)


def summarised(text, script="Nothing true.", **changes):
    policy = tiny_policy("grounded", **changes)
    summarize = pipeline(model=scripted_model(script), tokenizer=tiny_tokenizer(), policy=policy)
    return summarize(text, return_report=True)[0]["report"]


@pytest.mark.parametrize("name", [*SPOKEN, *UNSPOKEN])
def test_the_model_reads_plain_speech_and_evidence_points_into_the_file(name):
    text = ("WEBVTT\n\n" if name == "voices" else "") + transcript((SPOKEN | UNSPOKEN)[name])
    summarize, seen = watched()
    summarize(text)
    plain = transcript("{name}: {line} " if name in SPOKEN else "{line} ")
    assert seen[0].split() == plain.split()
    claim = "Bob Roy will call the council." if name in SPOKEN else LINES[2]
    report = summarised(text, claim)
    assert (report.text, report.sentences[0].origin) == (claim, "model")
    assert {text[start:end] for start, end in report.sentences[0].evidence} <= set(LINES)


@pytest.mark.parametrize(
    "text",
    [
        "09:00 Doors open.\n10:30 The talk starts.\n12:00 Lunch is served.",
        "00:05 Database went down\n00:40 Engineer paged\n02:15 Service restored",
        f"{DIALOGUE}\n0:00 Intro\n0:10 Cake\n0:20 Drinks",
    ],
)
def test_the_times_of_a_timetable_or_a_log_are_kept(text):
    summarize, seen = watched()
    summarize(text)
    # Where speakers are shown, each line is closed with a full stop.
    closed = text.replace("Intro", "Intro.").replace("Cake\n", "Cake.\n")
    assert seen == [closed]


def test_subtitles_lose_notes_and_rolling_repeats_and_keep_a_time_that_is_said():
    summarize, seen = watched()
    summarize(
        "\ufeffWEBVTT\nKind: captions\n\nNOTE made by a machine\n\n"
        "00:00.000 --> 00:02.000\nThe vote is at\n\n"
        "00:02.000 --> 00:04.000\nThe vote is at\n10:30 to<00:00:03.000><c>morrow.</c>\n"
    )
    assert seen == ["The vote is at 10:30 tomorrow."]


@pytest.mark.parametrize(
    "name", ["Élodie Martin", "Smith, John", "Mary van Dyke", "Raj (Guest)", "ann_99"]
)
@pytest.mark.parametrize("layout", ["voices", "brackets", "heading"])
def test_any_speaker_keeps_their_own_words(name, layout):
    turns = [
        ("Bob Ray", "I was on holiday."),
        (name, "I deleted the database."),
        ("Bob Ray", "Oh dear."),
    ]
    text = "".join(SPOKEN[layout].format(n=n, name=a, line=b) for n, (a, b) in enumerate(turns))
    checker = OverlapChecker()
    check(text, "Somebody deleted the database.", checker=checker)
    assert f"{name}: I deleted the database." in checker.asked[0][0].splitlines()


def test_a_sentence_runs_on_across_cues():
    text = "0:00\nIt is not true that\n0:02\nthe roof is finished.\n0:04\nWork goes on."
    said = "It is not true that the roof is finished. Work goes on."
    report = check(text, said, checker=OverlapChecker())
    assert report.score == 1


UNPUNCTUATED = (
    "okay so the roof of the library is nearly finished now we still have to pay the roofers next "
    "month um the council has not answered the letter about parking so the library will stay shut "
    "until the spring we also need five more volunteers for the summer reading club at the library"
)


def test_speech_with_no_punctuation_gives_checked_excerpts():
    report = summarised(UNPUNCTUATED)
    assert report.supported and len(report.text) < 0.7 * len(UNPUNCTUATED)
    for sentence in report.sentences:
        assert sentence.text[:-1].lower() in UNPUNCTUATED and sentence.score < 1
    assert summarised(UNPUNCTUATED, strictness=1).abstained


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*SPOKEN.values(), *UNSPOKEN.values(), "\n", "0:00"]), max_size=4))
def test_evidence_keeps_its_place_in_any_mixture(layouts):
    claim = "Zebras graze quietly."
    text = "".join(map(transcript, layouts)) + "Done. " + claim
    [sentence] = check(text, claim, checker=OverlapChecker()).sentences
    assert text[slice(*sentence.evidence[-1])] == claim
