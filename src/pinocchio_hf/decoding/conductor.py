"""Runs every input's plan side by side, so that their searches and checks share batches."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor
from transformers import GenerationConfig, GenerationMixin

from ..runtime.decoder import Decoder
from ..runtime.twin import shallow_copy
from ..support.questions import Question
from ..support.source import Source
from .call import Call
from .criteria import DeadEndCriteria
from .lane import Lane
from .plan import Output, plan
from .round import Round
from .search import Attempt, Search
from .sources import read_sources, word_positions

if TYPE_CHECKING:
    from .processor import SupportedLogitsProcessor

_SEARCH_SETTINGS = (
    "num_beams num_return_sequences do_sample length_penalty early_stopping "
    "bos_token_id eos_token_id pad_token_id decoder_start_token_id"
).split()


class Conductor:
    def __init__(
        self, processor: "SupportedLogitsProcessor", twin: Any, call: Call, source: Any
    ) -> None:
        self._processor, self._twin, self._call = processor, twin, call
        self._limits = call.limits()
        arguments, policy = call.model_arguments, processor.policy
        encoded = arguments["encoder_outputs"]
        self._encoded = type(encoded)(last_hidden_state=call.per_input(encoded[0]))
        mask = arguments.get("attention_mask")
        mask = None if mask is None else call.per_input(mask)
        self._starts = [tuple(row) for row in call.per_input(call.prompt_ids).tolist()]
        sources = read_sources(processor, twin, call.source_ids, mask, source, self._starts)
        self._decoder = Decoder(
            twin,
            self._encoded,
            mask,
            self._word_positions(sources),
            processor.vocabulary.full_stop,
            detailed=bool(policy.checks or policy.required),
        )
        lanes_per_input = call.rows_per_input // self._limits.beams
        self._inputs = [index for index in range(len(sources)) for _ in range(lanes_per_input)]
        self._lanes = [
            Lane(
                policy,
                sources[index],
                processor.vocabulary,
                twin.get_input_embeddings(),
                self._starts[index],
                self._decoder.known[index],
                call,
            )
            for index in self._inputs
        ]

    def run(self) -> list[list[Output]]:
        """Each input's `num_return_sequences` outputs."""
        with closing(self._decoder):
            return self._run()

    def _run(self) -> list[list[Output]]:
        self._width = self._decoder.begin(self._starts)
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
        answers = self._processor.checker.answer(list(asked.values()))
        for lane, answer in zip(asked, answers, strict=True):
            resume(lane, answer)

    def _search(self, searches: dict[int, Search], resume: Callable[[int, Any], None]) -> None:
        call = self._call
        rules, warpers = call.split_processors()
        masked = self._processor.policy.checks_tokens or not call.config.do_sample
        round_ = Round(
            searches, self._inputs, self._decoder, self._width, warpers, call.criteria, masked
        )
        front = shallow_copy(self._twin)
        front.forward = round_.forward
        # The caller's hooks run on the twin, where the model is computed.
        front._forward_hooks.clear()
        front._forward_pre_hooks.clear()
        # The call's other settings already live in its processors and criteria.
        front.generation_config = GenerationConfig()
        settings = {name: getattr(call.config, name) for name in _SEARCH_SETTINGS}
        vars(front.generation_config).update(
            settings, max_length=self._limits.max_length, use_cache=False
        )
        if call.config.do_sample:
            front.generation_config.top_k = 0
        with self._processor.serving(round_):
            GenerationMixin.generate(
                front,
                encoder_outputs=type(self._encoded)(last_hidden_state=self._encoded[0][:, :1]),
                decoder_input_ids=call.per_input(call.prompt_ids),
                logits_processor=[*rules, self._processor],
                stopping_criteria=[DeadEndCriteria(self._processor)],
            )
        round_.close()
        for lane in [lane for lane, search in searches.items() if search.over]:
            resume(lane, searches.pop(lane))

    def _word_positions(self, sources: list[Source]) -> Tensor:
        states = self._encoded[0]
        if self._call.source_ids is None:
            return states.new_ones(states.shape[:2], dtype=torch.bool)
        rows = [word_positions(self._processor, self._twin, s.encoded.tokens) for s in sources]
        return torch.tensor(rows, device=states.device)
