from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from pinocchio_hf import Report
from pinocchio_hf.report import Sentence

SOURCE = "The ferry left at noon. It carried 40 cars. Fog delayed it."


class Page(HTMLParser):
    """What a browser would make of a report: its tags, and its text by the element around it."""

    def __init__(self, report):
        super().__init__()
        self.tags, self.path, self.texts = set(), [], []
        self.feed(report.to_html())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.path.append(dict(attrs).get("class", tag))

    def handle_endtag(self, tag):
        self.path.pop()

    def handle_data(self, data):
        self.texts.append((set(self.path), data))

    def text(self, inside, outside="sup"):
        return "".join(data for path, data in self.texts if inside in path and outside not in path)


def ferry_report():
    sentences = [
        Sentence("Fog delayed it.", "copied", 0.987, [(44, 59)], True),
        Sentence("It carried 50 cars.", "model", 0.02, [(24, 43)], False, [(27, 29)]),
    ]
    text = "Fog delayed it. It carried 50 cars."
    return Report(text, SOURCE, supported=False, sentences=sentences, dropped=["It sank."])


def test_shows_each_sentence_with_its_origin_score_and_verdict():
    assert Page(ferry_report()).text("ol") == (
        "Fog delayed it.✓ supported · score 0.99 · origin: copied"
        "It carried 50 cars.✗ not supported · score 0.02 · origin: model"
    )


def test_marks_evidence_unsupported_words_and_what_was_dropped():
    page = Page(ferry_report())
    assert page.text("mark") == "It carried 40 cars.Fog delayed it."
    assert "[2]It carried 40 cars. [1]Fog" in page.text("source", outside=None)
    assert page.text("unsupported") == "50"
    assert page.text("del") == "It sank."


def test_says_why_it_abstained_and_how_much_was_read():
    text = Page(Report("", SOURCE, abstained=True, reason="dead_end", read=23)).text("pinocchio")
    assert "Abstained: dead_end" in text
    assert "first 23 of 59 characters" in text
    assert "Truncated" not in Report("Fog.", SOURCE, read=len(SOURCE)).to_html()


def test_unchecked_text_is_not_called_supported():
    text = Page(Report("Fog.", SOURCE, "off")).text("pinocchio")
    assert "Fog." in text and "no sentence check" in text and "supported" not in text


def test_markup_in_any_field_stays_text():
    markup = "<script>alert(1)</script><img src=x>"
    sentence = Sentence(markup, markup, evidence=[(2, 12)], unsupported=[(3, 9)])
    for report in (
        Report(markup, markup, markup, sentences=[sentence], dropped=[markup]),
        Report(markup, markup),
        Report("", markup, abstained=True, reason=markup),
    ):
        page = Page(report)
        assert not page.tags & {"script", "img"}
        assert page.text("source") == markup


@settings(derandomize=True, max_examples=50)
@given(st.text("ab <&>\n", max_size=30), st.lists(st.tuples(*[st.integers(0, 35)] * 2)))
def test_marks_exactly_the_evidence_however_it_overlaps(source, spans):
    page = Page(Report("a", source, sentences=[Sentence("a", evidence=spans)]))
    covered = [c for i, c in enumerate(source) if any(start <= i < end for start, end in spans)]
    assert page.text("source") == source
    assert page.text("mark") == "".join(covered)
    assert not page.path


def test_a_notebook_shows_the_same_page():
    assert ferry_report()._repr_html_() == ferry_report().to_html()
