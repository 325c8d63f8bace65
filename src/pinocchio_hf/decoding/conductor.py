"""Runs every input's plan side by side, so that their searches and checks share batches."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from transformers import GenerationConfig

from ..checking.questions import Question, answer
from ..runtime.architectures import hears
from ..runtime.cross_attention import cross_attention, rows_of
from ..runtime.decoder import Decoder
from ..runtime.hearing import listen
from ..runtime.reading import Prompts, Reading
from ..runtime.stand_in import StandIn
from .call import Call
from .criteria import DeadEndCriteria
from .lane import Lane
from .plan import Output, plan
from .round import Round
from .search import Attempt, Search
from .sources import read_inputs, word_positions

if TYPE_CHECKING:
    from .processor import SupportedLogitsProcessor

_SEARCH_SETTINGS = (
    "num_beams num_return_sequences do_sample length_penalty early_stopping "
    "bos_token_id eos_token_id pad_token_id"
).split()


class Conductor:
    def __init__(
        self, processor: "SupportedLogitsProcessor", twin: Any, call: Call, source: Any
    ) -> None:
        self._processor, self._twin, self._call = processor, twin, call
        self._limits = call.limits()
        policy, inputs = processor.policy, read_inputs(processor, twin, call, source)
        self._decoder = Decoder(
            twin,
            _reading(twin, call),
            word_positions(inputs, call).to(twin.device),
            processor.vocabulary.full_stop,
            detailed=bool(policy.checks or policy.required),
        )
        lanes_per_input = call.rows_per_input // self._limits.beams
        self._starts = [each.start for each in inputs]
        self._inputs = [index for index in range(len(inputs)) for _ in range(lanes_per_input)]
        self._lanes = [
            Lane(inputs[index], twin.get_input_embeddings(), self._decoder, index, call)
            for index in self._inputs
        ]

    def run(self) -> list[list[Output]]:
        """Each input's `num_return_sequences` outputs."""
        with closing(self._decoder):
            return self._run()

    def _run(self) -> list[list[Output]]:
        self._width = self._decoder.begin(self._starts)
        self._stand_in = self._make_stand_in()
        if hears(self._twin):
            self._listen()
        count = self._call.config.num_return_sequences if self._limits.beams > 1 else 1
        plans = [plan(lane, count) for lane in self._lanes]
        searches: dict[int, Search] = {}
        questions: dict[int, list[Question]] = {}
        outputs: dict[int, list[Output]] = {}

        def resume(lane: int, reply: Any) -> None:
            try:
                need = plans[lane].send(reply)
            except StopIteration as end:
                outputs[lane] = end.value
            else:
                if isinstance(need, Attempt):
                    searches[lane] = Search(need, self._limits)
                else:
                    questions[lane] = need

        for lane in range(len(plans)):
            resume(lane, None)
        while questions or searches:
            if questions:
                self._answer(questions, resume)
            else:
                self._search(searches, resume)
        by_input: list[list[Output]] = [[] for _ in self._starts]
        for lane, index in enumerate(self._inputs):
            by_input[index] += outputs[lane]
        return by_input

    def _answer(
        self, questions: dict[int, list[Question]], resume: Callable[[int, Any], None]
    ) -> None:
        asked = dict(questions)
        questions.clear()
        assert self._processor.checker is not None
        verdicts = iter(answer(self._processor.checker, [q for own in asked.values() for q in own]))
        for lane, own in asked.items():
            resume(lane, [next(verdicts) for _ in own])

    def _search(self, searches: dict[int, Search], resume: Callable[[int, Any], None]) -> None:
        call = self._call
        masked = any(lane.policy.checks_tokens for lane in self._lanes) or not call.config.do_sample
        round_ = Round(searches, self._inputs, self._decoder, self._width, call, masked)
        with self._processor.serving(round_):
            self._stand_in.run(
                round_.forward,
                call.starts,
                logits_processor=[self._processor],
                stopping_criteria=[DeadEndCriteria(self._processor)],
            )
        round_.close()
        for lane in [lane for lane, search in searches.items() if search.over]:
            resume(lane, searches.pop(lane))

    def _make_stand_in(self) -> StandIn:
        config = self._call.config
        stand_in = StandIn(self._width, self._call.prompt_ids.device)
        # The call's other settings already live in its processors and criteria.
        settings = {name: getattr(config, name) for name in _SEARCH_SETTINGS}
        settings |= {"max_length": self._limits.max_length, "use_cache": False}
        own = stand_in.generation_config = GenerationConfig()
        vars(own).update(settings, top_k=0 if config.do_sample else None)
        return stand_in

    def _listen(self) -> None:
        call = self._call
        for lane, index in zip(self._lanes, self._inputs, strict=True):
            features = None if call.inputs is None else call.inputs[index]
            lane.sound = listen(features, lane.start, self._decoder.known[index], call.config)


def _reading(twin: Any, call: Call) -> Reading:
    if not call.has_encoder:
        return Prompts(twin, call.per_input(call.prompt_ids), call.source_mask)
    encoded = rows_of(call.model_arguments["encoder_outputs"], slice(0, None, call.rows_per_input))
    return cross_attention(twin, encoded, call.source_mask)
