from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import FERRY, LIBRARY, STORM
from tiny import scripted_model, tiny_model, tiny_policy, tiny_tokenizer

from pinocchio_hf import pipeline

WINDOW = 512
LONG = " ".join(f"Ferry {number} left the harbour on Monday." for number in range(120))
# Tokens that write nothing. Without them a random model's notes are as long as they may be.
SILENT = [
    *tiny_tokenizer().all_special_ids,
    *range(len(tiny_tokenizer()), tiny_model().config.vocab_size),
]


def watched(name="bart", **options):
    """A pipeline, and the text of each input that its encoder is given."""
    model, tokenizer, seen = tiny_model(name), tiny_tokenizer(), []

    def watch(module, args, kwargs):
        seen.extend(tokenizer.batch_decode(kwargs["input_ids"], skip_special_tokens=True))

    model.get_encoder().register_forward_pre_hook(watch, with_kwargs=True)
    return pipeline(model=model, tokenizer=tokenizer, policy="off", **options), seen


def size(text):
    return len(tiny_tokenizer()(text).input_ids)


@pytest.mark.parametrize("name, window", [("bart", WINDOW), ("t5", 1024)])
def test_reads_every_sentence_once_in_even_parts(name, window):
    summarize, seen = watched(name, batch_size=3, suppress_tokens=SILENT)
    [result] = summarize(LONG, return_report=True, max_new_tokens=5)
    *parts, _notes = seen
    assert " ".join(parts) == LONG
    assert all(part.endswith("Monday.") for part in parts)
    sizes = list(map(size, parts))
    assert window / 2 < min(sizes) and max(sizes) <= min(window, min(sizes) * 1.15)
    assert (result["report"].source, result["report"].read) == (LONG, len(LONG))
    assert len(result["report"].tokens) <= 5


def test_notes_that_overflow_the_window_are_condensed_again():
    summarize, seen = watched(batch_size=16, suppress_tokens=SILENT)
    summarize(" ".join([LONG] * 3))
    assert sum("Monday." not in text for text in seen) > 1
    assert max(map(size, seen)) <= WINDOW


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([FERRY + " ", "no stops ", "x", "\n", "渡轮停航。", "🌧️ ", "1 2\n"]),
            st.integers(1, 300),
        ),
        max_size=4,
    )
)
def test_parts_fit_and_lose_nothing_whatever_the_text(runs):
    text = LONG + " " + "".join(piece * count for piece, count in runs)
    parts = [text[start:end] for start, end in watched()[0].preprocess(text).parts]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert max(map(size, parts)) <= WINDOW


@pytest.mark.parametrize("truncation", [False, True])
@pytest.mark.parametrize("in_text", [False, True])
def test_every_pass_has_the_whole_instruction(truncation, in_text):
    prompt = "Summarize this article.\n\n{text}\n\nSummary:"
    summarize, seen = watched(prompt=None if in_text else prompt)
    summarize(prompt.format(text=LONG) if in_text else LONG, truncation=truncation)
    before, after = prompt.split("{text}")
    assert seen and all(text.startswith(before) and text.endswith(after) for text in seen)


def test_truncation_reads_what_the_tokenizer_keeps_and_says_how_much():
    summarize, seen = watched()
    [result] = summarize(LONG, truncation=True, return_report=True)
    kept = tiny_tokenizer()(LONG).input_ids[: WINDOW - 1]
    assert seen == [tiny_tokenizer().decode(kept)]
    assert result["report"].read == pytest.approx(len(seen[0]), abs=8)


def test_a_fact_at_the_end_reaches_the_summary_with_evidence_in_the_original(real):
    model, tokenizer = real("google-t5/t5-small")
    text = f"{STORM} " * 80 + f"{LIBRARY} " * 16
    summarize = pipeline(model=model, tokenizer=tokenizer, num_beams=1)
    report = summarize(text, return_report=True, max_new_tokens=60)[0]["report"]
    evidence = [
        text[start:end] for sentence in report.sentences for start, end in sentence.evidence
    ]
    assert "library" in report.text
    assert any(passage in LIBRARY for passage in evidence)


def test_the_report_names_a_part_that_gave_no_note():
    noise = "Q7. " * 400
    text = f"{STORM} " * 12 + noise + f"{STORM} " * 12
    model = scripted_model(STORM)
    policy = tiny_policy("grounded")
    summarize = pipeline(model=model, tokenizer=tiny_tokenizer(), policy=policy)
    report = summarize(text, return_report=True)[0]["report"]
    assert report.text == STORM
    assert report.passed_over
    assert all(text[start:end] in noise for start, end in report.passed_over)


@pytest.mark.parametrize(("limit", "sections"), [(None, 4), (2, 2), (1, 1)])
def test_each_section_of_a_long_text_has_its_share_of_the_summary(limit, sections, real):
    facts = [f"The {thing} is shut today." for thing in ("road", "port", "mill", "farm")]
    model, tokenizer = real("google-t5/t5-small")
    summarize = pipeline(model=model, tokenizer=tokenizer, num_beams=1, min_length=0)
    summarize.window = replace(summarize.window, size=64)
    text = "".join(f"{fact} " * 18 for fact in facts)
    report = summarize(text, max_sentences=limit, return_report=True)[0]["report"]
    told = [text[start:end] for sentence in report.sentences for start, end in sentence.evidence]
    assert told == facts[:: 4 // sections] and report.supported


def test_a_pronoun_does_not_open_a_later_section(real):
    model, tokenizer = real("google-t5/t5-small")
    summarize = pipeline(model=model, tokenizer=tokenizer, num_beams=1, min_length=0)
    summarize.window = replace(summarize.window, size=64)
    text = "Ann Lee ran the bank. " * 20 + "She was jailed for fraud. " * 40
    report = summarize(text, max_new_tokens=100, max_sentences=2, return_report=True)[0]["report"]
    assert "bank" in report.text and "jailed" not in report.text
    assert any("jailed" in sentence for sentence in report.dropped)
