import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinocchio_hf.support.words import Violation, WordRules
from pinocchio_hf.text.sentences import split_sentences

ARTICLE = (
    "Brian Jones, 47, was fined Â£1.2m at Leeds Crown Court on 3 March 2021. Mr Graham said "
    "the firm's “reckless and greedy” plan had cost 300 jobs, or 12% of staff. Zoë O'Neill ran "
    "5km at 3.30pm and her side won 3-0. Order AB-1234 is at https://example.org/a for the US."
)
CHAT = "#Person1#: I'd like two tickets for Friday.\n#Person2#: That's $40, Mrs. Lee."

# A source, a text that it supports, and one that it does not with the fault in brackets.
NAMES = [
    ("Ann Lee won.", "Lee's win pleased her.", "It pleased [Ruiz]."),
    ("Zoë O’Neill won.", "It was ZOE O'NEILL.", "It was [Zoe O'Neal]."),
    ("ann lee won in leeds.", "Ann Lee won in Leeds.", "Ann Lee won in [York]."),
    ("Ann Lee won in Leeds.", "ann lee won in leeds .", "ann lee won in [london] ."),
    ("Ann Kowalczyk won.", "a win for kowalczyk", "a win for [kowalewicz]"),
    ("Brian Jones met Mr Graham.", "Mr. Graham met Jones.", "[Brian Graham] met him."),
    ("Brian Jones met Mr Graham.", "Graham met Brian.", "He met [Mr Jones]."),
    ("Brian Jones met Ann King.", "King met Brian Jones.", "He met [Brian King]."),
    ("Ann Lee sang. Dr Lee left.", "Dr Ann Lee sang.", "[Mrs Ann Lee] sang."),
    ("John F. Kennedy met Al Gore.", "John Kennedy spoke.", "[John F. Gore] spoke."),
    ("Barack Obama is president.", "President Obama spoke.", "Then [Senator Obama] spoke."),
    (
        "Leeds United beat Hull City. Lee smiled.",
        "Leeds United boss Lee won.",
        "[Hull United] won.",
    ),
    ("Ann van Dam met Jo de Wit.", "Ann van Dam won.", "[Ann de Wit] won."),
    ("The University of York is in England.", "York University", "The [University of England]"),
    ("It is in Scotland.", "A Scottish town won.", "A [Welsh] town won."),
    ("A British fan flew Qatar Airways.", "A UK fan flew.", "He flew [British Airways]."),
    ("The United States agreed.", "The U.S. agreed.", "The [UN] agreed."),
    ("They told us about Peru.", "Peru told us.", "Peru told the [US]."),
    ("Jo Lee won.", "Researchers cheered. Meanwhile Lee won.", "[Obama] cheered."),
    ("Jo Lee won.", "Will you come? I may march.", "[Will Lee] won."),
    ("Jo Lee won.", "Police cheered.", "[Mark] cheered."),
    ("South Korea won.", "North of it lies Korea.", "[North Korea] won."),
    ("Иван Петров живёт в Москве.", "Петров живёт в Москве.", "Он живёт в [Казани]."),
]
NUMBERS = [
    ("Three men left.", "3 men left.", "[Four] men left."),
    ("125 men left.", "One hundred and twenty-five men left.", "[Twenty-five] men left."),
    ("It cost Â£1.2m.", "It cost £1.2 million, or 1,200,000 pounds.", "It cost [£1.2bn]."),
    ("It cost £5.", "It cost five pounds.", "It cost [$5]."),
    ("It cost £5.", "The price rose to 5.", "It hurt [5] people."),
    ("It cost £500,000.", "It cost half a million pounds.", "It cost a [million pounds]."),
    ("It rose 12%.", "It rose twelve per cent.", "It rose [12 percentage points]."),
    ("She ran 5km.", "She ran five kilometres.", "She ran [5 miles]."),
    ("It takes 5 to 10 days.", "It takes 5 days, or 5-10 days.", "It takes [5 weeks]."),
    ("It is 2 to 3 million euros.", "It is €2m or more.", "It is [€2] or more."),
    ("She came 3rd.", "She came third.", "She won [three] races."),
    ("Smith, 17, won.", "A 17-year-old won.", "He got [17 years]."),
    ("A 17-year-old won.", "A boy aged 17 won.", "An [18-year-old] won."),
    ("They won 3-0 and 2-1.", "They won 3 - 0.", "They won [3-1]."),
    ("It was the 2015-16 season.", "It was 2015/2016.", "It was [2014]."),
    ("It began at 15:30.", "It began at 3.30 p.m.", "It began at [3:30am]."),
    ("It began at 15:00.", "It began at 3 PM.", "It began at [4pm]."),
    ("It was -5C.", "It was minus 5 degrees.", "It was [5C]."),
    ("It took a year.", "One of them took one year.", "It took [one month]."),
    ("She won.", "At first no one waited a second.", "It was her [first] win."),
    ("It hurt 3,400 people.", "It hurt thousands.", "It hurt [millions]."),
    ("It took 2.5 hours.", "It took two and a half hours.", "It took [two hours]."),
    ("It was the 1990s.", "1. It was the '90s.\n2. It ended.", "The [80s]."),
    ("事故造成3人受伤。", "3人受伤", "造成[4]人受伤"),
]
DATES = [
    ("It is on 3 March 2021.", "It is on March 3rd, 2021.", "It is on [3 March 2020]."),
    ("It is on Sept. 3.", "It is on the third of September.", "It is in [October]."),
    ("3 people left in March.", "In March, 3 people left.", "They left on [3 March]."),
    ("It may hurt 3 people.", "3 may be hurt.", "It happened in [May]."),
    ("It is on Monday.", "Lower on monday.", "It is on [Tuesday]."),
    ("It is due 2024-03-05.", "It is due on 5 March 2024.", "It is due on [3 May 2024]."),
]
QUOTATIONS = [
    ("It was “a bad, bad day”.", 'It was "A bad bad day."', 'It was "[a sad day]".'),
    ("It was a very bad day.", 'It was "a ... bad day".', 'It was "[bad ... very]".'),
    ("It was a bad day.", "It was a 'bad day'.", "It was a '[sad day]'."),
    ("It was a bad day.", 'It was " a bad day " .', 'It was "[ a sad day ]" .'),
    ("It was a bad day.", 'It was "a bad day. So it goes.', 'It was "[a sad day]. So it goes.'),
    ("It was bad.", "The boys' dog didn't get 'em . \" So it goes .", "It was ``[sad]''."),
]
IDENTIFIERS = [
    ("Order AB-1234-X shipped.", "order ab-1234-X shipped", "Order [AB-1234] shipped."),
    ("Use v2.10.1 now.", "Use 2.10.1.", "Use [2.10.2]."),
    ("Write to jo@example.org.", "Ask Jo@example.org.", "Ask [jo@example.com]."),
    ("See https://example.org/a/b.", "See example.org/a/b.", "See [https://example.org/a]."),
    ("The A470 shut.", "It shut the A470.", "It shut the [A47]."),
    ("12 Mill Lane and 14 Oak Road", "It is 12 Mill Lane.", "It is [14 Mill Lane]."),
    ("Call 555 0100 or 556 0199.", "Call 555 0100.", "Call [555 0199]."),
    ("It is due 5 March 2024.", "It is due 2024-03-05.", "It is due [2024-05-03]."),
    (CHAT, "#Person1# pays Person2's $40.", "[#Person3#] pays."),
]
KINDS = {
    "name": NAMES,
    "number": NUMBERS,
    "date": DATES,
    "quotation": QUOTATIONS,
    "identifier": IDENTIFIERS,
}
CASES = [(kind, *case) for kind, cases in KINDS.items() for case in cases]


def refused_prefix(rules, text):
    """The shortest prefix that is refused."""
    prefixes = (text[:end] for end in range(len(text) + 1))
    return next((prefix for prefix in prefixes if rules.first_violation(prefix)), None)


@pytest.mark.parametrize(("kind", "source", "good", "bad"), CASES)
def test_rewording_passes_and_invention_is_marked(kind, source, good, bad):
    rules = WordRules(source)
    assert rules.violations(good) == []
    assert refused_prefix(rules, good) is None
    text = bad.replace("[", "").replace("]", "")
    assert rules.violations(text) == [Violation(bad.index("["), bad.index("]") - 1, kind)]
    assert refused_prefix(rules, text + " Then they went home") is not None


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ("He met Grayson", "He met Gray"),
        ("He met Brian Graham", "He met Brian Gr"),
        ("Qwyx won", "Qwy"),
        ("It cost 370 jobs", "It cost 37"),
        ("It cost £300", "It cost £3"),
        ("It cost ninety jobs", "It cost ninety "),
        ("She ran 5 miles. Then", "She ran 5 miles."),
        ('It was "reckless and cruel"', 'It was "reckless and c'),
        ("Order AB-1299", "Order AB-129"),
    ],
)
def test_a_fault_is_refused_before_the_text_is_finished(text, refused):
    assert refused_prefix(WordRules(ARTICLE), text) == refused


def test_a_half_written_character_is_not_refused():
    assert WordRules(ARTICLE).first_violation("He met Zo\ufffd") is None


def test_allowed_phrases_count_as_source_but_do_not_join():
    rules = WordRules("It broke.", allow=["Acme Corp", "Ann", "Ruiz", "P1"])
    assert rules.violations("P1: Acme Corp told Ann and Ruiz.") == []
    assert rules.violations("It told Ann Ruiz.") == [Violation(8, 16, "name")]
    with pytest.raises(TypeError, match="list"):
        WordRules("It broke.", allow="Acme")


@pytest.mark.parametrize("source", [ARTICLE, ARTICLE.lower(), ARTICLE.upper(), CHAT])
def test_a_source_supports_its_own_sentences(source):
    rules = WordRules(source)
    for start, end in split_sentences(source):
        assert rules.violations(source[start:end]) == []


# Pieces that change meaning with their neighbours, where a hasty refusal is likeliest.
PIECES = (
    "Brian Jones Mr Mr. Graham Will May may March march Sept. of the a and half to North Bank US "
    "U.S. van O'Neill Zoë É iPhone President one first second third twenty five two dozen hundred "
    "million hundreds 3 5 12 0 07 30 2021 1,200 1.5 3:30 3rd £ $ Â£ % km m pm p.m. PM year old "
    "years per cent more minus AB-12 A9 x@y.org y.com 1.2.3 #Person1# Lane people london said "
    "850 000 500 ( ) (a) (3) about over nearly loss fell − - 5.4 Key Points : X „ » « at past "
    "don't I 's \" ' “ ” ... [ ] 人"
).split()
GAPS = [" "] * 12 + ["", "-", ", ", ". ", ".", ",", "\n", "/", ": "]
texts = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(GAPS)), max_size=7).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(texts, texts, st.sampled_from([True, True, False]))
def test_no_prefix_of_an_accepted_text_is_refused(source, other, english):
    rules = WordRules(source, english=english)
    for text in (source, other, source.lower(), " ".join(source.split()[1:])):
        if not rules.violations(text):
            assert refused_prefix(rules, text) is None


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(max_size=40), st.text(max_size=40), st.booleans())
def test_any_text_gives_ordered_ranges_inside_it(source, text, english):
    rules = WordRules(source, english=english)
    edges = [edge for v in rules.violations(text) for edge in (v.start, v.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
    found = rules.first_violation(text)
    assert found is None or 0 <= found.start < found.end <= len(text)


@pytest.mark.parametrize("unit", ["a", "9", "a.", "a-", "1,", "Ab ", "two ", '"a ', "[", "a'", " "])
def test_long_repetitive_text_is_quick(unit):
    WordRules("Warm up.")
    text, started = unit * 10_000, time.process_time()
    rules = WordRules(text)
    rules.violations(text)
    rules.first_violation(text)
    assert time.process_time() - started < 2


@pytest.mark.parametrize(
    ("source", "text", "kind"),
    [
        ("Ann Lowe signed.", "They signed Ann Still.", "name"),
        ("She was five under in the second round.", "She was two under par.", "number"),
    ],
)
def test_a_common_word_or_an_ordinal_is_no_loophole(source, text, kind):
    assert [found.kind for found in WordRules(source).violations(text)] == [kind]
