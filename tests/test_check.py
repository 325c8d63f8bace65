"""`check()`, with the real entailment model."""

from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download
from samples import DIALOGUE, FERRY, LIBRARY

from pinocchio_hf import Policy, check


def spans(report):
    return [report.text[a:b] for sentence in report.sentences for a, b in sentence.unsupported]


def test_a_true_paraphrase_passes_with_evidence():
    report = check(
        FERRY, "The ferry will no longer run on Sundays. It lost £1.2 million last year."
    )
    assert report.supported
    assert spans(report) == []
    assert any("£1.2m" in FERRY[a:b] for a, b in report.sentences[1].evidence)


@pytest.mark.parametrize(
    ("source", "summary", "span"),
    [
        (FERRY, "James Okafor chairs the trust.", "James Okafor"),
        (FERRY, "The route lost £2m last year.", "£2m"),
        (FERRY, "The trust could afford a second crew.", "The trust could afford a second crew."),
        (LIBRARY, "The library was destroyed by arsonists.", "arsonists"),
        (DIALOGUE, "Tom will collect the cake.", "Tom will collect the cake."),
    ],
)
def test_an_invention_is_found(source, summary, span):
    report = check(source, summary)
    assert report.supported is False
    assert report.score < 0.5
    assert span in spans(report)


def test_many_pairs_equal_single_ones():
    summaries = ["About 300 people live on the island.", "The council reopened the library."]
    together = check([FERRY, LIBRARY], summaries)
    singly = [check(FERRY, summaries[0]), check(LIBRARY, summaries[1])]
    assert [r.score for r in together] == pytest.approx([r.score for r in singly], abs=1e-3)


@pytest.mark.parametrize(
    ("source", "summary", "message"),
    [
        (" ", "A summary.", "source is empty"),
        ([FERRY, FERRY], ["A summary.", None], "summary 2 is empty"),
        ([FERRY], ["One.", "Two."], "1 sources for 2"),
        (
            "Le bac ne circulera plus le dimanche, selon la capitainerie.",
            "Le bac.",
            "source is not in English",
        ),
        (FERRY, "Le ferry ne circulera plus le dimanche, selon eux.", "summary is not in English"),
    ],
)
def test_bad_input(source, summary, message):
    with pytest.raises(ValueError, match=message):
        check(source, summary)


def test_the_english_checker_is_known_in_a_folder_and_reads_jargon():
    check("It rained.", "It rained.")  # Fetches the checker.
    folder = Path(hf_hub_download(Policy().checker, "model.safetensors")).parent
    notes = "Kubernetes pods crashlooped after etcd failover. Ops restarted kubelet via systemd."
    assert check(notes, "Ops restarted kubelet via systemd.", checker=folder).supported
    lower_case = "a new agri-food agency is to be set up in kilkenny."
    assert check(f"It has been agreed that {lower_case}", lower_case, checker=folder).supported
    for french in (
        "Le bac ne circulera plus le dimanche.",
        "LE BAC NE CIRCULERA PLUS LE DIMANCHE.",
    ):
        with pytest.raises(ValueError, match="not in English"):
            check(french, "Le bac circule.", checker=folder)
