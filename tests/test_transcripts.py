"""Transcripts as people have them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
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


def test_the_times_of_a_timetable_are_kept():
    summarize, seen = watched()
    text = "09:00 Doors open.\n10:30 The talk starts.\n12:00 Lunch is served."
    summarize(text)
    assert seen == [text]


def test_a_sentence_runs_on_across_cues():
    text = "0:00\nIt is not true that\n0:02\nthe roof is finished.\n0:04\nWork goes on."
    report = check(text, "It is not true that the roof is finished.", checker=OverlapChecker())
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
