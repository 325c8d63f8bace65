"""Structure that only a text's lines show."""

import pytest
from outlines import outline, sentences

from pinocchio_hf.text.document import read


@pytest.mark.parametrize(
    "text",
    [
        "The lease ends only if a judge rules\nHarbour Ltd missed a payment.",
        "The town auditors saw no sign\nMs Quill took the keys.",
        "The fee is waived for the first\n30 days of a stay.",
        "Nobody believed the claim by the mayor in\n2019. ",
        "The valve was shut by the night crew\n- not by the foreman - in May.",
        "The dose must never be\n> 5 mg in any one day.",
        "The  jury  heard  no  proof  that\nIvo  Marsh  moved  any  cash  from\n"
        "the  safe  in  June  of  that\nyear.",
        "It is not true that\r\nIvo Marsh\r\nresigned.",
    ],
)
def test_a_wrapped_sentence_is_whole(text):
    assert outline(text) == [" ".join(text.split())]
    assert read(text).statements[0].span == (0, len(text.rstrip()))


@pytest.mark.parametrize(
    ("written", "word"),
    [
        ("Oko-\nnjo", "Okonjo"),
        ("in-\nspector", "inspector"),
        ("un-\nsafe", "unsafe"),
        ("long-\nterm", "long-term"),
    ],
)
def test_a_hyphen_at_the_margin_stays_only_in_a_compound(written, word):
    assert outline(f"It was signed by {written} in May.") == [f"It was signed by {word} in May."]


@pytest.mark.parametrize("mark", "\xad\u200b\u200c\u200d\u200e\u2060\ufeff\u202c\U000e0041")
def test_an_invisible_character_parts_no_word_or_figure(mark):
    text = f"{mark}The un{mark}sound roof cost £41{mark}000."
    assert outline(text) == ["The unsound roof cost £41000."]
    assert read(text).statements[0].span == (1, len(text))


@pytest.mark.parametrize("space", "\xa0\u2009\u202f")
def test_any_space_is_a_space(space):
    assert outline(f"It cost £41{space}000.") == ["It cost £41 000."]


def test_a_joiner_that_is_spelling_stays():
    assert sentences("می\u200cخواهم بروم.") == ["می\u200cخواهم بروم."]


@pytest.mark.parametrize(
    "layout",
    [
        "## {name}\n{fact}\n\n",
        "{name}\n{fact}\n\n",
        "{name}\n\n{fact}\n\n",
        "{name}\n-----\n{fact}\n\n",
        "**{name}**\n{fact}\n\n",
        "{number}. {name}\n\n{fact}\n\n",
        "{number}. {name}\n{fact}\n",
        "<h3>{name}</h3><p>{fact}</p>",
        "<dl><dt>{name}<dd>{fact}</dl>",
    ],
)
def test_a_heading_governs_until_the_next(layout):
    kettles = {"The Brightwater Travel Kettle 2": "It holds a litre.", "Hob Kettle": "It leaks."}
    text = "".join(
        layout.format(number=n, name=name, fact=fact)
        for n, (name, fact) in enumerate(kettles.items(), 1)
    )
    assert outline(text) == [f"{name} / {fact}" for name, fact in kettles.items()]


@pytest.mark.parametrize("marks", [("", ""), ("# ", "## ")])
def test_a_title_governs_the_headings_under_it(marks):
    text = "{0}Kettle\n\n{1}Size\n\nIt is small.\n\n{1}Safety\n\nIt leaks.\n\n".format(*marks)
    text += "{}Toaster\n\n{}Size\n\nIt is big.".format(*marks)
    assert outline(text) == [
        "Kettle / Size / It is small.",
        "Kettle / Safety / It leaks.",
        "Toaster / Size / It is big.",
    ]


@pytest.mark.parametrize(
    "items",
    [
        "- The gate is\nlocked.\n- The lamp works.",
        "\n4. The gate is locked.\n5. The lamp works.",
        "4. The gate is locked.\n5. The lamp works.",
        "(a) The gate is locked.\n(b) The lamp works.",
        "• The gate is\n  locked.\n• The lamp works.",
        "The gate is locked.\nThe lamp works.",
    ],
)
def test_a_lead_governs_its_whole_list_and_no_more(items):
    lead, *listed, after = read(f"Two rumours are untrue:\n{items}\n\nWe open at six.").statements
    assert [each.text for each in listed] == ["The gate is locked.", "The lamp works."]
    assert [each.governors for each in (*listed, after)] == [(lead,), (lead,), ()]
    assert lead.led == listed


@pytest.mark.parametrize(
    ("done", "undone"),
    [("✅", "❌"), ("☑", "☐"), ("- [x]", "- [ ]"), ("[X]", "[ ]"), ("1. ✔️", "2. ✖️")],
)
def test_a_box_is_known_to_be_ticked_or_not(done, undone):
    items = read(f"{done} Paint the hall\n{undone} Fix the roof").statements
    assert [(s.text, s.unticked) for s in items] == [
        ("Paint the hall", False),
        ("Fix the roof", True),
    ]


def test_a_forms_lines_stay_apart():
    text = "Lease of the flat at 18 Marlin Row, Harbury\nOwner: Jo Ray    Tenant: Al Fenn"
    assert outline(text) == [
        "Lease of the flat at 18 Marlin Row, Harbury / Owner: Jo Ray Tenant: Al Fenn"
    ]


def test_a_log_has_an_entry_a_line():
    lines = [f"2031-02-0{n} 08:00:0{n},120 WARN disk is filling up" for n in (1, 2, 3)]
    assert outline("\n".join(lines)) == lines


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('She said "we are shut.\n\nThe fair is on. A 9" nail fell.', [True, False, False]),
        ('She said "we are shut.\n\nThe fair is "on" again.', [True, False]),
        ('She said: "We are shut.\n\n"We are broke."\n\nThe fair is on.', [True, False, False]),
        ("She said: “We are shut.\n\nWe are cold.\n\nWe are broke.”", [True, True, True]),
    ],
)
def test_a_quotation_outlasts_its_paragraph_only_if_it_is_closed_later(text, quoted):
    assert [statement.in_quotation for statement in read(text).statements] == quoted


def test_a_sentence_ends_after_its_note():
    assert outline("It shut.[4] It fell.[5][6] It rose.") == [
        "It shut.[4]",
        "It fell.[5][6]",
        "It rose.",
    ]
