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


def holds(reopened, stored):
    """Later formats may add fields, at any depth."""
    if isinstance(stored, dict):
        return all(holds(reopened[key], stored[key]) for key in stored.keys() - {"format"})
    if isinstance(stored, list):
        return len(reopened) == len(stored) and all(map(holds, reopened, stored))
    return reopened == stored


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.name)
def test_every_released_format_opens_whole(path):
    kind = Policy if path.name.startswith("policy") else Report
    stored = json.loads(path.read_text())
    assert holds(json.loads(json.dumps(kind.from_dict(stored).to_dict())), stored)
