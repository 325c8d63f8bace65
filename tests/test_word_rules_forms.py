"""The same figure, date or name in another form passes, and a changed one does not."""

import time
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_word_rules import refused_prefix

from pinocchio_hf.support.words import WordRules

ACCOUNTS = """Norland Freight (in thousands of euros, except per share)
Item: Sales; This year: 64,300; Last year: 58,900
Item: Operating result; This year: (2,750); Last year: 410
Item: Earnings per share; This year: €0.35
The chief executive was paid €390,000."""
LEASE = "Clause 7.1(b) gives ninety (90) days to pay.\n8.3 Repairs\n(a) Roofs.\n(b) Drains."
ORDERS = "Order: 11; State: sent\nOrder: 12; State: sent\nOrder: 14; State: lost"

# A source, texts that it supports, and texts that it does not.
FIGURES = [
    ("It raised €72 500.", ["It raised €72,500.", "72 500 euros"], ["€72.", "It raised 500."]),
    ("It holds 1\u2009250\u202f000 litres.", ["1.25 million litres"], ["250,000 litres"]),
    ("It raised €72,500.", ["It raised €72 500 in all."], ["It raised €72 600."]),
    ("On June 4 300 people came.", ["300 people came on 4 June."], ["4,300 people came."]),
    (LEASE, ["90 days", "ninety days", "ninety (90) days"], ["90 weeks", "ninety (60) days"]),
    (LEASE, ["See 7.1(b), 7.1 and 8.3(a)."], ["See clause 7.1(a).", "See 8.3(c)."]),
    ("See § 230(c)(1).", ["See § 230(c)."], ["See § 230(c)(2).", "See § 230(e)."]),
    (
        ACCOUNTS,
        ["Sales were €64.3 million, up from €58.9m.", "It paid €0.35 a share, and him €390,000."],
        ["Sales were 64,300 euros.", "Sales were $64.3 million.", "He was paid €390 million."],
    ),
    (
        ACCOUNTS,
        ["It lost €2.75 million.", "It made a €2.8m operating loss.", "The result was -€2.75m."],
        ["The result was €2.75 million.", "It made a profit of €2.75 million."],
    ),
    ("Sales (£000): 950; Staff: 40", ["Sales were £950,000."], ["£950.", "It was £40,000."]),
    ("$m\nSales: $615", ["Sales were $615 million."], ["Sales were $615.", "$615 billion"]),
    ("It is used in thousands of homes and costs $40.", ["It costs $40."], ["It costs $40,000."]),
    (
        "Earnings were £(6.1) million.",
        ["It had a loss of £6.1 million.", "They were £-6.1m.", "They were £(6.1) million."],
        ["Earnings were £6.1 million.", "Earnings fell to £6.1 million."],
    ),
    ("Of them, 18 (9%) left.", ["9% left."], ["It was -9%."]),
    ("Change: -4.5%", ["It fell 4.5%.", "a 4.5% drop"], ["It rose 4.5%.", "Growth was 4.5%."]),
    (
        "The hall seats 4,870 people.",
        ["about 5,000 people", "nearly 4,900 people", "more than 4,000 people", "~5,000 people"],
        ["5,000 people", "over 5,000 people", "nearly 4,800 people", "about 4,000 people"],
    ),
    ("It seats 4,870 people.", ["under 5,000"], ["no more than 4,800", "about 5,000 miles"]),
    ("The 1998 season ended.", [], ["About 2,000 came."]),
    ("It cost $7,861,000.", ["It cost $7.9 million.", "$7.86m"], ["$7.8 million", "$8 million"]),
    ("It cost $9,980,000.", ["It cost $10.0 million."], ["It cost $9.9 million."]),
    ("31% left.", ["Nearly a third left."], ["A third left.", "Over a third left."]),
    ("price_usd: 30; Mass (kg): 7", ["It is $30 and 7 kg."], ["It is €30.", "It is 30 kg."]),
    ("timeoutMs: 250", ["It waits 250 ms."], ["It waits 250 seconds."]),
    ("dose: 5; unit: mg", ["Give 5 milligrams."], ["Give 5 ml."]),
    ("Pay within 21 days.", ["Pay within three weeks."], ["Pay within two weeks."]),
    ("Leave is 22 days, rising to 26.", ["It rises to 26 days."], ["It rises to 26 weeks."]),
    ("67F, cough 3/52, rest x4d", ["A 67-year-old coughed for three weeks.", "4 days"], ["3 days"]),
    ("Wake me at seven fifteen.", ["Wake him at 7:15."], ["Wake him at 7:50."]),
    ("Come at quarter to one.", ["Come at 12:45."], ["Come at 1:15."]),
    ("2025-02-07T16:42:09Z halt", ["It halted at 4:42 pm on 7 Feb."], ["It halted at 4:43 pm."]),
    ("Round: 6; Rank: 2", ["She came second in the sixth round."], ["She came sixth."]),
    ("The link gives 300 Mbps.", ["It gives 300Mbps."], ["It gives 300Gbps."]),
]
COUNTS = [
    (
        ORDERS,
        ["Two of the three orders were sent.", "It has three orders."],
        ["It has five orders."],
    ),
    ("Ann, Bo, Cy and Di signed.", ["Four people signed."], ["Six people signed.", "4 signed."]),
    ("Five boats sank.", ["The five boats sank."], ["The six boats sank.", "The twelve crews"]),
    ("He tried again.", ["The first try failed."], ["He won for the first time."]),
]
WORDS = [
    ("She served in World War 2.", ["in World War Two"], ["She served in World War I."]),
    ("We bought GPUs.", ["One GPU came."], ["One CPU came."]),
    ("It was in World War One.", ["It was in World War I."], ["It was in World War II."]),
    ("Henry VIII saw a phase III trial.", ["a phase 3 trial"], ["Henry VII saw it."]),
    ("Q2 was weak.", ["The second quarter was weak."], ["The third quarter", "Q3 was weak."]),
    ("The fourth quarter was weak.", ["Q4 was weak."], ["Q1 was weak."]),
    ("See you on thurs or Sat.", ["Thursday or Saturday"], ["It is on Sunday."]),
    ("They sat in the sun.", [], ["It was Saturday."]),
    ("Due 25/11/2026.", ["It is due on 25 November 2026."], ["It is due on 25 October."]),
    ("It runs 6-9 May.", ["It starts on 6 May."], ["It starts on 7 May."]),
    ("On May 3, 12 people left.", [], ["They left on May 12."]),
    ("Trips in July 2026\nWe go on the 14th.", ["They go on 14 July 2026."], ["on 15 July"]),
    (
        "team: NorthSales; role: head_buyer",
        ["She is Head Buyer in North Sales."],
        ["in South Sales"],
    ),
    (
        "Ann Lee paid.",
        ["Key Points", "Payment Status: Ann Lee paid."],
        ["Notes on Ruiz", "Ann Stone"],
    ),
    ("It broke.", ["Yes, the X-ray shows it."], ["It broke at Crystal Palace."]),
]
GERMAN = "Die Stadt zahlt am 4. Mai 2025 für zwölf Busse 3,6 Millionen Euro. Es ist ein guter Tag."
FRENCH = "Le dossier FX-204 coûte 18 400 € et dure vingt et un jours, à partir du 03/04/2026."
OTHER_LANGUAGES = [
    (
        GERMAN,
        ["Der Kauf von 12 Fahrzeugen kostet 3.600.000 Euro.", "3,6 Mio. Euro am 04.05.2025"],
        ["Es sind 13 Busse.", "Es sind 3,6 Milliarden Euro.", "Es ist am 05.05.2025."],
    ),
    (GERMAN, ["Es sei „ein guter Tag“, hieß es.", "»ein guter Tag« also"], ["„ein böser Tag“"]),
    (
        FRENCH,
        [
            "FX-204 coûte 18.400 € pour 21 jours.",
            "Dès le 2026-04-03, il « dure vingt et un jours ».",
        ],
        ["Il coûte 400 €.", "Voir FX-205.", "Dès le 03/05/2026.", "Il « dure un mois »."],
    ),
    ("No hay ni agua ni luz en las casas de la zona.", [], ["Hay 9 casas."]),
    ("Costó 4.210.400 euros en el año.", ["Costó 4,2 millones."], ["Costó 4,3 millones."]),
    (
        "事故中有三人受伤，他说情况很严重。",
        ["3人受伤，“情况很严重”。"],
        ["4人受伤。", "「情况很好」"],
    ),
]


def assert_verdicts(rules, good, bad):
    assert {text: rules.violations(text) for text in good} == {text: [] for text in good}
    assert not any(refused_prefix(rules, text) for text in good)
    assert [text for text in bad if not rules.violations(text)] == []


@pytest.mark.parametrize(("source", "good", "bad"), [*FIGURES, *COUNTS, *WORDS])
def test_english(source, good, bad):
    assert_verdicts(WordRules(source), good, bad)


@pytest.mark.parametrize(("source", "good", "bad"), OTHER_LANGUAGES)
def test_other_languages(source, good, bad):
    assert_verdicts(WordRules(source, english=False), good, bad)


def test_a_changed_figure_in_another_language_is_refused_before_the_end():
    assert WordRules(GERMAN, english=False).first_violation("Es sind 13 Busse für die Stadt")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(1_000_000, 999_000_000), st.integers(1, 2), st.sampled_from(", \xa0"))
def test_a_right_rounding_passes_and_its_neighbours_do_not(exact, places, separator):
    rules = WordRules(f"It cost ${exact:,}.".replace(",", separator))
    step = 10 ** (6 - places)
    right, *wrong = (
        f"It cost ${(round(exact / step) + off) / 10**places:.{places}f} million in all."
        for off in (0, -2, 2)
    )
    assert_verdicts(rules, [right], wrong)


@pytest.mark.parametrize("english", [True, False])
def test_a_log_of_distinct_dates_takes_linear_time(english):
    def seconds(lines):
        days = (date(1990, 1, 1) + timedelta(n) for n in range(lines))
        log = "\n".join(f"{day}T10:15:00Z job-{n} took {n}ms" for n, day in enumerate(days))
        started = time.process_time()
        assert WordRules(log, english=english).violations(log) == []
        return time.process_time() - started

    seconds(1)
    assert seconds(6000) < 12 * seconds(1000)
