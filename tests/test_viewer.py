"""The report's markup, as it reads with no script and no style."""

import json
import re
import runpy
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinocchio_hf import Report
from pinocchio_hf.report import Backtrack, Citation, Refusal, Sentence, Token
from pinocchio_hf.viewer import html_page

ROOT = Path(__file__).parent.parent
# The ship is two units of UTF-16, so a script that counted characters would be out by two.
SOURCE = "🚢🚢 The ferry left at noon. It carried 40 cars. Fog delayed it."
MARKUP = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>\" <!--"


class Page(HTMLParser):
    """What a browser would make of HTML: its tags, and its text by the elements around it."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.path, self.texts, self.words = [], [], [], []
        self.feed(html if isinstance(html, str) else html.to_html())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.append(tag)
        self.path.append({tag, *attrs, *attrs.get("class", "").replace("pin-", "").split()})
        if "data-w" in attrs:
            self.words.append("")

    def handle_endtag(self, tag):
        self.path.pop()

    def handle_data(self, data):
        around = set().union(*self.path)
        self.texts.append((around, data))
        if "data-w" in around:
            self.words[-1] += data

    def text(self, *inside, outside="sup"):
        return "".join(t for path, t in self.texts if path >= set(inside) and outside not in path)


def at(text, piece):
    return text.index(piece), text.index(piece) + len(piece)


def token(text, check="word rules", looks=(), **fields):
    attention = [(*at(SOURCE, piece), weight) for piece, weight in looks]
    return Token(0, text, check, 0.5, attention=attention, **fields)


def ferry_report():
    text = "Fog delayed it. It carried 50 cars."
    sentences = [
        Sentence("Fog delayed it.", "copied", 0.987, [at(SOURCE, "Fog delayed it.")], True),
        Sentence(text[16:], "model", 0.02, [at(SOURCE, "It carried 40 cars.")], False, [(27, 29)]),
    ]
    tokens = [
        token("", "no text"),
        token("Fog", looks=[("Fog", 0.8), ("noon", 0.1)], p_gen=0.05),
        token(" delay", looks=[("delay", 0.6), ("Fog", 0.1)], p_gen=0.2),
        token("ed", looks=[("ayed", 0.4)], p_gen=0.4),
        token(" it", refused=[Refusal(" Friday", "unsupported date")]),
        token("."),
        *(token(piece, "unchecked") for piece in [" It", " carried", " 50", " cars", "."]),
    ]
    return Report(
        text,
        SOURCE,
        "grounded",
        backtracks=2,
        supported=False,
        sentences=sentences,
        dropped=["It sank."],
        tokens=tokens,
        taken_back=[Backtrack(16, "The captain wept.", "not entailed")],
    )


def markup_report():
    cited = [Citation(MARKUP, (0, 5), MARKUP)]
    sentence = Sentence(MARKUP, MARKUP, None, [(2, 12)], None, [(3, 9)], cited)
    return Report(
        MARKUP,
        MARKUP,
        MARKUP,
        sentences=[sentence],
        dropped=[MARKUP],
        tokens=[Token(0, MARKUP, MARKUP, 0, (0, 80), [Refusal(MARKUP, MARKUP)])],
        others=[Report("", MARKUP, abstained=True, reason=MARKUP)],
        taken_back=[Backtrack(0, MARKUP, MARKUP)],
    )


def test_shows_each_sentence_with_its_verdict_score_and_origin():
    assert Page(ferry_report()).text("ol") == (
        "Fog delayed it.✓ supported · score 0.99 · copied"
        "It carried 50 cars.✗ unsupported · score 0.02 · model"
    )


def test_marks_evidence_unsupported_words_and_what_the_model_wanted():
    page = Page(ferry_report())
    assert page.text("source", "mark") == "It carried 40 cars.Fog delayed it."
    assert page.text("closest") == "It carried 40 cars."
    assert "[2]It carried 40 cars. [1]Fog" in page.text("source", outside=None)
    assert page.text("invented") == "50"
    assert page.text("dropped") == "It sank."
    assert page.text("vetoes") == (
        "refused Friday (unsupported date) after “Fog delayed”"
        "taken back The captain wept. (not entailed) after “Fog delayed it.”"
    )
    wept = Page(replace(ferry_report(), dropped=["The captain wept."]))
    assert wept.text("dropped") == "The captain wept. (not entailed)"
    assert (page.text("refused"), page.text("taken-back")) == ("it", "It")


def test_says_why_it_abstained_and_what_was_not_read():
    report = Report("", SOURCE, abstained=True, reason="dead_end", read=46, passed_over=[(3, 26)])
    page = Page(report)
    assert "Abstained (dead_end" in page.text("left")
    assert "first 46 of 62 characters" in page.text("note")
    assert "Passed over: 23 of 62" in page.text("note")
    assert page.text("unused") == "The ferry left at noon. Fog delayed it."
    assert not Page(Report("Fog.", SOURCE, read=len(SOURCE))).text("note")


@pytest.mark.parametrize("sentences", [[], [Sentence("Fog.")]])
def test_unchecked_text_is_not_called_supported(sentences):
    text = Page(Report("Fog.", SOURCE, "off", sentences=sentences)).text("report")
    assert "Fog.? not checked" in text and "supported" not in text


def test_text_that_no_sentence_covers_is_shown_as_not_checked():
    sentences = [Sentence(text, supported=True) for text in ("Fog  came .", "It left.")]
    report = Report("1. Fog came. 9 died. It left. Sadly", policy="check", sentences=sentences)
    assert Page(report).text("ol") == (
        "1. Fog came.✓ supported9 died.? not checkedIt left.✓ supportedSadly? not checked"
    )


def test_citations_are_shown_once_with_their_papers():
    cited = [Citation("Fog 2020", (5, 20), "Fog delayed\nit."), Citation("Mist", (0, 4), "Damp")]
    sentence = replace(ferry_report().sentences[0], citations=cited)
    page = Page(Report(sentence.text, SOURCE, sentences=[sentence]))
    assert page.text("ol").endswith("copied · Fog 2020 · Mist")
    assert page.text("citation") == "Mist, characters 0 to 4: Damp"


def test_further_sequences_have_their_own_verdicts():
    report = replace(ferry_report(), others=[Report("Mist.", SOURCE)])
    assert "Sequence 2: ? not checked" in Page(report).text("details")
    assert Page(report).text("details", "text") == "Mist."


@pytest.mark.parametrize("path", sorted((ROOT / "tests/stored").glob("report-*.json")))
def test_stored_reports_are_shown(path):
    report = Report.from_dict(json.loads(path.read_text()))
    assert Page(report).text("text") == report.text
    assert Page(report).text("document") == report.source


def test_markup_in_any_field_stays_text():
    page = Page(
        html_page([markup_report(), ValueError(MARKUP)], [MARKUP, "\udc80"]).encode().decode()
    )
    assert page.tags.count("script") == 1 and "img" not in page.tags
    assert page.text("document") == MARKUP * 2 and page.text("text") == MARKUP


@pytest.mark.parametrize(
    ("text", "pieces", "words"),
    [
        ("It cost £1.2m, he said.", " It| cost| £|1|.|2|m|,| he| said|.|", None),
        ("Don't go, Ann", "Do| n't| go| ,| Ann", "Don't|go|,|Ann"),
        ("A café 🚢 left", "A| caf|\ufffd|\ufffd| \ufffd|\ufffd| left", "A|café|🚢|left"),
        ("大桥关闭了。", "大桥|\ufffd|\ufffd|闭了|。", "大桥|关|闭了|。"),
    ],
)
def test_tokens_are_grouped_into_words(text, pieces, words):
    page = Page(Report(text, tokens=[token(piece) for piece in pieces.split("|")]))
    assert page.words == (words or "It|cost|£1.2m|,|he|said|.").split("|")
    assert "no record" not in Report(text, tokens=[*map(token, pieces.split("|"))]).to_html()


SPANS = st.lists(st.tuples(*[st.integers(-3, 35)] * 2), max_size=5)
TEXT = st.text("ab .<&\n🚢é", max_size=30)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(TEXT, SPANS, SPANS)
def test_marks_exactly_the_evidence_however_it_overlaps(source, spans, looks):
    tokens = [Token(0, "a", "", 0, span, attention=[(*span, 0.5)]) for span in looks]
    page = Page(Report("a", source, sentences=[Sentence("a", evidence=spans)], tokens=tokens))
    covered = [c for i, c in enumerate(source) if any(start <= i < end for start, end in spans)]
    assert page.text("document") == source
    assert page.text("document", "mark") == "".join(covered)
    assert not page.path


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXT, st.lists(st.text("ab .\ufffd", max_size=3)), SPANS, SPANS)
def test_the_text_is_the_reports_own_whatever_its_tokens_say(text, pieces, cuts, unsupported):
    cuts = [0, *sorted(max(cut, 0) for span in cuts for cut in span)]
    texts = [text[a:b] for a, b in zip(cuts[::2], cuts[1::2], strict=False)]
    sentences = [Sentence(each, unsupported=unsupported) for each in texts]
    page = Page(Report(text, sentences=sentences, tokens=[token(piece) for piece in pieces]))
    assert re.sub(r"\s", "", page.text("text")) == re.sub(r"\s", "", text)


def test_a_page_of_many_counts_them_and_keeps_failures_in_place():
    entries = [ferry_report(), ValueError("the text is empty"), Report("", abstained=True)]
    page = Page(html_page(entries, ["a", "b", "c"]))
    assert page.text("nav", "summary") == "✗ unsupported: 1 · ! failed: 1 · ∅ abstained: 1"
    assert "b! failedthe text is emptyc∅ abstained" in page.text("article")
    with pytest.raises(ValueError, match="one name a report"):
        html_page(entries, ["a"])
    with pytest.raises(TypeError, match="not of dict"):
        html_page([{"summary_text": "Fog."}])


@pytest.mark.parametrize("summary_words", [200, 10_000])
def test_a_report_of_ten_thousand_words_is_under_two_megabytes(summary_words):
    report = runpy.run_path(ROOT / "benchmarks/viewer.py")["made_up_report"](10_000, summary_words)
    html = html_page(report)
    assert len(html.encode()) < 2_000_000
    assert html.count("data-w=") == summary_words


def test_a_notebook_gets_a_fragment():
    assert ferry_report()._repr_html_() == ferry_report().to_html()
    assert not {"html", "body", "meta"} & set(Page(ferry_report()).tags)
