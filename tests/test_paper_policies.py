"""The checks of appendix D.1, the first-name rule and the entropy filters."""

import math
from dataclasses import dataclass

import pytest
import spacy
import torch
from samples import ARTICLES, FERRY, LIBRARY
from tiny import (
    ARCHITECTURES,
    BOS,
    EOS,
    encode,
    scripted_model,
    tiny_model,
    tiny_policy,
    tiny_tokenizer,
)

from pinocchio_hf import Check, Policy, constrain
from pinocchio_hf.support import paper
from pinocchio_hf.support.encoded import Piece


def report_of(model, policy, source=FERRY, **settings):
    careful = constrain(model, tiny_tokenizer(), policy)
    careful.generate(**encode([source]), **settings)
    return careful.processor.reports[0]


class Recorder(Check):
    def __init__(self, note):
        self.note, self.notes = note, []

    def passes(self, candidate):
        self.notes.append(self.note(candidate))
        return True


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_attention_and_entropy_match_eager_mode(name):
    recorder = Recorder(lambda c: (c.source.text, c.prefix, c.attention, c.entropy))
    careful = constrain(tiny_model(name), tiny_tokenizer(), Policy.named("off", checks=[recorder]))
    careful.generate(**encode(ARTICLES[1:]), num_beams=3, max_new_tokens=5, min_new_tokens=5)
    eager = tiny_model(name, attn_implementation="eager")
    assert len(recorder.notes) > 10
    for source, prefix, attention, entropy in recorder.notes[::3]:
        prefix = torch.tensor([prefix])
        with torch.no_grad():
            output = eager(**encode([source]), decoder_input_ids=prefix, output_attentions=True)
        expected = output.cross_attentions[-1][0, :, -1]
        torch.testing.assert_close(attention[:, : expected.shape[1]], expected, atol=1e-4, rtol=0)
        distribution = torch.distributions.Categorical(logits=output.logits[0, -1])
        assert entropy == pytest.approx(distribution.entropy().item(), abs=1e-3)


@dataclass
class Seen:
    """What a check sees of a candidate, set by hand."""

    text: str
    held_by: tuple = ()
    weights: tuple = (0.9, 0.4, 0.3, 0.2, 0.1)
    entropy: float = 3.0
    token: int = 0
    likeliest: tuple = tuple(range(10))
    words: str = ""

    @property
    def pieces(self):
        texts = ["the ferries ran" if n in self.held_by else "no such thing" for n in range(5)]
        return [(w, Piece((n + 1,), texts[n])) for n, w in enumerate(self.weights)]

    @property
    def vocabulary(self):
        return type("Words", (), {"text": lambda token: self.words.split()[token]})

    @property
    def embeddings(self):
        # Token 6 lies at a cosine of 0.2 from the attended token 1, and token 7 at 0.1.
        weight = torch.eye(8)
        weight[6, 1], weight[7, 1] = (math.tan(math.asin(cosine)) for cosine in (0.2, 0.1))
        return torch.nn.Embedding.from_pretrained(weight)


@pytest.mark.parametrize(
    ("check", "passing", "failing"),
    [
        (
            paper.LowEntropy(1.0),
            [Seen("x", entropy=0.9, token=1)],
            [Seen("x", entropy=1.1), Seen("x", entropy=0.1, token=2)],
        ),
        (
            paper.PredictionsMatchSource(),
            [Seen("x", (4,), words="ferry run of by for with at on zop zup")],
            [Seen("x", (4,), words="ferry zep of by for with at on zop zup")],
        ),
        (
            paper.InTopPiece(),
            [Seen(" ferry", (0,)), Seen(" running", (0,))],
            [Seen(" ferry", (1,))],
        ),
        (paper.InMostPieces(), [Seen(" ferry", (2, 3, 4))], [Seen(" ferry", (0, 1))]),
        (paper.InWeightyPieces(), [Seen(" ferry", (1, 2))], [Seen(" ferry", (2, 3, 4))]),
        (
            paper.SimilarToPiece(),
            [Seen(" boat", token=6)],
            [Seen(" boat", token=7), Seen(" Boat", token=6), Seen(" nine", token=6)],
        ),
        (paper.Stopword(), [Seen(" The")], [Seen(" ferry")]),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_each_check(check, passing, failing):
    assert all(map(check.passes, passing))
    assert not any(map(check.passes, failing))


def test_a_real_model_and_the_masked_model(real):
    model, tokenizer = real("google/flan-t5-small")
    guess = paper.MaskedModelGuess()
    recorder = Recorder(lambda c: (c.output, guess.passes(c)))
    careful = constrain(model, tokenizer, Policy.named("off", checks=[recorder]))
    opening = tokenizer("<pad> He is the president of the United", add_special_tokens=False)
    inputs = tokenizer("He leads the United States.", return_tensors="pt")
    prompt = torch.tensor([opening.input_ids])
    careful.generate(**inputs, decoder_input_ids=prompt, num_beams=8, max_new_tokens=1)
    verdicts = {output.split()[-1]: passed for output, passed in recorder.notes}
    assert verdicts["States"]
    assert not all(verdicts.values())

    careful = constrain(model, tokenizer, "paper-xsum")
    careful.generate(**tokenizer(f"summarize: {LIBRARY}", return_tensors="pt"), max_new_tokens=30)
    (report,) = careful.processor.reports
    assert "library" in report.text
    names = {check.name for check in careful.processor.policy.checks}
    assert {token.check for token in report.tokens} <= names | {"no text"}
    assert sum(token.attended is not None for token in report.tokens) > len(report.tokens) / 2


def test_a_copying_model_attends_to_what_it_copies(real):
    model, tokenizer = real("facebook/bart-base")
    careful = constrain(model, tokenizer, "paper-xsum")
    careful.generate(**tokenizer(LIBRARY, return_tensors="pt"), source=LIBRARY, max_new_tokens=12)
    words = [token for token in careful.processor.reports[0].tokens if token.text.strip().isalnum()]
    assert len(words) == 9
    assert [LIBRARY[slice(*t.attended)] for t in words] == [t.text.strip() for t in words]


@dataclass(frozen=True)
class Without(Check):
    word: str

    def passes(self, candidate):
        return not self.word.startswith(candidate.text.strip())


def name_report(source, **changes):
    """The model wants a first name, and attends to the whole of a short source."""
    model = scripted_model("Tom Okafor said", "Mr Okafor said", "Okafor said")
    policy = tiny_policy("paper-xsum", checks=[Without("Tom")], **changes)
    return report_of(model, policy, source)


def test_a_first_name_becomes_the_sources_title():
    report = name_report("Mr Okafor")
    assert report.text == "Mr Okafor said"
    assert report.tokens[0].check == "replacement"
    assert [refusal.text for refusal in report.tokens[0].refused] == ["Tom"]


def test_a_title_is_never_guessed(tmp_path):
    nlp = spacy.blank("en")
    patterns = [{"label": "PERSON", "pattern": name} for name in ("Okafor", "Tom Okafor")]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(tmp_path)
    assert name_report("Okafor", spacy_model=str(tmp_path)).text == "Okafor said"
    assert name_report("Okafor").tokens[0].check != "replacement"


def test_with_a_trained_pipeline():
    pytest.importorskip("en_core_web_sm")
    report = name_report("Tom Okafor", spacy_model="en_core_web_sm")
    assert report.text == "Okafor said"


@pytest.mark.parametrize(
    ("limits", "reason"), [((), "too_many_backtracks"), ((0.0,), "high_entropy"), ((9.0,), None)]
)
def test_the_filter_on_backtracks_and_entropy(limits, reason):
    class NotAfterThe(Check):
        def passes(self, candidate):
            return not candidate.output.startswith("The") or candidate.output == "The"

    model = scripted_model("The trust said", "He said")
    policy = Policy.named("off", checks=[NotAfterThe()], entropy_limits=limits)
    report = report_of(model, policy)
    assert (report.backtracks, report.reason) == (1, reason)
    assert report.text == ("" if reason else "He said")


def test_an_uncertain_sentence_is_dropped():
    model = scripted_model(
        "The trust said. He will bring drinks. They said.", unsure_of=" He will bring drinks."
    )
    report = report_of(model, Policy.named("off", max_sentence_entropy=2.75), max_new_tokens=30)
    assert report.text == "The trust said. They said."
    assert report.dropped == ["He will bring drinks."]


def test_a_dead_end_after_a_forced_first_token_is_not_the_end():
    model = tiny_model()
    settings = {"forced_bos_token_id": BOS, "min_new_tokens": 4, "max_new_tokens": 4}
    recorder = Recorder(lambda candidate: candidate.likeliest)
    report_of(model, Policy.named("off", checks=[recorder]), **settings)
    favourites = [token for token in recorder.notes[0] if token != EOS][:2]

    class NotTheFavourites(Check):
        def passes(self, candidate):
            return len(candidate.prefix) > 2 or candidate.token not in favourites

    report = report_of(model, Policy.named("off", checks=[NotTheFavourites()]), **settings)
    assert (report.abstained, report.backtracks) == (False, 1)
