"""The word rules and the ladder while decoding, on a model that writes what a script says."""

import pytest
import torch
from samples import DIALOGUE, FERRY, LIBRARY, STORM
from tiny import BOS, Credulous, OverlapChecker, encode, scripted_model, tiny_policy, tiny_tokenizer

from pinocchio_hf import Policy, SupportedLogitsProcessor, check, constrain, pipeline


def report_of(*scripts, source=FERRY, policy="grounded", changes=None, **settings):
    careful = constrain(
        scripted_model(*scripts), tiny_tokenizer(), tiny_policy(policy, **(changes or {}))
    )
    careful.generate(**encode([source]), **settings)
    return careful.processor.reports[0]


def origins(report):
    return [sentence.origin for sentence in report.sentences]


def test_words_refuses_an_invented_name_and_figure():
    true = "Mr Okafor said it lost £1.2 million."
    report = report_of("Mr Tolby said.", "Mr Okafor said it lost £40.", true, policy="words")
    assert report.text == true
    refused = {refusal.reason for token in report.tokens for refusal in token.refused}
    assert refused == {"unsupported name", "unsupported number"}
    assert report.supported is None


def test_allow_admits_a_fixed_label():
    script = "Tolby: the ferry will stop."
    assert report_of(script, policy="words", changes={"allow": ["Tolby"]}).text == script
    assert "Tolby" not in report_of(script, policy="words").text


def test_a_supported_draft_is_unchanged_and_has_evidence():
    report = report_of(
        "The ferry will stop running on Sundays. About 300 people live on the island."
    )
    assert origins(report) == ["model", "model"]
    assert (report.supported, report.backtracks, report.dropped) == (True, 0, [])
    evidence = [FERRY[slice(*sentence.evidence[0])] for sentence in report.sentences]
    assert evidence[0].startswith("The Skerry Island ferry")
    assert evidence[1] == "About 300 people live on the island."


def test_a_sentence_copied_whole_is_not_sent_to_the_checker():
    checker = OverlapChecker()
    assert report_of(STORM, source=STORM, changes={"checker": checker}).text == STORM
    assert checker.asked == []


def test_a_failed_clause_is_rolled_back():
    short = "The ferry will stop running on Sundays"
    report = report_of(f"{short} after a storm.", f"{short}.")
    assert (report.text, origins(report)) == (f"{short}.", ["steered"])
    assert report.dropped == [f"{short} after a storm."]


def test_a_failed_sentence_gives_way_to_its_evidence_and_later_ones_stay():
    report = report_of(
        "The ferry will stop running on Sundays. Islanders have closed a petition against the "
        "change. About 300 people live on the island."
    )
    assert origins(report) == ["model", "copied", "model"]
    assert report.sentences[1].text == "Islanders have started a petition against the change."


def test_a_minimum_length_forces_nothing():
    padding = " The library will close. The council will repair the roof."
    report = report_of(STORM + padding, source=STORM, min_new_tokens=60)
    assert report.text == STORM


def test_a_repeat_is_left_out():
    assert report_of(f"{STORM} A storm closed the road.", source=STORM).text == STORM


@pytest.mark.parametrize("alone", [False, True])
def test_a_sentence_cut_by_the_length_limit_does_not_get_out(alone):
    first = "About 300 people live on the island."
    model, tokenizer = scripted_model(f"{first} The trust could afford a crew."), tiny_tokenizer()
    processor = SupportedLogitsProcessor(model, tokenizer, tiny_policy("grounded"))
    model = model if alone else constrain(model, tokenizer, "off")
    limit = len(tokenizer(f"{first} The trust").input_ids)
    ids = model.generate(**encode([FERRY]), max_new_tokens=limit, logits_processor=[processor])
    assert tokenizer.decode(ids[0], skip_special_tokens=True) == first


def test_a_dropped_sentence_strands_no_pronoun():
    report = report_of(
        "About 300 people live on the island. A driver closed a road to the library. "
        "He said the trust could not afford a second crew."
    )
    assert "He said" not in report.text
    assert "Mr Okafor said the trust could not afford a second crew." in report.text


@pytest.mark.parametrize(
    "correction",
    ["That figure was later corrected to 40.", "No, sorry, it is 40."],
)
def test_what_the_source_corrects_is_not_repeated(correction):
    said = "About 300 people live on the island."
    checker = Policy().checker
    report = report_of(said, source=f"{said} {correction}", changes={"checker": checker})
    assert said in report.dropped and report.text != said


def test_a_speaker_stays_attached():
    report = report_of("I will bring the drinks on Saturday.", source=DIALOGUE)
    assert "Tom will bring the drinks on Saturday." in report.text


def test_nothing_to_say_is_an_abstention():
    report = report_of("The ferry will stop.", max_new_tokens=2)
    assert (report.text, report.abstained, report.reason) == ("", True, "unsupported")
    assert report_of("The ferry will stop.", source=" ").reason == "empty_source"


@pytest.mark.parametrize("finite", [False, True])
def test_the_callers_bans_hold_for_copies_too(finite):
    banned = tiny_tokenizer()(" petition", add_special_tokens=False).input_ids
    report = report_of(
        "Islanders have closed a change.", bad_words_ids=[banned], remove_invalid_values=finite
    )
    assert report.supported
    assert "petition" not in report.text


@pytest.mark.parametrize(
    "wrapped",
    [
        "Summarize this article in one sentence.\n\n{}",
        "summarize: {}",
        "Write a short summary of the following text. Keep it plain. {}",
        "Article: {}\n\nWhat is this article about?",
        "{}\n\nTL;DR:",
        "Make the following shorter and simpler. {}",
    ],
)
def test_an_instruction_is_neither_evidence_nor_copied(wrapped):
    report = report_of("Summarize this article in one sentence.", source=wrapped.format(STORM))
    assert report.source == report.text == STORM


@pytest.mark.parametrize(
    "opening",
    [
        "In a damning summary, the judge cleared the driver.",
        "What the summary says is new.",
        "Rewrite of tax law fails in Senate.",
        "Read the discharge summary before dosing. Never give this patient penicillin.",
    ],
)
def test_prose_is_not_taken_for_an_instruction(opening):
    assert report_of(STORM, source=f"{opening} {STORM}").source == f"{opening} {STORM}"


def test_full_strictness_keeps_only_copies():
    report = report_of(
        "The library will open on four days.", source=LIBRARY, changes={"strictness": 1}
    )
    assert set(origins(report)) == {"copied"}


def test_a_checker_that_cannot_load_fails_at_the_start(tmp_path):
    with pytest.raises(OSError, match="cannot load the checker"):
        constrain(scripted_model(STORM), tiny_tokenizer(), Policy(checker=tmp_path))


def test_every_interface_gives_the_same_checked_text_with_real_models(real):
    model, tokenizer = real("google/flan-t5-small")
    prompt, settings = "Summarize this article.\n\n{text}", {"num_beams": 3, "max_new_tokens": 60}
    # The pipeline applies the checkpoint's own settings for the task.
    task = model.config.task_specific_params["summarization"]
    settings = {name: task[name] for name in task.keys() - {"prefix", "max_length"}} | settings
    inputs = tokenizer(prompt.format(text=LIBRARY), return_tensors="pt")
    processor = SupportedLogitsProcessor(model, tokenizer)
    alone = model.generate(**inputs, **settings, logits_processor=[processor])
    assert constrain(model, tokenizer).generate(**inputs, **settings).tolist() == alone.tolist()
    (piped,) = pipeline("summarization", model, tokenizer=tokenizer, prompt=prompt)(
        LIBRARY, **settings
    )
    assert piped["summary_text"] == processor.reports[0].text
    assert check(LIBRARY, piped["summary_text"]).supported


@pytest.mark.parametrize(
    ("source", "false"),
    [
        ("Dr Patel treated the girl. She died of her injuries.", "Dr Patel died of her injuries."),
        ("Dave Baker died. Mrs Baker was charged today.", "Dave Baker was charged today."),
        ("Ann: Who?\nBob: Tom said, I stole the money.\nAnn: Oh.", "Bob stole the money."),
        ("The court found no evidence that\nJohn Lee stole money.", "John Lee stole money."),
        ("Police denied that Asst. Chief Lee took a bribe.", "Chief Lee took a bribe."),
        ("The result had p < 0.05 in the trial.", "The result had p > 0.05 in the trial."),
        ('A hoax said: "Act now. The bank has gone bust. Hurry."', "The bank has gone bust."),
        ("Acme Holdings (UK) Ltd was fined for fraud.", "Ltd was fined for fraud."),
    ],
)
def test_no_copy_or_shortcut_changes_a_claim(source, false):
    class Doubter(OverlapChecker):
        def read(self, pairs):
            return super().read([("", claim) for _, claim in pairs])

    report = report_of(false, source=source, changes={"checker": Doubter()})
    assert not any(s.text == false or s.text.endswith(f", {false}") for s in report.sentences)


def test_a_task_prefix_does_not_spoil_the_template(real):
    model, tokenizer = real("google/flan-t5-small")
    template = "Summarize this note.\n\n{text}"
    inputs = tokenizer(template.format(text="The risk was <5%."), return_tensors="pt")
    for prompt in (None, template):
        careful = constrain(model, tokenizer, "words", prompt=prompt)
        careful.generate(**inputs, max_new_tokens=1)
        # T5 has no "<", and the gap must show.
        assert careful.processor.reports[0].source.replace(" ", "") == "Theriskwas\ufffd5%."


def test_a_decoder_prompt_is_not_called_checked():
    prompt = "Tom closed the library."
    ids = torch.tensor([[BOS, *tiny_tokenizer()(prompt, add_special_tokens=False).input_ids]])
    report = report_of(f"{prompt} {STORM}", source=STORM, decoder_input_ids=ids)
    assert [sentence.supported for sentence in report.sentences] == [None, True]
    assert report.supported is None


@pytest.mark.parametrize("after", ["Pupils are now revising.", "The judge said this was wrong."])
def test_not_every_revision_is_a_correction(after):
    report = report_of("The school opened.", source=f"The school opened in May. {after}")
    assert report.text == "The school opened."


FRENCH = "Le bac ne circulera plus le dimanche. Les habitants ont lancé une pétition contre cela."


def test_an_english_checker_passes_only_another_languages_own_sentences(real):
    model, tokenizer = real("google-t5/t5-small")
    checker = Credulous()
    checker.reads_only_english = True
    policy = Policy(checker=checker)
    summarize = pipeline(model=model, tokenizer=tokenizer, policy=policy, min_length=0, num_beams=1)
    report = summarize(FRENCH, return_report=True)[0]["report"]
    assert report.sentences and all(s.text.lower() in FRENCH.lower() for s in report.sentences)
    # T5 lacks these letters, and the sentence would be garbled without its accents.
    assert summarize("Prom přestane v neděli jezdit, řekl včera přístavní úřad.")[0]["abstained"]
    with pytest.raises(ValueError, match="source is not in English"):
        check(FRENCH, "Le bac circule.", checker=checker)


@pytest.mark.parametrize(
    ("draft", "kept"),
    [
        ("Les habitants ont lancé une pétition.", True),
        ("Les habitants have lancé the pétition.", False),
    ],
)
def test_another_checker_reads_any_language_but_no_mixture(draft, kept):
    report = report_of(draft, source=FRENCH, changes={"checker": Credulous()})
    assert (report.text == draft) == kept


@pytest.mark.parametrize(
    ("draft", "kept"),
    [
        ("Les habitants ont lancé une pétition pour cela.", False),
        ("Les habitants ont lancé une pétition contre cela.", True),
        ("The ferry will stop running on Sundays.", True),
    ],
)
def test_an_english_checker_does_not_judge_the_foreign_part_of_an_english_source(draft, kept):
    checker = Credulous()
    checker.reads_only_english = True
    source = f"{FERRY} {FRENCH}"
    assert (report_of(draft, source=source, changes={"checker": checker}).text == draft) == kept
    verdicts = check(source, f"{FERRY} {draft}", checker=checker).sentences
    assert verdicts[-1].supported == kept


def test_a_sentence_is_kept_where_decoding_closes_the_space_before_its_full_stop(real):
    model, tokenizer = real("google-t5/t5-small")
    careful, inputs = (
        constrain(model, tokenizer),
        tokenizer(f"summarize: {STORM}", return_tensors="pt"),
    )
    plain = model.generate(**inputs, max_new_tokens=60)[0].tolist()
    assert "▁ ." in " ".join(tokenizer.convert_ids_to_tokens(plain))
    careful.generate(**inputs, max_new_tokens=60)
    [report] = careful.processor.reports
    assert origins(report)[0] == "model"
    assert tokenizer.decode(plain, skip_special_tokens=True).startswith(report.sentences[0].text)


def test_a_repeat_is_not_said_to_lean_on_a_lost_sentence():
    said = "About 300 people live on the island."
    report = report_of(f"{said} {said}")
    assert [step.reason for step in report.taken_back] == ["said already"]


def test_a_report_says_why_each_sentence_was_taken_back():
    report = report_of("The ferry will stop running on Sundays. Mr Tolby said so.")
    [step] = report.taken_back
    assert (step.at, step.text) == (39, "Mr Tolby said so.")
    assert step.reason.startswith("unsupported name") and "Tolby" in step.reason
