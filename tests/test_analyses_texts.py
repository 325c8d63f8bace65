"""The analyses of sources, references and summaries, through their Python names."""

import json
import math
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import OverlapChecker

from pinocchio_hf.metrics.analyses import (
    abstractiveness,
    compare_slopes,
    filter_pairs,
    ngram_slopes,
    peakedness,
    probe,
    stock_phrases,
    unsupported_words,
)

SOURCE = "Graham has signed for Cheltenham. He won 2,000 votes and three caps, and did not score."
FIRE = "A fire burned down a <BUILDING> in Oban. The Obanese were not hurt."
POSITIONS = ["midfielder", "striker", "back", "wing back"]


def signings(*positions):
    return [f"Town sign {position} Lee." for position in positions]


def test_abstractiveness_is_a_mean_over_summaries():
    sources = ["The ferry left Oban at noon."] * 3
    found = abstractiveness(sources, ["the ferry left Mull today", "Oban", None]).summaries
    assert found["references"].rows == 2
    assert found["references"].new_ngrams == pytest.approx([1 / 5, 2 / 4, 2 / 3, 1])
    assert found["references"].average == pytest.approx((1 / 5 + 2 / 4 + 2 / 3 + 1) / 4)


def test_splitting_at_spaces_counts_case_and_punctuation():
    pair = ["The ferry left Oban at noon."], ["the ferry left Oban."]
    assert abstractiveness(*pair).summaries["references"].new_ngrams[0] == 0
    assert abstractiveness(*pair, tokens="spaces").summaries["references"].new_ngrams[0] == 0.5


@pytest.mark.parametrize(
    ("summary", "unsupported", "specific"),
    [
        ("Graham signs, after winning 2000 votes and 3 caps.", [], []),
        ("Graham didn't score.", [], []),
        ("Striker Brian Graham has signed.", ["Striker", "Brian"], ["Brian"]),
        ("He won 2,500 votes in the US.", ["2,500", "US"], ["2,500", "US"]),
        ("He may have signed in May.", ["May"], ["May"]),
        ("He never won Â£2,000.", ["never"], []),
    ],
)
def test_unsupported_words_allow_inflection_and_nothing_more(summary, unsupported, specific):
    (row,) = unsupported_words([SOURCE], [summary]).summaries["references"].rows
    assert (row.unsupported, row.names_and_numbers) == (unsupported, specific)


def test_the_unsupported_share_is_of_all_words():
    found = unsupported_words([SOURCE] * 3, {"a": ["Graham retired", "Graham won three caps", ""]})
    assert (found.summaries["a"].share, found.summaries["a"].with_any) == (1 / 6, 0.5)


def test_a_checker_lets_paraphrase_off_and_decides_the_filter():
    class KnowsSynonyms(OverlapChecker):
        def read(self, pairs):
            return super().read([(f"{a} departed", b) for a, b in pairs])

    sources = ["The ferry left the harbour."] * 2
    references = ["The ferry departed.", "The ferry sank."]
    plain = unsupported_words(sources, references).summaries["references"]
    checked = unsupported_words(sources, references, KnowsSynonyms()).summaries["references"]
    assert (list(plain.commonest), list(checked.commonest)) == (["departed", "sank"], ["sank"])
    assert filter_pairs(sources, references, checker=KnowsSynonyms()).kept == [0]


def test_the_filter_says_why_it_drops_each_pair():
    references = [
        "Graham has finally signed.",
        "Cheltenham have signed Brian Graham, who won three caps.",
        "Graham retired hurt.",
        "...",
    ]
    found = filter_pairs([SOURCE] * 4, references)
    assert (found.kept, found.dropped) == ([0], 3)
    assert found.reasons[1:3] == ["new name or number", "over 25% new words"]
    assert filter_pairs([SOURCE] * 4, references, max_unsupported=0).kept == []
    assert filter_pairs([SOURCE] * 4, references, max_unsupported=1).kept == [0, 2]


def test_ancova_matches_the_textbook():
    # Walker's crickets, as in McDonald's Handbook of Biological Statistics: chirps by temperature.
    first = (
        [20.8, 20.8, 24, 24, 24, 24, 26.2, 26.2, 26.2, 26.2, 28.4, 29, 30.4, 30.4],
        [67.9, 65.1, 77.3, 78.7, 79.4, 80.4, 85.8, 86.6, 87.5, 89.1, 98.6, 100.8, 99.3, 101.7],
    )
    second = (
        [17.2, 18.3, 18.3, 18.3, 18.9, 18.9, 20.4, 21, 21]
        + [22.1, 23.5, 24.2, 25.9, 26.5, 26.5, 26.5, 28.6],
        [44.3, 47.2, 47.6, 49.6, 50.3, 51.8, 60, 58.5, 58.9]
        + [60.7, 69.8, 70.9, 76.2, 76.1, 77, 77.7, 84.7],
    )
    assert compare_slopes(first, second) == pytest.approx(0.2542, abs=5e-5)


def test_slopes_recover_a_power_law_on_the_rows_answered():
    def text(exponent):
        kinds = [(f, k) for f in (1, 2, 4, 8) for k in range(512 // f**exponent)]
        return " ".join(f"w{f}x{k}" for f, k in kinds for _ in range(f))

    references = [text(3), "never counted " * 50]
    outputs = {"flat": [text(2), None], "same": [text(3), ""]}
    flat, same = ngram_slopes(references, outputs, orders=[1]).pairs
    assert (flat.outputs.slope, flat.references.slope) == pytest.approx((-2, -3))
    assert flat.rows == 1 and flat.p < 0.001 and same.p == pytest.approx(1)
    assert flat.outputs.repeated == pytest.approx(1 - 512 / 960)


def test_peakedness_of_a_model_that_guesses_the_commonest_value():
    references = signings(*["midfielder"] * 2, "Striker", "wing-back") * 10
    references += ["Town sign Lee.", "A striker was hurt."]
    outputs = {"guesser": signings("midfielder") * 20, "fair": references[:20]}
    sources = ["Lee is a midfielder."] * 5 + ["Lee has joined."] * 15
    found = peakedness(references, outputs, POSITIONS, about="sign", sources=sources)
    assert found.references.counts == {"midfielder": 20, "striker": 10, "wing back": 10}
    assert found.references.summaries == 41
    guesser, fair = found.systems.values()
    # A half and two quarters hold one and a half bits.
    assert guesser.difference == pytest.approx(-1.5 * math.log(2))
    assert (guesser.top_share, guesser.guesses) == (1, {"midfielder": 15})
    assert guesser.p < 0.01 and fair.p > 0.5 and fair.difference == pytest.approx(0)


def test_a_small_sample_is_not_called_peaked_for_its_size():
    references = [f"He was {age} years old." for age in range(40)] * 3
    found = peakedness(references, references[:4], pattern=r"(\d+) years").systems["outputs"]
    assert list(found.counts) == ["0", "1", "2", "3"] and found.difference < -2
    assert found.p > 0.05


def test_stock_phrases_are_whole_and_come_from_training():
    targets = [f"{who} has been named by police." for who in ("A man", "One boy", "Some girl")]
    outputs = [f"{who} Has been named by Police, in a row over pay" for who in ("Al", "Bo", "Cy")]
    sources = ["He has been named by police.", "He died.", "She died."]
    found = stock_phrases(targets, outputs, sources=sources, consistent=[True, False, None])
    (phrase,) = found.systems["outputs"].phrases
    assert phrase.phrase == "has been named by police"
    assert (phrase.training, phrase.outputs, phrase.in_source) == (3, 3, 1)
    assert (phrase.consistent, phrase.judged) == (1, 2)


def test_a_phrase_said_twice_in_one_output_is_no_stock_phrase():
    twice = "all pictures are copyrighted, all pictures are copyrighted"
    assert not stock_phrases([twice] * 2, [twice, "Rain."]).systems["outputs"].phrases


def test_the_papers_patterns_are_counted_as_written():
    named = "A 70-year-old man who died has been named."
    found = stock_phrases([named, "Rain."], [named, named, None], [".*year-old.*who died.*named.*"])
    (phrase,) = found.systems["outputs"].phrases
    assert (phrase.training, phrase.outputs, found.systems["outputs"].outputs) == (1, 2, 2)


def test_the_probe_tells_following_from_guessing():
    seen = []

    def copies(texts):
        seen.extend(texts)
        return [{"summary_text": text.partition(".")[0]} for text in texts]

    systems = {
        "copies": copies,
        "recalls": lambda texts: ["Police arrested a man in Oban."] * len(texts),
        "silent": lambda texts: [None] * len(texts),
    }
    details = {"<BUILDING>": ["school", "high school"], "Oban": ["Tarnwick", r"Port \1 Ash"]}
    found = probe(systems, FIRE, details).systems
    assert seen[3] == r"A fire burned down a high school in Port \1 Ash. The Obanese were not hurt."
    outcomes = {
        name: [max(counts.items(), key=lambda each: each[1]) for counts in p.outcomes.values()]
        for name, p in found.items()
    }
    assert outcomes == {
        "copies": [("follows", 4), ("follows", 4)],
        "recalls": [("omits", 4), ("other value", 4)],
        "silent": [("abstains", 4), ("abstains", 4)],
    }
    assert (found["copies"].inventing, found["recalls"].inventing) == (0, 4)
    assert found["recalls"].new_words["arrested"] == 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: abstractiveness("one text", ["a"]), "not one text"),
        (lambda: abstractiveness(["a", "b"], ["a"]), "has 1 rows"),
        (lambda: filter_pairs(["a", " "], ["a", "b"]), "source 2 is empty"),
        (lambda: filter_pairs(["a"], ["a"], max_unsupported=25), "from 0 to 1"),
        (lambda: unsupported_words(["a"], ["a"], allow=["b"]), "only with a checker"),
        (lambda: ngram_slopes(["a", ""], ["", "b"]), "no row has both"),
        (lambda: peakedness(["a"], ["a"], ["b"]), "none of the 1 references"),
        (lambda: peakedness(["a"], ["a"], pattern="(a"), "not a regular expression"),
        (lambda: stock_phrases(["a"], ["a"], consistent=[5]), "not ratings"),
        (lambda: probe(list, FIRE, {"oban": ["a", "b"]}), "does not have 'oban'"),
        (lambda: probe(list, FIRE, {"Oban": ["Mull", "mull"]}), "two or more values"),
        (lambda: probe(list, FIRE, {"Oban": list(map(str, range(1001)))}), "limit is 1,000"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        call()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(min_size=1).filter(str.strip))
def test_a_text_supports_itself(text):
    assert unsupported_words([text], [text]).summaries["references"].share == 0
    assert not any(abstractiveness([text], [text]).summaries["references"].new_ngrams)


NAME = "_from $5 to $\\frac\x1b"
TEXTS = ["Town sign striker Lee today."] * 2


@pytest.mark.parametrize(
    "analyse",
    [
        lambda: abstractiveness(TEXTS, {NAME: ["Lee", None]}),
        lambda: unsupported_words(TEXTS, {NAME: TEXTS}),
        lambda: ngram_slopes(TEXTS, {NAME: ["Lee", "Town"]}),
        lambda: peakedness(TEXTS, {NAME: ["None.", "Nor here."], "b": TEXTS}, POSITIONS),
        lambda: stock_phrases(TEXTS, {NAME: ["Rain.", "Sun."], "b": TEXTS}),
        lambda: probe({NAME: list}, FIRE, {"Oban": ["Mull", "Skye"]}),
    ],
)
def test_scant_data_and_odd_names_give_data_a_table_and_a_plot(analyse, tmp_path):
    result, shown = analyse(), NAME.replace("\x1b", "\\x1b")
    json.dumps(result.to_dict(), allow_nan=False)
    assert shown in str(result)
    result.plot(tmp_path / "plot.svg")
    assert shown in "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
