"""Markdown and HTML."""

import pytest
from outlines import outline

from pinocchio_hf.text.document import read

PRICES = ["Room: Attic; Rent: $5", "Room: Cellar; Rent: $9"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("We met.\n\n   > It leaks.\n\nWe left.", ["We met.", "> It leaks.", "We left."]),
        ("We met.\n\n      > It leaks.", ["We met.", "> It leaks."]),
        ("> It leaks.\nWe fixed it.", ["> It leaks.", "We fixed it."]),
        ("~~~\n# a ~~b~~\n~~~\nWe left.", ["# a ~~b~~", "We left."]),
        ("Type `~~` and then `~~` again.", ["Type ~~ and then ~~ again."]),
        ("It costs ~~$9~~ $5, or ~£4 to ~£6.", ["It costs $5, or ~£4 to ~£6."]),
        ("It is <!-- not --> dry.\n\n<!-- a\n\nb -->\nWe left.", ["It is dry.", "We left."]),
        ("<!-- a -->It is dry.\n\nWe left.", ["It is dry.", "We left."]),
        ('See [the *plan*](http://a.example/b_(c) "d").![e](f.png)', ["See the plan."]),
        ("Ask <jo@a.example> for 5 \\* 3 &amp; more.", ["Ask jo@a.example for 5 * 3 & more."]),
        ("---\ntitle: Rents\n---\nWe left.", ["We left."]),
    ],
)
def test_markdown(text, lines):
    assert outline(text) == lines


@pytest.mark.parametrize(
    "text",
    [
        "Set max_wait_ms, _spare_slot_ and __init__ first.",
        "Pass *args and **kwargs to get 2*3*4 or 2**8.",
        "Delete *.tmp and logs/*/old/*.gz today.",
        r"Open C:\Users\jo\_old\*.log or \\files\share\[2]\#1 on D:\.",
        "A List<String> holds a < b and c > d for </dev> at AT&T.",
    ],
)
def test_marks_that_are_not_markup_stay(text):
    assert outline(text) == [text]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("**Rent:** it is [due](u)", "**Rent:** it is [due](u)"),
        ("`ls` is ***short***", "`ls` is ***short***"),
        ("**It is due. Pay now.**", "It is due."),
        ("**It is due.** Pay now.", "It is due."),
    ],
)
def test_a_sentences_range_holds_both_marks_of_a_pair_or_neither(text, written):
    assert text[slice(*read(text).statements[0].span)] == written


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("<p>It is\n\n<b>not</b> &pound;5&nbsp;a d&shy;ay.</p>", ["It is not £5 a day."]),
        ("<p>It is <del>$9</del><ins>$5</ins>.<!-- Shut. --></p>", ["It is $5."]),
        ('<p>It is <span style="display: none">not </span>dry.</p>', ["It is dry."]),
        ('<p>We met.<script>if (a<b) c = "</p>"</script><p>A < b.', ["We met.", "A < b."]),
        (
            '<body><nav>Home</nav><div id="cookie-banner">We use cookies.</div>'
            "<video>Your device cannot play this.</video><p>We met.</p><footer>Terms</footer>",
            ["We met."],
        ),
        (
            "<p>Untrue:<ol start=3><li><b>It leaks<li>It fell</ol><p>We left.",
            ["Untrue:", "Untrue: / 3. It leaks", "Untrue: / 4. It fell", "We left."],
        ),
        ("<h2>Attic<p>It leaks.", ["Attic / It leaks."]),
        ("<title>Attic</title><h1>Roof</h1><p>It leaks.</p>", ["Attic / Roof / It leaks."]),
        (
            "<div>\n<p>It is not\n\ndry.</p>\n</div>\nWe *left*.\n\nWe slept.",
            ["It is not dry.", "We left.", "We slept."],
        ),
        ("<blockquote>It leaks.</blockquote><p>It does not.</p>", ["> It leaks.", "It does not."]),
        ('<ul><li><input type="checkbox"> Paint it</ul>', ["[ ] Paint it"]),
        ("<p>It holds 10<sup>3</sup> litres.</p>", ["It holds 10^3 litres."]),
        ("<div>" * 500 + "<p hidden>It fell.</p><p>We left.", ["We left."]),
    ],
)
def test_html(text, lines):
    assert outline(text) == lines


@pytest.mark.parametrize(
    "text",
    [
        "| Room | Rent |\n|---|--:|\n| Attic | $5 |\n| **Cellar** | $9 |",
        "Room | Rent\n--- | ---\nAttic | $5\nCellar | $9",
        "<table><tr><th>Room<th>Rent<tr><td><b>Attic<td>$5<tr><td><p>Cellar<td>$9</table>",
        "<table><tr><td>Room<td>Rent<tr><td>Attic<td>$5<tr><td>Cellar<td>$9",
        "<table><tr><td><table><thead><tr><td>Room<td>Rent<tbody><tr><td>Attic<td>$5"
        "<tr><td>Cellar<td>$9</table></td><td></td></tr></table>",
    ],
)
def test_a_row_names_its_columns(text):
    assert outline(text) == PRICES


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("| A | B |\n|-|-|\n| `x \\| y` | x \\| y |", ["A: x | y; B: x | y"]),
        ("| A | B |\n|-|-|\n| 1 | 1 | 2 |\n| | 3 |", ["A: 1; B: 1; 2", "B: 3"]),
        ("| A | B |\n|-|-|\n| 1 | 2 |\nWe left.", ["A: 1; B: 2", "We left."]),
        (
            "<table><tr><th>A<th>B<th>C<tr><td>1<td><table><tr><td>x<td>y</table><td>2</table>",
            ["A: 1; B: x; y; C: 2"],
        ),
        (
            "<table><tr><th rowspan=2>Room<th colspan=2>Rent<tr><th>May<th>June"
            "<tr><td rowspan=2>Attic<td>1<td>2<tr><td>3<td>4</table>",
            ["Room: Attic; Rent May: 1; Rent June: 2", "Room: Attic; Rent May: 3; Rent June: 4"],
        ),
        (
            "<table><tr><td><h1>News</h1><p>We met.</p><p>We left.</p><td>It rained.</table>",
            ["News / We met.", "News / We left.", "News / It rained."],
        ),
        ("<table><tr><th>Owner<td>Jo<tr><th>State<td>open</table>", ["Owner; Jo", "State; open"]),
    ],
)
def test_awkward_tables(text, lines):
    assert outline(text) == lines
