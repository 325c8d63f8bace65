"""The constrained model, asked about chosen passages."""

import re
from dataclasses import dataclass, replace
from typing import Any

import torch

from ..decoding.mixin import constrain
from ..policy import Policy
from ..report import Report, Sentence
from ..support.evidence import stem
from ..support.lexicon import content_lemmas, lemma, verbs
from .prompts import QUESTION, fill, openings
from .selection import Selection

# Begun for it, a model defines what the passages do not, so such a sentence needs a higher score.
_LEAST_SUPPORT = 0.65
_STEERED_TOKENS = 48
_SECOND_VERB = re.compile(r" ([a-z]+s) (?:an?|the|one|each|to)\b")


@dataclass(frozen=True)
class Writer:
    model: Any
    tokenizer: Any
    policy: Policy
    precision: str | None
    settings: dict[str, Any]
    selection: Selection

    def draft(self, prompt: str) -> Report:
        text = fill(prompt, self.selection.names.concept, self.selection.text)
        return self._generate(self.policy, text, self.settings)

    def steered(self) -> tuple[list[Sentence], list[str]]:
        """Definitions that open with words given to the model: those that pass, and the rest."""
        passed: list[Sentence] = []
        failed: list[str] = []
        waiting = openings(self.selection)
        while waiting:
            report = self._continued(opening := waiting.pop(0))
            for text in [s.text for s in report.sentences] or report.dropped[:1]:
                rest = text.removeprefix(opening)
                verb = _SECOND_VERB.match(rest)
                if verb and opening.endswith(" is") and lemma(verb[1]) in verbs():
                    waiting.insert(0, opening.removesuffix("is") + verb[1])  # "X is assigns a"
                elif (report.score or 0.0) >= _LEAST_SUPPORT and self._is_said_of_it(rest):
                    passed.append(replace(report.sentences[0], origin="steered"))
                else:
                    failed.append(text)
                waiting = [
                    other for other in waiting if not re.match(f"{re.escape(other)}n? ", text)
                ]
        return passed, failed

    def _continued(self, opening: str) -> Report:
        ids = self.tokenizer(text_target=opening)["input_ids"]
        while ids and ids[-1] in self.tokenizer.all_special_ids:
            ids.pop()
        settings = self.settings | {
            "decoder_input_ids": torch.tensor([ids], device=self.model.device),
            "max_new_tokens": min(self.settings.get("max_new_tokens") or 99, _STEERED_TOKENS),
            "max_length": None,
        }
        text = fill(QUESTION, self.selection.names.concept, " ".join(self.selection.remarks))
        return self._generate(replace(self.policy, max_sentences=1), text, settings)

    def _is_said_of_it(self, predicate: str) -> bool:
        """The checker passes what the passages say of something else, and circular definitions."""
        words = _stems(predicate)
        is_found = any(len(words - _stems(remark)) <= 1 for remark in self.selection.remarks)
        return is_found and len(words) > 1 and not self.selection.names.is_in(predicate)

    def _generate(self, policy: Policy, text: str, settings: dict[str, Any]) -> Report:
        # The source is the passages alone, and all of them: none is to be taken for a request.
        model = constrain(
            self.model, self.tokenizer, policy, prompt="{text}", precision=self.precision
        )
        output = model.generate(
            **self.tokenizer(text, return_tensors="pt", verbose=False).to(model.device),
            **settings | {"return_dict_in_generate": True},
            source=self.selection.text,
        )
        return output.reports[0]


def _stems(text: str) -> set[str]:
    return set(map(stem, content_lemmas(text)))
