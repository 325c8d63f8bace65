"""A text reads the same however it is laid out, and no text breaks a reader."""

import csv
import html
import io
import json
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from outlines import assert_in_place
from tiny import OverlapChecker

from pinocchio_hf import Verdict, check
from pinocchio_hf.audit import BadPair
from pinocchio_hf.text.claims import read_claims
from pinocchio_hf.text.document import read

SENTENCES = [
    "Dr. Okonjo of St. Anne's found no sign that Harbour Ltd. had paid.",
    "The well-known ferry carried 1,982 people, i.e. 4.5% more than in 2019.",
    "The lease ends only if a judge rules Ivo Marsh missed 3 payments.",
    "The pier - built by the Navy - will cost £310,000 to mend.",
    "One thing about the old lease, at least, is sure: Nobody from the U.S. Embassy signed it.",
    'Ms Quill said, "We will not reopen in May."',
    "The vote — 7 to 2 — was taken at 10:30 on 4 March.",
    "Part-time staff (see No. 4) get sixty (60) days' notice & a bonus.",
    "Was the count of 12 boats too low?",
    "Tolls rose from 40 to 45.",
]
HEADINGS = ["Harbour Works", "Ferry tolls in 2031"]
LEAD = "The board turned down the following:"
ITEMS = ["Ivo Marsh will run the long-term survey of the Navy pier.", "Tolls double in May."]
CLAIMS = [*SENTENCES[:4], *ITEMS, "Ivo Marsh missed 4 payments.", "The ferry carried people."]
INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff\u200e"

paragraphs = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4).map(
    lambda sentences: [("p", sentences)]
)
lists = st.permutations(ITEMS).map(lambda items: [("p", [LEAD]), *(("li", [i]) for i in items)])
headed = st.tuples(st.sampled_from(HEADINGS), paragraphs).map(lambda h: [("h2", [h[0]]), *h[1]])
documents = st.lists(paragraphs | lists | headed, min_size=1, max_size=4).map(lambda d: sum(d, []))


def as_plain(blocks, width=10_000, heading=""):
    def fill(tag, sentences):
        first, rest = {"li": ("- ", "  "), "h2": (heading, "")}.get(tag, ("", ""))
        return textwrap.fill(
            " ".join(sentences), width, initial_indent=first, subsequent_indent=rest
        )

    return "\n\n".join(fill(*block) for block in blocks)


def as_markdown(blocks, width):
    return re.sub(r"\b(Navy|ferry)\b", r"**\1**", as_plain(blocks, width, "## "))


def as_html(blocks, width):
    elements = (
        f"<{tag}>{textwrap.fill(html.escape(' '.join(own)), width, break_on_hyphens=False)}</{tag}>"
        for tag, own in blocks
    )
    body = re.sub(r"(?s)(?:<li>.*?</li>\n)+", r"<ul>\g<0></ul>", "\n".join(elements) + "\n")
    return (
        f"<html><body>{body.replace('£', '&pound;').replace('Navy', '<b>Navy</b>')}</body></html>"
    )


def letters(written):
    """Without the layouts' markup and white space."""
    return re.sub(rf"[\s*{INVISIBLE}]", "", html.unescape(re.sub("</?b>", "", written)))


def reading(text):
    statements = read(text).statements
    for statement in statements:
        assert letters(text[slice(*statement.span)]) == letters(statement.text)
    return [(s.text, [each.text for each in s.governors]) for s in statements]


def verdicts(text):
    report = check(text, "\n\n".join(CLAIMS), checker=OverlapChecker())
    return [
        (s.supported, s.score, [letters(text[slice(*span)]) for span in s.evidence])
        for s in report.sentences
    ]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_no_width_parts_a_sentence(sentence):
    for before in ("", SENTENCES[-1], SENTENCES[-2]):
        expected = [text for text in (before, sentence, SENTENCES[0]) if text]
        unwrapped = reading(" ".join(expected))
        assert [text for text, _ in unwrapped] == expected
        for width in range(30, 130):
            text = textwrap.fill(" ".join(expected), width)
            assert reading(text) == unwrapped, text


@settings(derandomize=True, max_examples=50, deadline=None)
@given(documents, st.integers(30, 120), st.randoms(use_true_random=True))
def test_layout_changes_no_sentence_governor_or_verdict(blocks, width, random):
    plain, wrapped = as_plain(blocks), as_plain(blocks, width)
    sprinkled = "".join(c + random.choice(INVISIBLE[1:]) * (random.random() < 0.1) for c in wrapped)
    sprinkled = re.sub(r"(?<=[a-z]{3})(?=[a-z]{3})", "\xad", sprinkled)
    expected = reading(plain), verdicts(plain)
    assert [text for text, _ in expected[0]] == [text for _, own in blocks for text in own]
    saved = as_markdown(blocks, width), as_html(blocks, width), wrapped.replace("\n", "\r\n")
    for text in (wrapped, sprinkled, *saved):
        assert (reading(text), verdicts(text)) == expected


BREAKS = [" ", " ", "\n", "\n\n", ". ", ": ", ", ", "? ", "\t", "  ", "\r\n", "\u200b"]
MARKS = {
    "plain": [
        "- ",
        "1. ",
        "(a) ",
        "• ",
        "❌",
        "[ ] ",
        '"',
        "(",
        ")",
        "-",
        "10:30 ",
        "[1] ",
        "Jo: ",
    ],
    "markdown": "# ## > >> - 1. * ** _ ~~ ` \\ | |-|-| --- ===".split()
    + "[ ] ](u) ![ <b> </b> <u:v> &amp;".split()
    + ["\n```\n", "\n~~~\n", "\n> ", "\n- ", "\n  - ", "\n|-|-|\n", ">" * 60, "<!--", "-->"],
    "html": [
        f"<{end}{tag}>"
        for tag in "p div h1 ul li table tr td th del b pre sup nav script blockquote".split()
        for end in ("", "/")
    ]
    + ["<br>", "<td colspan=2 rowspan=2>", "<!--", "-->", "&#0;", "&#xd800;", "< ", "<![ ", "&"],
    "mail": [
        "\nFrom: ",
        "\nSent: ",
        "\n-----Original Message-----\n",
        "\n> ",
        " wrote:\n",
        "\n-- \n",
    ],
    "subtitles": [
        "\n\n00:01.000 --> 00:02.000\n",
        "<v Jo>",
        "</v>",
        "<i>",
        "\nNOTE ",
        "\n- ",
        "\n7",
    ],
    "recording": ["\n[0:01] Jo: ", "\n0:02\n", "\nAl (0:03): ", "\n[0:04] "],
    "csv": [",", ",", '"', '""', ";", "|", "\n"],
    "json": ['{"', '":', '"', "[", "]", "}", ",", "1", "\\n", "\\ud800", "null"],
}
OPENINGS = {"html": "<div>", "subtitles": "WEBVTT\n\n00:00.000 --> 00:01.000\n"}
WORD = "\0"
NUMBERED_WORD = re.compile(r"W\d+w")
FENCE_LANGUAGE = re.compile(r"(?:~~~|```) *\S+\s*?$", re.MULTILINE)


def soup(name):
    # A name with nothing said after it is markup.
    breaks = [each for each in BREAKS if each != ": " or name not in ("subtitles", "recording")]
    pieces = st.sampled_from([WORD] * len(MARKS[name]) + MARKS[name] + breaks)
    return st.lists(pieces, min_size=5, max_size=40).map(
        lambda p: OPENINGS.get(name, "") + "".join(p)
    )


def as_csv(rows):
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue()


values = st.sampled_from([WORD, f'{WORD}, "{WORD}"\n{WORD}.', "", 5, None])
nested = st.recursive(
    values,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([WORD, f"{WORD} a", f"{WORD} b", ""]), inner, max_size=3)
    ),
)
TEXTS = {name: soup(name) for name in MARKS} | {
    "whole json": nested.map(lambda value: json.dumps({"top": value}).replace("\\u0000", WORD)),
    "whole csv": st.lists(st.lists(values, min_size=2, max_size=3), max_size=5).map(as_csv),
}


@pytest.mark.parametrize("name", TEXTS)
@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.data())
def test_no_text_breaks_a_reader_or_loses_a_word(name, data):
    numbers = iter(range(10_000))
    text = re.sub(WORD, lambda _: f"W{next(numbers)}w", data.draw(TEXTS[name]))
    words, document = set(NUMBERED_WORD.findall(FENCE_LANGUAGE.sub("", text))), read(text)
    for blocks in (document.blocks, [claim.statement.block for claim in read_claims(text)]):
        kept = " ".join(f"{block.speaker} {block.content.text}" for block in blocks)
        assert set(NUMBERED_WORD.findall(kept)) >= words
    for statement in document.statements:
        assert_in_place(text, statement)
    for pair in ((text, "The hall shut."), ("The hall shut.", text), (text, text)):
        try:
            check(*pair, checker=OverlapChecker())
        except BadPair as error:
            assert "is empty" in str(error) and not text.strip()


class FailsEverything:
    def judge(self, claims, document):
        return [Verdict(0.0) for _ in claims]


OWN_PARTS = [
    " ".join(SENTENCES[:3]),
    textwrap.fill(" ".join(SENTENCES[3:6]), 40),
    'Al said, "The tide turned. Boats stayed home." Nets dried.',
    f"{LEAD}\n- {ITEMS[0]}\n- {ITEMS[1]}",
    "Jobs left:\n- [x] Paint hulls\n- [ ] Mend sails",
    "| Boat | Toll |\n|---|---|\n| Skiff | $5 |\n| Barge | $9 |",
    "berth,length,owner\nnorth,30,Jo\nsouth,45,Al",
    "<ul><li>Gulls nest here.</li><li>Seals visit.</li></ul>",
    "> Keep off the rocks.",
]


@pytest.mark.parametrize("heading", ["", "# Harbour notes\n\n"])
@pytest.mark.parametrize("part", OWN_PARTS)
def test_a_sources_own_text_needs_no_checker(heading, part):
    source = f"{heading}{part}\n\nDogs swim free."
    assert check(source, heading + part, checker=FailsEverything()).supported


def test_a_whole_source_supports_itself():
    source = "\n\n".join(OWN_PARTS)
    assert check(source, source, checker=FailsEverything()).supported


@pytest.mark.parametrize("line", ["Roof mended {}", "| Job | Done |\n|-|-|\n| Roof | {} |"])
def test_a_cross_is_not_the_same_words_as_a_tick(line):
    assert not check(line.format("❌"), line.format("✅"), checker=FailsEverything()).supported
