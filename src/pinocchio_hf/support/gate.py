"""A policy's token checks, applied to one source."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ..aliases import Tokens
from .checks import Candidate
from .paper.first_names import FirstNameRule
from .source import Source
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from ..policy import Policy
    from ..runtime.decoder import Prediction


class Verdict(NamedTuple):
    passed: bool
    #: What let the token through, or why it was refused.
    check: str
    #: Tokens to write in place of a refused one.
    instead: Tokens = ()


@dataclass
class Gate:
    policy: "Policy"
    source: Source
    vocabulary: Vocabulary
    embeddings: Any
    #: For a draft whose sentences are checked later, the word rules included.
    drafting: bool = False

    def __post_init__(self) -> None:
        self._first_names = None
        if self.policy.first_names:
            self._first_names = FirstNameRule(self.source.text, self.policy.spacy_model)

    def judge(
        self, prefix: Tokens, token: int, prediction: "Prediction", last: bool, forced: bool
    ) -> Verdict:
        """`last`: the output ends here. `forced`: the call's settings allow no other token."""
        policy = self.policy
        if not policy.checks_tokens:
            return Verdict(True, "unchecked")
        if token >= self.vocabulary.size:
            return Verdict(False, "unknown token")
        candidate = Candidate(
            token, prefix, self.source, self.vocabulary, prediction, self.embeddings
        )
        if policy.word_rules and not self.drafting:
            rules, text = self.source.word_rules, candidate.output
            broken = next(iter(rules.violations(text)), None) if last else None
            if broken := broken or rules.first_violation(text):
                return Verdict(False, f"unsupported {broken.kind}")
        if policy.translated_numbers and not self.drafting:
            numbers, text = self.source.translated_numbers, candidate.output
            if not numbers.may_go_on(text) or (last and numbers.invented(text)):
                return Verdict(False, "unsupported number")
        if not candidate.text.strip():
            return Verdict(True, "no text")
        for check in policy.required:
            if not check.passes(candidate):
                return Verdict(False, check.name)
        if not policy.checks:
            if policy.translated_numbers:
                return Verdict(True, "number check")
            passed_by = "word rules" if policy.word_rules else "required checks"
            return Verdict(True, "sentence check" if self.drafting else passed_by)
        if forced:
            return Verdict(True, "forced")
        for check in policy.checks:
            if check.passes(candidate):
                return Verdict(True, check.name)
        return Verdict(False, "no check passed", self._instead(candidate))

    def _instead(self, refused: Candidate) -> Tokens:
        name = self._first_names.replacement(refused) if self._first_names else None
        if name is None:
            return ()
        return self.vocabulary.encode_after(refused.prefix, name)
