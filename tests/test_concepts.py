"""`describe`, from Python and from the command line."""

import json
from dataclasses import dataclass

import pytest
import torch
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject
from tiny import scripted_model, tiny_model, tiny_policy, tiny_tokenizer

from pinocchio_hf import Check, Report
from pinocchio_hf.cli.main import main
from pinocchio_hf.concepts import describe

DEFINITION = "Tide pooling is a method that merges the readings of nearby gauges."
WRITTEN = "Tide pooling is a method that merges the read-\nings of nearby gauges (Okafor, 2001)."
PAPERS = {
    "storms": "Storms break gauges. We ran tide pooling twice last winter.",
    "pooling": f"1 Introduction\nGauges fail often. {WRITTEN} Nobody likes gaps.",
}


def described(*scripts, papers=PAPERS, policy="grounded", concept="tide pooling", **options):
    policy = tiny_policy(policy) if isinstance(policy, str) else policy
    options = {"ranker": None, "num_beams": 1, "no_repeat_ngram_size": 0} | options
    options["max_new_tokens"] = 120
    model, tokenizer = scripted_model(*scripts), tiny_tokenizer()
    return describe(concept, papers, model=model, tokenizer=tokenizer, policy=policy, **options)


def test_the_models_true_definition_is_kept_and_cites_the_paper_as_written():
    report = described(own := "Tide pooling is a method that merges nearby gauges.")
    (sentence,) = report.sentences
    (cited,) = sentence.citations
    assert (report.text, sentence.origin, report.supported) == (own, "model", True)
    assert (cited.paper, cited.passage) == ("pooling", WRITTEN)
    assert PAPERS["pooling"][slice(*cited.span)] == WRITTEN
    assert report.source[slice(*sentence.evidence[0])] == DEFINITION
    assert Report.from_dict(json.loads(json.dumps(report.to_dict()))) == report


def test_an_invented_definition_gives_way_to_the_papers_own_marked_as_copied():
    report = described(invented := "Tide pooling is a sport played in Norway.")
    assert [(s.text, s.origin) for s in report.sentences] == [(DEFINITION, "copied")]
    assert invented in report.dropped


@pytest.mark.parametrize("lead", ["These claims are false:", "We refute these.", "## Myths"])
def test_what_a_paper_lists_is_not_parted_from_its_lead(lead):
    false = "Tide pooling is a sport played indoors."
    report = described("Zorblat won.", papers=[f"{lead}\n\n- {false}\n\n# Use\n\n{DEFINITION}"])
    assert report.sentences[0].text == DEFINITION
    assert f"{lead.strip('#.: ')}: {false}" in report.source
    assert false not in [sentence.text for sentence in report.sentences]


def test_the_prompt_is_not_evidence():
    prompt = "{concept} is a sport played indoors.\n\n{text}"
    report = described("Tide pooling is a sport played indoors.", prompt=prompt)
    assert "sport" not in report.text + report.source


def test_a_passing_use_is_not_made_into_a_definition():
    papers = ["It is a slow method to fill gaps with tide pooling.", PAPERS["storms"]]
    report = described(forced := "Tide pooling is a method to fill gaps.", papers=papers)
    assert report.text and forced not in report.text
    assert forced in report.dropped


@pytest.mark.parametrize("policy", ["grounded", "words", "off"])
def test_the_defining_sentence_comes_first_and_only_checked_text_is_called_supported(policy):
    report = described(f"We ran tide pooling twice. {DEFINITION}", policy=policy)
    assert report.text.startswith(DEFINITION)
    assert all(sentence.citations for sentence in report.sentences)
    assert report.supported is (True if policy == "grounded" else None)


def test_without_fallback_the_draft_stands():
    assert described("Storms break gauges.", fallback=False).text == "Storms break gauges."


def test_a_users_own_check_is_not_bypassed_by_copying():
    @dataclass(frozen=True)
    class NoMerging(Check):
        def passes(self, candidate):
            return "merges" not in candidate.output

    policy = tiny_policy("grounded", required=[NoMerging()])
    assert "merges" not in described(DEFINITION, policy=policy).text


def test_a_copy_that_points_back_brings_the_sentence_before():
    paper = "Readings of nearby gauges can be merged. This process is known as tide pooling."
    assert described("Storms.", papers=[paper], policy="words").text == paper


def test_the_ranker_decides_between_passages_of_one_form():
    class Prefers:
        device = torch.device("cpu")

        def predict(self, pairs, **options):
            return torch.tensor([float("depth" in text) for _, text in pairs])

    papers = [DEFINITION, DEFINITION.replace("readings", "depth")]
    report = described("Storms.", papers=papers, ranker=Prefers(), passages=1)
    assert report.source == report.text == papers[1]


@pytest.mark.parametrize(
    ("papers", "reason"),
    [
        ([], "empty_source"),
        (["Storms break gauges.\n\nReferences\n\nTide pooling is easy. 2001."], "not_discussed"),
        ([PAPERS["storms"]], "only_mentioned"),
    ],
)
def test_abstentions(papers, reason):
    report = described("Storms break gauges.", papers=papers, policy="words")
    assert (report.text, report.abstained, report.reason) == ("", True, reason)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((" ", ["Text."]), "must be a name"),
        (("tide", ["Text."], "TP"), "not one string"),
        (("tide", [b"Text."]), "paper 1 must be a text"),
        (("tide", ["a" * 20_000_001]), "the limit is 20,000,000"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        describe(*arguments, model="./no-such-model")


def write_pdf(path, *pages):
    def entries(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer = PdfWriter()
    font = entries(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, stream = writer.add_blank_page(612, 792), ContentStream(None, writer)
        lines = " ".join(f"({line}) Tj T*" for line in text.splitlines())
        stream.set_data(f"BT /F 10 Tf 12 TL 72 720 Td {lines} ET".encode())
        page[NameObject("/Resources")] = entries(Font=entries(F=font))
        page.replace_contents(stream)
    writer.write(path)


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    tiny_model("bart").save_pretrained(folder)
    tiny_tokenizer().save_pretrained(folder)
    options = ["--model", str(folder), *"--policy words --ranker none --max-new-tokens 8".split()]
    return lambda *arguments: main(["describe", *map(str, arguments), *options])


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.md", f"# Tides\n\n{WRITTEN}", "a.md [9:"),
        ("a.jsonl", json.dumps({"id": "P1", "text": WRITTEN}), "P1 [0:"),
        ("a.jsonl", json.dumps({"title": "T", "sections": [{"text": WRITTEN}]}), "T [3:"),
        ("a.jsonl", json.dumps({"Title": "T", "Sections": [{"Text": WRITTEN}]}), "T [3:"),
        ("a.csv", f'text\n"{WRITTEN}"\n', "a.csv:2 [0:"),
        ("a.pdf", None, "a.pdf, page 2 ["),
    ],
)
def test_the_command_reads_each_format(command, tmp_path, capsys, name, content, place):
    if content:
        (tmp_path / name).write_text(content)
    else:
        write_pdf(tmp_path / name, PAPERS["storms"], PAPERS["pooling"])
    assert command("tide pooling", tmp_path) == 0
    out = capsys.readouterr().out
    assert out.startswith(f"{DEFINITION}\n\n1. copied, not checked\n") and place in out


def test_the_command_abstains_with_the_reason_and_takes_aliases(command, tmp_path, capsys):
    (paper := tmp_path / "a.txt").write_text(DEFINITION)
    assert command("gauge merging", paper) == 0
    out, err = capsys.readouterr()
    assert not out and "not_discussed" in err
    command(
        "gauge merging", paper, "--alias", "tide pooling", "--json", "--html", tmp_path / "a.html"
    )
    assert json.loads(capsys.readouterr().out)["text"] == DEFINITION
    assert "a.txt" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.pdf", "not a PDF", "b.pdf: cannot read the PDF"),
        ("b.pdf", None, "b.pdf: the PDF has no text"),
        ("b.jsonl", '{"text": "Fine."}\n{"body": "Lost."}', "b.jsonl:2: a paper needs 'text'"),
        ("b.jsonl", '{"sections": [{"body": "Lost."}]}', "a section needs 'text'"),
        ("b.txt", " ", "b.txt: the text is empty"),
    ],
)
def test_a_paper_that_cannot_be_read_is_an_error(command, tmp_path, capsys, name, content, message):
    (tmp_path / "a.txt").write_text(DEFINITION)
    (tmp_path / name).write_text(content) if content else write_pdf(tmp_path / name, "")
    assert command("tide pooling", tmp_path) == 2
    assert message in capsys.readouterr().err
