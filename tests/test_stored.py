"""Policies and reports that users have stored keep opening. The files in stored/ never change."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from pinocchio_hf import Check, Policy, Report

STORED = Path(__file__).parent / "stored"


@dataclass(frozen=True)
class Never(Check):
    words: tuple = ()

    def passes(self, candidate):
        return candidate.text.strip() not in self.words


@pytest.mark.parametrize("name", ["grounded", "words", "paper-xsum", "paper-scd", "off"])
def test_a_policy_survives_saving(name, tmp_path):
    policy = Policy.named(name, allow=["ACME"], required=[Never(("very",))])
    policy.save(tmp_path / "policy.json")
    assert Policy.named(tmp_path / "policy.json") == policy


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 99}', "upgrade"),
        ('{"strictnes": 1}', "no setting called strictnes"),
        ('{"strictness": 7}', "from 0 to 1"),
        ('{"checks": [{"check": "Unheard", "settings": {}}]}', "defines the check Unheard"),
        ("not json", "cannot read the policy"),
    ],
)
def test_a_bad_policy_file(text, message, tmp_path):
    (tmp_path / "policy.json").write_text(text)
    with pytest.raises(ValueError, match=message):
        Policy.load(tmp_path / "policy.json")


@pytest.mark.parametrize(("kind", "file"), [(Policy, "policy-1.json"), (Report, "report-1.json")])
def test_format_1_opens_whole(kind, file):
    stored = json.loads((STORED / file).read_text())
    reopened = json.loads(json.dumps(kind.from_dict(stored).to_dict()))
    assert {name: reopened[name] for name in stored} == stored
