"""A policy: the checks that are plugged into the search."""

import json
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from .checking.interface import DEFAULT_CHECKER
from .support import paper
from .support.checks import Check

# Format 2 added settings, each with a default, so format 1 opens as it is.
FORMAT = 2


@dataclass(frozen=True)
class Policy:
    """`Policy()` is `grounded`. Vary any other with `Policy.named(name, **changes)`."""

    name: str = "grounded"
    #: Names, numbers, dates, quotations and identifiers must be in the source or in `allow`.
    word_rules: bool = True
    allow: tuple[str, ...] = ()
    #: What checks each sentence: a name, a folder, a `CrossEncoder`, or a `Checker` of your own.
    checker: Any = DEFAULT_CHECKER
    #: From 0, which keeps more of the model's wording, to 1, which copies more.
    strictness: float = 0.5
    max_sentences: int | None = None
    #: A token needs one of `checks`, if there are any, and all of `required`.
    checks: tuple[Check, ...] = ()
    required: tuple[Check, ...] = ()
    #: How many of a step's best candidates may be tried. None is the paper's twice the beams.
    candidates: int | None = 48
    max_backtracks: int = 15
    #: Replace a refused first name. `spacy_model` names a trained pipeline that finds people.
    first_names: bool = False
    spacy_model: str | None = None
    #: An output with n backtracks needs a mean entropy under the nth limit; none, no limit.
    entropy_limits: tuple[float, ...] | None = None
    max_sentence_entropy: float | None = None
    #: The output is a translation: it must keep the source's numbers, in any locale's spelling.
    translated_numbers: bool = False
    #: For Whisper: a window is silence if the model gives that more than this probability.
    max_no_speech: float | None = None

    def __post_init__(self) -> None:
        if isinstance(self.allow, str):
            raise ValueError("allow must be a list of strings, not one string")
        for name in ("allow", "checks", "required", "entropy_limits"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, tuple(getattr(self, name)))
        if not all(isinstance(check, Check) for check in self.checks + self.required):
            raise ValueError("checks and required must hold instances of Check")
        modes = (self.word_rules or self.checker, self.translated_numbers, self.max_no_speech)
        if sum(mode is not None and mode is not False for mode in modes) > 1:
            raise ValueError("translation and speech have no word rules and no checker")
        if not 0 <= self.strictness <= 1:
            raise ValueError(f"strictness must be from 0 to 1, not {self.strictness}")
        for name, least in (("max_backtracks", 0), ("candidates", 1), ("max_sentences", 1)):
            if getattr(self, name) is not None and getattr(self, name) < least:
                raise ValueError(f"{name} must be at least {least}")

    @property
    def checks_tokens(self) -> bool:
        return bool(self.word_rules or self.checks or self.required or self.translated_numbers)

    @property
    def needs_source(self) -> bool:
        if self.max_no_speech is not None:
            return False
        return self.checks_tokens or self.checker is not None

    @property
    def needs_attention(self) -> bool:
        return any(check.needs_attention for check in self.checks + self.required)

    @classmethod
    def named(cls, policy: "str | PathLike[str] | Policy", /, **changes: Any) -> "Policy":
        """A built-in policy, a saved one (a path ending in .json) or the one given, changed."""
        if isinstance(policy, Policy):
            return replace(policy, **changes)
        if str(policy).endswith(".json"):
            return replace(cls.load(policy), **changes)
        if policy not in POLICIES:
            raise ValueError(f"unknown policy {policy!r}: choose from {', '.join(POLICIES)}")
        return replace(POLICIES[str(policy)], **changes)

    def to_dict(self) -> dict[str, Any]:
        if not isinstance(self.checker, str | PathLike | None):
            raise ValueError("to save a policy, give its checker as a name or a folder")
        data = {field.name: getattr(self, field.name) for field in fields(self)}
        return {"format": FORMAT, **data} | {
            "checker": self.checker and str(self.checker),
            "checks": [_check_to_dict(check) for check in self.checks],
            "required": [_check_to_dict(check) for check in self.required],
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Policy":
        data = dict(data)
        if (version := data.pop("format", FORMAT)) not in (1, FORMAT):
            raise ValueError(f"this policy has format {version}: upgrade pinocchio-hf to read it")
        if unknown := data.keys() - {field.name for field in fields(cls)}:
            raise ValueError(f"a policy has no setting called {', '.join(sorted(unknown))}")
        for name in ("checks", "required"):
            data[name] = [_check_from_dict(**check) for check in data.get(name, ())]
        return cls(**data)

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_text(json.dumps(self.to_dict(), indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Policy":
        try:
            return cls.from_dict(json.loads(Path(path).read_bytes()))
        except (TypeError, ValueError) as error:
            raise ValueError(f"cannot read the policy in {path}: {error}") from error


def _check_to_dict(check: Check) -> dict[str, Any]:
    if not is_dataclass(check):
        raise ValueError(f"to save a policy, make its check {check.name} a dataclass")
    return {"check": type(check).__name__, "settings": asdict(check)}


def _check_from_dict(check: str, settings: dict[str, Any]) -> Check:
    # A policy file never imports code: it can only name a class that the program has defined.
    if check not in Check.registry:
        raise ValueError(f"import the module that defines the check {check} first")
    values = {name: tuple(v) if isinstance(v, list) else v for name, v in settings.items()}
    return Check.registry[check](**values)


def _paper(name: str, entropy: float, optional: Check, first_names: bool) -> Policy:
    checks = (
        paper.LowEntropy(entropy),
        paper.PredictionsMatchSource(),
        paper.InTopPiece(),
        paper.InMostPieces(),
        paper.InWeightyPieces(),
        optional,
        paper.MaskedModelGuess(),
    )
    return replace(
        _OFF,
        name=name,
        checks=checks,
        first_names=first_names,
        entropy_limits=(2.5, 2.75),
        max_sentence_entropy=2.75,
    )


_OFF = Policy("off", word_rules=False, checker=None, candidates=None)
POLICIES = {
    policy.name: policy
    for policy in (
        Policy(),
        Policy("words", checker=None),
        _paper("paper-xsum", 1.0, paper.SimilarToPiece(), first_names=True),
        _paper("paper-scd", 0.75, paper.Stopword(), first_names=False),
        replace(_OFF, name="translation", translated_numbers=True, candidates=48),
        replace(_OFF, name="speech", max_no_speech=0.6, max_sentence_entropy=4.0),
        _OFF,
    )
}
