"""Translations keep their numbers, and are never pushed to copy."""

import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import encode, scripted_model, tiny_model, tiny_tokenizer
from transformers import NllbTokenizer, TextStreamer

from pinocchio_hf import constrain, pipeline

T5 = "google-t5/t5-small"


def translated(source, *scripts, **options):
    careful = constrain(scripted_model(*scripts), tiny_tokenizer(), "translation")
    return careful.generate(**encode([source]), return_dict_in_generate=True, **options).reports[0]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("It cost 1,250.75 pounds.", "Es kostete 1.250,75 Pfund."),
        ("It has 12,500 people.", "Elle compte 12\u202f500 habitants."),
        ("It has 12,500 people.", "Sie hat 12'500 Einwohner."),
        ("They paid 1.2 million.", "Sie zahlten 1.200.000."),
        ("They paid 1,200,000.", "他们付了120万。"),
        ("It has twelve rooms.", "Es hat 12 Zimmer."),
        ("It has 12 rooms.", "Es hat zwölf Zimmer."),
        ("It opens at 3:45 pm.", "Il ouvre à 15h45."),
        ("It opened on 4 March 2021.", "Es öffnete am 4.3.2021."),
        ("It was built in the 1970s.", "Es wurde in den 70er Jahren gebaut."),
        ("It has 347 seats.", "فيه ٣٤٧ مقعدا."),
        ("Elle a douze salles et 3,5 hectares de jardin.", "It has 12 rooms and 3.5 hectares."),
        ("In week 3 250 people came.", "In Woche 3 kamen 250 Leute."),
        ("It is shut at 3 pm.", "Es schließt um 15:00."),
        ("It cost $5m in 2019-20.", "Es kostete 2019/2020 5.000.000 Dollar."),
        ("It rose by .5 points.", "Es stieg um 0,5 Punkte."),
        ("Preis: 1.500 Euro", "Price: 1500 euros"),
        ("Summarize this article.", "Fasse diesen Artikel zusammen."),
    ],
)
def test_a_faithful_translation_is_left_alone(source, translation):
    report = translated(source, translation)
    assert (report.text, report.backtracks, report.supported) == (translation, 0, None)


@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        ("It rose by 3.5 points.", "Es stieg um 35 Punkte.", "Es stieg um 3,5 Punkte."),
        ("It rose by 3.5 points.", "Es stieg um 5 Punkte.", "Es stieg um 3,5 Punkte."),
        ("It has 1,250 seats.", "Es hat 1.520 Sitze.", "Es hat 1.250 Sitze."),
        ("It has 7 rooms.", "Es hat 8 Zimmer.", "Es hat 7 Zimmer."),
        ("Elle a 7 salles et un beau jardin.", "It has 8 rooms.", "It has 7 rooms."),
    ],
)
def test_a_changed_number_is_mended(source, wrong, right):
    report = translated(source, wrong, right)
    assert (report.text, report.dropped) == (right, [wrong])
    assert report.sentences[0].origin == "steered"


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        *(("It has 1,250 seats.", f"Es hat {n} Sitze.") for n in ("1,25", "12.500", "125", "250")),
        ("Take 5 tablets for 10 days.", "Nimm 10 Tabletten für 10 Tage."),
        ("Take 2 of the 5 mg tablets.", "Nimm 2,5 mg."),
        ("They paid 1,200,000.", "他们付了12万。"),
        ("It rose by .5 points.", "Es stieg um 5 Punkte."),
        ("The sizes are 100 200 300 400 500 600 700 800 900 950.", "Es gibt Größen."),
    ],
)
def test_the_same_digits_with_another_meaning_fail(source, wrong):
    report = translated(source, wrong)
    assert report.text != wrong and report.dropped == [wrong]


def test_a_lost_number_takes_another_beam_or_abstains():
    source, short, whole = "It shut in 2019.", "Es schloss.", "Es schloss 2019."
    assert translated(source, short, whole, num_beams=2).text == whole
    report = translated(source, short)
    assert (report.text, report.reason, report.dropped) == ("", "changed_number", [short])


def test_a_translation_cut_by_the_limit_is_not_passed_off_as_whole():
    assert translated("It is shut.", "Es ist geschlossen.", max_new_tokens=4).reason == "cut_off"


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(21, 10**8), st.sampled_from(["", ".", " ", "'"]), st.integers(1, 9))
def test_any_grouping_passes_and_any_other_value_fails(value, separator, change):
    def german(number):
        return f"Es sind {number:,} Stück.".replace(",", separator)

    source = f"There are {value:,} of them."
    assert translated(source, german(value)).text == german(value)
    assert translated(source, german(value + change)).text != german(value + change)


def test_a_translator_gets_the_policy_by_its_type():
    assert constrain(tiny_model("marian"), tiny_tokenizer()).processor.policy.name == "translation"
    assert constrain(tiny_model("marian"), tiny_tokenizer(), "off").processor.policy.name == "off"


def test_t5_gets_the_policy_by_each_inputs_request(real):
    model, tokenizer = real(T5)
    texts = ["translate English to German: The house is old.", "summarize: The house is very old."]
    inputs = tokenizer(texts, return_tensors="pt", padding=True)
    reports = constrain(model, tokenizer).generate(**inputs, return_dict_in_generate=True).reports
    assert [report.policy for report in reports] == ["translation", "grounded"]
    assert reports[0].text == "Das Haus ist alt."
    assert pipeline("text2text-generation", model)(texts)[0]["generated_text"] == reports[0].text
    summary = pipeline("summarization", model, prompt="{text}")(texts[0], return_report=True)
    assert summary[0]["report"].policy == "grounded"


def test_an_inputs_parts_share_a_batch_unless_that_could_matter(real):
    model, batches = copy.deepcopy(real(T5)[0]), []
    model.decoder.register_forward_hook(lambda _, __, output: batches.append(len(output[0])))
    translate = pipeline("translation_en_to_de", model, num_beams=1)

    def widest(**settings):
        batches.clear()
        [result] = translate("The house is old. The garden is small.", **settings)
        assert result["translation_text"] == "Das Haus ist alt. Der Garten ist klein."
        return max(batches)

    assert widest() == 2
    assert widest(batch_size=1) == widest(streamer=TextStreamer(translate.tokenizer)) == 1


def test_the_pipeline_translates_every_line_and_takes_languages(real):
    translate = pipeline("translation_en_to_de", real(T5)[0], num_beams=1)
    text = "The house is old.\n\nThe garden is small.\nIt has 14 trees."
    report = translate(text, return_report=True, batch_size=3)[0]["report"]
    assert report.text == "Das Haus ist alt.\n\nDer Garten ist klein.\nEs hat 14 Bäume."
    assert [text[slice(*s.evidence[0])] for s in report.sentences] == text.replace(
        "\n\n", "\n"
    ).split("\n")
    listed = translate("# The house\n1. The house is old.\n2. The garden is small.")[0]
    assert (
        listed["translation_text"] == "# Das Haus\n1. Das Haus ist alt.\n2. Der Garten ist klein."
    )
    assert "maison" in translate("The house is old.", tgt_lang="fr")[0]["translation_text"]
    with pytest.raises(ValueError, match="this model knows"):
        translate("The house is old.", tgt_lang="sw")


def test_one_failed_part_fails_the_whole_and_is_named():
    model, text = scripted_model("Es ist zu."), "It is shut.\nIt shut in 2019."
    report = pipeline("translation", model, tokenizer=tiny_tokenizer())(text, return_report=True)[
        0
    ]["report"]
    assert (report.text, report.reason) == ("", "changed_number")
    assert [text[start:end] for start, end in report.passed_over] == ["It shut in 2019."]


def test_a_multilingual_model_is_told_both_languages():
    vocabulary = {token: n for n, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", "▁", "a"])}
    tokenizer = NllbTokenizer(
        vocabulary, [], extra_special_tokens=["eng_Latn", "deu_Latn", "fra_Latn"]
    )
    model, seen = tiny_model("m2m_100"), []
    model.get_encoder().register_forward_pre_hook(
        lambda _, args, kwargs: seen.append(int(kwargs["input_ids"][0, 0])), with_kwargs=True
    )
    translate = pipeline(
        "translation", model, tokenizer=tokenizer, policy="off", src_lang="fra_Latn"
    )
    [result] = translate("a a", tgt_lang="deu_Latn", return_tensors=True)
    assert seen == [tokenizer.convert_tokens_to_ids("fra_Latn")]
    assert result["translation_token_ids"][1] == tokenizer.convert_tokens_to_ids("deu_Latn")
    assert tokenizer.src_lang == "eng_Latn"
    options = {"tgt_lang": "deu_Latn", "generation_config": model.generation_config}
    [again] = translate("a a", return_tensors=True, **options)
    assert again["translation_token_ids"][1] == result["translation_token_ids"][1]
    with pytest.raises(ValueError, match="language codes"):
        translate("a a", tgt_lang="german")


def test_a_document_cannot_switch_the_checks_off():
    text = "translate English to German: The library is open."
    for model, prompt in (
        (tiny_model("bart"), None),
        (tiny_model("t5"), "{text}\nSummarize this."),
    ):
        careful = constrain(model, tiny_tokenizer(), prompt=prompt)
        assert (
            careful.generate(**encode([text]), return_dict_in_generate=True).reports[0].policy
            == "grounded"
        )


def test_no_sentence_line_or_letter_is_lost_in_silence(real):
    translate = pipeline("translation_en_to_de", real(T5)[0], num_beams=1, batch_size=4)
    texts = [
        "Thank you. It was good. We will come again. Goodbye.",
        "buy milk\nfeed the cat",
        "Mr Łukasz Dvořák paid.",
    ]
    sentences, lines, letters = (
        result["report"] for result in translate(texts, return_report=True)
    )
    assert len(sentences.sentences) == 4
    assert lines.text.count("\n") == 1
    assert letters.reason == "lost_character"
    assert translate("The value must be < 5.", num_beams=4)[0]["reason"] == "lost_character"
    code = "```\nprint(name)\n```"
    [result] = translate(f"The house is ~~new~~ old.\n\n{code}")
    assert result["translation_text"] == f"Das Haus ist alt.\n\n{code}"
    assert not any(r["abstained"] for r in translate(["The oil firm paid.", "It costs Â£38."]))
