"""The pipeline classes, with the arguments and result keys that they had in transformers 4."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import islice
from typing import Any

from torch.utils.data import Dataset
from transformers import Pipeline

from ..decoding.mixin import constrain
from ..decoding.processor import SupportedLogitsProcessor
from ..policy import Policy
from ..runtime.architectures import output_limit
from ..settings import Settings, first_set, overlay, task_defaults
from .document import Document, prepare, prepare_translation
from .summaries import summarise
from .translations import translate
from .window import Window, window_for
from .writer import Output, Writer

Result = dict[str, Any]

_RESULT_ARGUMENTS = {"clean_up_tokenization_spaces", "return_report", "return_tensors"}
# As in transformers 4, where nobody sets a length.
_DEFAULT_NEW_TOKENS = 256
_LONGEST_REQUEST = 200
# Accepted by transformers 4, and of no effect on a result.
_IDLE_ARGUMENTS = {"framework", "num_workers", "return_text"}


class Text2TextGenerationPipeline(Pipeline):
    """Generates from texts, and writes only what they support."""

    default_task = "text2text-generation"
    default_model = "google-t5/t5-base"
    return_name = "generated"
    #: None leaves it to the model's type and each input's request.
    default_policy: str | None = None
    #: For a decoder-only model, which has no task of its own.
    default_instruction = "{text}"
    _translates = False

    # `_pipeline_calls_generate` stays off: it would lay its defaults over the checkpoint's.
    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_video_processor = False
    _load_feature_extractor = False

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        policy: str | Policy | None = None,
        prompt: str | None = None,
        precision: str | None = None,
        task: str = "",
        **kwargs: Any,
    ) -> None:
        super().__init__(model, tokenizer, task=task or self.default_task, **kwargs)
        if given := getattr(model, "processor", None):
            policy = policy or (None if given.chooses_policy else given.policy)
            prompt, precision = prompt or given.prompt, precision or given.precision
        policy = policy or self.default_policy
        self.model = constrain(model, tokenizer, policy, prompt=prompt, precision=precision)
        prefix, self._task_settings = task_defaults(model, self.task)
        usual = prefix + "{text}" if model.config.is_encoder_decoder else self.default_instruction
        self.window = window_for(model, tokenizer, prompt or usual)

    def __call__(self, inputs: Any, *, batch_size: int | None = None, **kwargs: Any) -> Any:
        """Results for a text or a list of them; lazily for a generator or a torch `Dataset`.

        Each has the text, `abstained`, and a `reason` if it did. `return_report=True` adds a
        `report`. `on_error="record"` gives a failed input an `error` and goes on.
        `truncation=True` reads only the start of a long text. `max_sentences` limits the output.
        Other arguments go to `generate()`.
        """
        reading, writing, showing = self._sanitize_parameters(**kwargs)
        size = self._batch_size if batch_size is None else batch_size
        if size is not None and size < 1:
            raise ValueError(f"batch_size must be at least 1, not {size}")
        reading, showing = self._preprocess_params | reading, self._postprocess_params | showing
        window, task_settings = self._task_for(reading)
        settings = overlay(task_settings, self._forward_params, writing)
        on_error = settings.pop("on_error", "raise")
        writer = self._writer(settings, size)

        def run(texts: list[Any]) -> list[list[Result]]:
            try:
                documents = [
                    self.preprocess(t, window=window, writer=writer, **reading) for t in texts
                ]
                written = self.forward(documents, writer=writer)
            except Exception as error:
                if on_error == "raise":
                    raise
                if len(texts) > 1:
                    return [run([text])[0] for text in texts]
                return [[self._failure(texts[0], error, writer.processor.policy.name, showing)]]
            return [self.postprocess(outputs, **showing) for outputs in written]

        if isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable | Dataset):
            return run([inputs])[0]
        stream = (results for batch in _batches(inputs, size or 1) for results in run(batch))
        if isinstance(inputs, Dataset) or not isinstance(inputs, Sized):
            return stream
        rows = list(stream)
        return [row[0] for row in rows] if all(len(row) == 1 for row in rows) else rows

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[Settings, Settings, Settings]:
        writing = kwargs.pop("generate_kwargs", {}) | kwargs
        writing = {key: value for key, value in writing.items() if key not in _IDLE_ARGUMENTS}
        if writing.get("on_error", "raise") not in ("raise", "record"):
            raise ValueError(f"on_error must be 'raise' or 'record', not {writing['on_error']!r}")
        reading = {}
        if (truncation := writing.pop("truncation", None)) is not None:
            reading["truncation"] = truncation not in (False, "do_not_truncate")
        if stop := writing.pop("stop_sequence", None):
            writing["stop_strings"] = [stop]
        showing = {name: writing.pop(name) for name in _RESULT_ARGUMENTS & writing.keys()}
        return reading, writing, showing

    def _task_for(self, reading: Settings) -> tuple[Window, Settings]:
        """A call's window and its task's settings. It takes what it uses out of `reading`."""
        return self.window, self._task_settings

    def preprocess(
        self,
        text: object,
        truncation: bool = False,
        window: Window | None = None,
        writer: Writer | None = None,
    ) -> Document:
        window, processor = window or self.window, (writer or self.model).processor
        request = window.before + (text[:_LONGEST_REQUEST] if isinstance(text, str) else "")
        translating = processor.policy_for(request).translated_numbers or self._translates
        return (prepare_translation if translating else prepare)(text, window, truncation)

    def _forward(self, documents: list[Document], writer: Writer) -> list[list[Output]]:
        written = {
            True: iter(translate([d for d in documents if d.is_translated], writer)),
            False: iter(summarise([d for d in documents if not d.is_translated], writer)),
        }
        return [next(written[document.is_translated]) for document in documents]

    def postprocess(
        self,
        outputs: list[Output],
        return_report: bool = False,
        return_tensors: bool = False,
        clean_up_tokenization_spaces: bool = False,
    ) -> list[Result]:
        results = []
        for output in outputs:
            report, text = output.report, output.report.text
            if clean_up_tokenization_spaces:
                text = self.tokenizer.clean_up_tokenization(text)
            key, value = ("token_ids", output.ids) if return_tensors else ("text", text)
            result: Result = {f"{self.return_name}_{key}": value, "abstained": report.abstained}
            if report.abstained:
                result["reason"] = report.reason
            if return_report:
                result["report"] = report
            results.append(result)
        return results

    def _writer(self, settings: Settings, batch_size: int | None) -> Writer:
        model, own = self.model, self.model.processor
        processors = settings.get("logits_processor") or ()
        processor = next((p for p in processors if isinstance(p, SupportedLogitsProcessor)), own)
        limit = settings.pop("max_sentences", None)
        if not model.config.is_encoder_decoder:  # There, a length would count the prompt too.
            for bound in ("max", "min"):
                if length := settings.pop(f"{bound}_length", None):
                    settings[f"{bound}_new_tokens"] = length
        if not first_set(model, settings, "max_new_tokens", "max_length"):
            positions = output_limit(model)
            room = positions // 4 if positions else _DEFAULT_NEW_TOKENS
            settings["max_new_tokens"] = min(_DEFAULT_NEW_TOKENS, room)
        writer = Writer(model, self.tokenizer, processor, settings, batch_size)
        return writer if limit is None else writer.limited_to(limit)

    def _failure(self, text: object, error: Exception, policy: str, showing: Settings) -> Result:
        output = Output.abstention(text if isinstance(text, str) else "", policy, "error")
        return self.postprocess([output], **showing)[0] | {"error": str(error) or repr(error)}


class SummarizationPipeline(Text2TextGenerationPipeline):
    """Summarises texts of any length, and writes only what they support."""

    default_task = "summarization"
    default_model = "facebook/bart-large-cnn"
    return_name = "summary"
    default_policy = "grounded"
    default_instruction = "{text}\n\nSummarize the text above in a few sentences."


def _batches(items: Any, size: int) -> Iterator[list[Any]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
