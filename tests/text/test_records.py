"""JSON, CSV and columns: one record's values never stand with another's."""

import json

import pytest
from outlines import outline, sentences

from pinocchio_hf.text.document import read

JOBS = [{"job": 1, "state": "open", "owner": "Jo"}, {"job": 2, "state": "shut", "owner": "Al"}]
ROWS = ["job: 1; state: open; owner: Jo", "job: 2; state: shut; owner: Al"]
CSV = "job,state,owner\n1,open,Jo\n2,shut,Al"
LAYOUTS = [
    json.dumps(JOBS),
    json.dumps(JOBS, indent=2),
    "\n".join(map(json.dumps, JOBS)),
    CSV,
    CSV.replace("\n", "\r\n"),
    *(CSV.replace(",", delimiter) for delimiter in (", ", ";", "\t", "|")),
    "job   state   owner\n1     open    Jo\n2     shut    Al",
]


@pytest.mark.parametrize("text", LAYOUTS)
def test_each_record_is_a_row(text):
    assert outline(text) == ROWS
    first = text[slice(*read(text).statements[-2].span)]
    assert "Jo" in first and "shut" not in first


@pytest.mark.parametrize("around", ["Jobs\n{}", "Jobs\n\n{}\n\n", "# Jobs\n```\n{}\n```"])
@pytest.mark.parametrize("text", LAYOUTS)
def test_a_title_governs_the_rows_under_it(around, text):
    assert outline(around.format(text)) == [f"Jobs / {row}" for row in ROWS]


@pytest.mark.parametrize(
    ("value", "lines"),
    [
        (
            {"id": 1, "by": {"name": "Zoë", "tags": ["a", "b"]}},
            ["id: 1; by name: Zoë; by tags: a, b"],
        ),
        ({"A1": {"state": "open"}, "A2": {"state": "shut"}}, ["A1 state: open", "A2 state: shut"]),
        (
            {"id": 7, "parts": [{"n": 1}, {"n": 2}]},
            ["id: 7", "id: 7 / parts n: 1", "id: 7 / parts n: 2"],
        ),
        ({"note": 'Un\xadsafe.\nSee "C:\\new" 😀'}, ['note: Unsafe. See "C:\\new" 😀']),
    ],
)
def test_nested_json_and_escapes(value, lines):
    assert outline(json.dumps(value)) == lines


def test_a_long_value_is_split_into_sentences_that_keep_their_record():
    text = json.dumps([{"id": n, "body": "The tap drips. " * 60} for n in (1, 2)])
    lines = outline(text)
    assert len(lines) == 120
    assert lines[-1] == "id: 2; body: The tap drips. / The tap drips."


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            'id,note\n1,"It fell.\n\nWe said ""no""."\n2,ok',
            ['id: 1; note: It fell. We said "no".', "id: 2; note: ok"],
        ),
        ('id,"name, full"\n1,"Ray, Jo"', ["id: 1; name, full: Ray, Jo"]),
        (",kind,text\n0,text,It shut", ["0; kind: text; text: It shut"]),
        ("1,open,Jo\n2,shut,Al", ["1; open; Jo", "2; shut; Al"]),
        (f"{CSV}\n3,Bo", [*ROWS, "3,Bo"]),
    ],
)
def test_awkward_csv(text, lines):
    assert outline(text) == lines


def test_repeated_fields_lie_under_their_records_first():
    lines = outline("Job: Roof\nState: open\n\nJob: Gate\nState: shut")
    assert lines == ["Job: Roof", "Job: Roof / State: open", "Job: Gate", "Job: Gate / State: shut"]


@pytest.mark.parametrize(
    "text",
    [
        "Hi Jo, thanks\nSure, will do\nOk, bye",
        "It was cold,and wet.\nWe left,sadly.",
        "Red, white, and blue\nflags, hats, and bells\nwere sold, at last, here.",
        "Dear Dr Lund,\nThanks for the note, which came today.",
        "We sold 1,200 hats\nand then 3,400 bells",
        "Room: A; Rent: $5; Beds: 1\nRoom: B; Rent: $9; Beds: 2\nRoom: C; Rent: $7; Beds: 3",
        "We met.  We ate.  We left.\nIt fell.  It broke.  It sank.\nI ran.  I hid.  I slept.",
        '{"unfinished": 1, "and": ',
    ],
)
def test_prose_is_not_taken_for_a_table(text):
    assert {statement.block.kind for statement in read(text).statements} == {"paragraph"}
    assert " ".join(sentences(text)).split() == text.split()
