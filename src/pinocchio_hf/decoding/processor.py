"""The logits processor."""

import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from typing import Any

from torch import Tensor
from transformers import LogitsProcessor, LogitsProcessorList, StoppingCriteriaList

from ..checking.interface import Checker
from ..checking.loading import load_checker
from ..policy import Policy
from ..report import Report
from ..runtime.architectures import check_model, gives_attention, hears, translates
from ..runtime.fast import fast_twin
from ..runtime.following import lighten
from ..runtime.linear import check_precision
from ..support.paper.first_names import trained_pipeline
from ..support.prompt import asks_to_translate, check_prompt
from ..support.vocabulary import Vocabulary
from .call import Call, running_call, running_processors
from .conductor import Conductor
from .criteria import DeadEndCriteria
from .follower import Follower
from .output import Output, reports
from .round import Round


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.round: Round | None = None
        self.outputs: list[list[Output]] = []
        self.follower: Follower | None = None
        self.followed: Any = lambda: None


class SupportedLogitsProcessor(LogitsProcessor):
    """Admits only what the source supports.

    Under `BacktrackingMixin` it judges each step's candidates. Passed to a plain model it cannot
    step back, so it runs the same search ahead, at the first step, and admits only the result.
    One processor serves any number of calls and threads.
    """

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        policy: str | PathLike[str] | Policy | None = None,
        *,
        source: str | Sequence[str | Sequence[str]] | None = None,
        prompt: str | None = None,
        precision: str | None = None,
    ) -> None:
        check_model(model)
        self.policy = Policy.named(default_policy(model, tokenizer) if policy is None else policy)
        #: Whether the caller left the policy to us, so that an input's request may change it.
        self.chooses_policy = policy is None
        self._takes_requests = "t5" in model.config.model_type
        check_prompt(prompt)
        check_precision(precision)
        _check_fit(model, self.policy)
        self.source, self.prompt, self.precision = source, prompt, precision
        self.vocabulary = Vocabulary(tokenizer)
        self._device = model.device
        self._load()

    def _load(self) -> None:
        """Whatever cannot be loaded fails now. There is no falling back to weaker checks."""
        self._state = _ThreadState()
        self.checker: Checker | None = None
        if self.policy.checker is not None:
            self.checker = load_checker(self.policy.checker, self._device, self.precision)
        for check in self.policy.checks + self.policy.required:
            check.load()
        if self.policy.first_names and self.policy.spacy_model:
            trained_pipeline(self.policy.spacy_model)

    @property
    def reports(self) -> list[Report]:
        """One per input of this thread's last call."""
        return reports(self._state.outputs)

    @property
    def current_round(self) -> Round | None:
        return self._state.round

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        state = self._state
        if state.round is not None:
            return state.round.admit(input_ids, scores)
        processors = running_processors()
        if state.follower is None or processors is None or state.followed() is not processors:
            self.forget()
            model, call = running_call(input_ids)
            twin = fast_twin(model, self.precision)
            outputs = self.decode(twin, call, None)
            if call.returns_only_its_path:
                lighten(model, twin, call.model_arguments, call.config.num_beams, processors)
            state.follower, state.followed = Follower(outputs, call), weakref.ref(processors)
        return state.follower(input_ids, scores)

    def policy_for(self, text: str) -> Policy:
        """T5 both summarises and translates, as it is asked. Under a prompt, only that asks."""
        translating = self.chooses_policy and self._takes_requests
        if translating and asks_to_translate(self.prompt or text):
            return Policy.named("translation")
        return self.policy

    def forget(self) -> None:
        """A call that fails must not leave the reports of the one before."""
        self._state.outputs = []

    def decode(self, twin: Any, call: Call, source: Any) -> list[list[Output]]:
        """Search for a prepared call's outputs."""
        processors = [p for p in call.processors if p is not self]
        if any(isinstance(p, SupportedLogitsProcessor) for p in processors):
            raise ValueError("pass one SupportedLogitsProcessor, with all checks in its policy")
        if call.reads_attention and (call.source_ids is None or not gives_attention(twin)):
            raise ValueError("a pointer or coverage processor needs input_ids and cross-attention")
        criteria = [c for c in call.criteria if not isinstance(c, DeadEndCriteria)]
        call = replace(
            call,
            processors=LogitsProcessorList(processors),
            criteria=StoppingCriteriaList(criteria),
        )
        conductor = Conductor(self, twin, call, self.source if source is None else source)
        self._state.outputs = conductor.run()
        return self._state.outputs

    def keep(self, outputs: list[list[Output]]) -> None:
        """Makes these the outputs of this thread's last call."""
        self._state.outputs = outputs

    @contextmanager
    def serving(self, round_: Round) -> Iterator[None]:
        self._state.round = round_
        try:
            yield
        finally:
            self._state.round = None

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("_state", "checker")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._load()


def default_policy(model: Any, tokenizer: Any) -> str:
    return (
        "speech" if hears(model) else "translation" if translates(model, tokenizer) else "grounded"
    )


def _check_fit(model: Any, policy: Policy) -> None:
    if policy.max_no_speech is not None and not hears(model):
        raise ValueError(f"the policy {policy.name} is for Whisper, not {type(model).__name__}")
    if hears(model) and policy.needs_source:
        raise ValueError(f"the policy {policy.name} needs a source text: use speech for Whisper")
    if policy.needs_attention and not gives_attention(model):
        raise ValueError(
            f"the policy {policy.name} needs cross-attention weights, which cannot be read from "
            f"{type(model).__name__}: use grounded or words"
        )
