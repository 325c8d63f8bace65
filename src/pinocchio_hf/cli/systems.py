"""The systems that `evaluate` runs: plain decoding, two baselines built on it, and policies."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from ..metrics import nearest_sentence
from ..policy import Policy
from .journal import Result
from .loading import generation_from, load_pipeline, run_pipeline
from .options.evaluate import BASELINES
from .reading import Row


class Systems:
    """One set of weights, prompt and generation settings, for all of them."""

    def __init__(self, args: Namespace, policies: dict[str, Policy]) -> None:
        self.args = args
        self.settings = generation_from(args)
        self.plain = load_pipeline(args, Policy.named("off"))
        self.careful = {name: load_pipeline(args, p, self.plain) for name, p in policies.items()}

    def __call__(self, rows: list[Row]) -> list[Result]:
        """For each row, the fields of each system's `Output`. One failure fails the batch."""
        columns = dict(self._outputs([row.texts[0] for row in rows]))
        return [{"outputs": {k: v[n] for k, v in columns.items()}} for n in range(len(rows))]

    def _outputs(self, sources: list[str]) -> Iterator[tuple[str, list[Result]]]:
        plain, penalty, copy = (name in self.args.against for name in BASELINES)
        if plain or copy:
            beams = self._texts(sources, num_return_sequences=self._beam_count())
            if plain:
                yield "plain", [{"text": texts[0]} for texts in beams]
            if copy:
                copied = map(nearest_sentence, sources, beams)
                yield "copy", [{"text": text, "origins": ["copied"]} for text in copied]
        if penalty:
            # In a batch, transformers rewards the padding as if it were source text.
            beams = self._texts(sources, encoder_repetition_penalty=self.args.penalty, batch_size=1)
            yield "penalty", [{"text": texts[0]} for texts in beams]
        for name, summarize in self.careful.items():
            yield name, [_output(first["report"]) for first, *_ in self._run(summarize, sources)]

    def _texts(self, sources: list[str], **settings: Any) -> list[list[str]]:
        rows = self._run(self.plain, sources, **settings)
        return [[result["summary_text"] for result in row] for row in rows]

    def _run(self, summarize: Any, sources: list[str], **changes: Any) -> list[list[Result]]:
        settings = self.settings | changes | {"return_report": True}
        results = run_pipeline(summarize, sources, self.args.seed, **settings)
        rows = [result if isinstance(result, list) else [result] for result in results]
        for first, *_ in rows:
            if "error" in first:
                raise ValueError(first["error"])
        return rows

    def _beam_count(self) -> int:
        from ..settings import task_defaults

        model = self.plain.model
        settings = task_defaults(model, self.plain.task)[1] | self.settings
        return settings.get("num_beams") or model.generation_config.num_beams or 1


def _output(report: Any) -> Result:
    origins = [sentence.origin for sentence in report.sentences]
    return {"text": report.text, "backtracks": report.backtracks, "origins": origins}
