"""`pipeline()`, and the way to give its tasks back to `transformers.pipeline()`."""

import os
from typing import Any

import transformers.pipelines
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from .. import pointer  # noqa: F401  (It registers its models with the Auto classes.)
from .languages import TRANSLATION_TASK, TranslationPipeline
from .text2text import SummarizationPipeline, Text2TextGenerationPipeline

TASKS = {
    kind.default_task: kind
    for kind in (SummarizationPipeline, Text2TextGenerationPipeline, TranslationPipeline)
}
_HUB_ARGUMENTS = {"cache_dir", "local_files_only", "revision", "token", "trust_remote_code"}


def pipeline(
    task: str = "summarization",
    model: Any = None,
    config: Any = None,
    tokenizer: Any = None,
    *,
    adapter: str | os.PathLike[str] | None = None,
    dtype: Any = None,
    torch_dtype: Any = None,
    device_map: Any = None,
    model_kwargs: dict[str, Any] | None = None,
    use_fast: bool = True,
    **kwargs: Any,
) -> Text2TextGenerationPipeline:
    """A pipeline as in transformers 4, whose output is supported by its input.

    `model` is a name, a folder, a model or a constrained model. `policy`, `prompt` and `precision`
    are those of `constrain()`, and `adapter` is a PEFT adapter's name or folder. Any argument of a
    call may be given here, as its default.
    """
    kind = TASKS.get("translation" if TRANSLATION_TASK.fullmatch(task) else task)
    if kind is None:
        raise ValueError(
            f"unsupported task {task!r}: choose {', '.join(TASKS)} or translation_xx_to_yy"
        )
    loading = {name: kwargs.pop(name) for name in _HUB_ARGUMENTS & kwargs.keys()}
    loading |= model_kwargs or {}
    hub = {name: loading[name] for name in _HUB_ARGUMENTS & loading.keys()}
    dtype = dtype or torch_dtype
    model = kind.default_model if model is None else model

    if isinstance(model, str | os.PathLike):
        name = os.fspath(model)
        if isinstance(config, str):
            config = AutoConfig.from_pretrained(config, **hub)
        given = {"config": config, "dtype": dtype, "device_map": device_map}
        loading |= {key: value for key, value in given.items() if value is not None}
        model = _load(name, loading)
        if adapter is not None:
            model.load_adapter(os.fspath(adapter))
        if "device_map" in loading and not hasattr(model, "hf_device_map"):
            kwargs.setdefault("device", model.device)
    elif adapter is not None:
        raise ValueError("adapter would change the model that you passed: load it there yourself")
    else:
        name = model.name_or_path

    if tokenizer is None:
        processor = getattr(model, "processor", None)
        tokenizer = processor.vocabulary.tokenizer if processor else name
    if isinstance(tokenizer, str | os.PathLike):
        if not tokenizer:
            raise ValueError("this model was not loaded by name, so pass its tokenizer= too")
        tokenizer = AutoTokenizer.from_pretrained(tokenizer, use_fast=use_fast, **hub)
    return kind(model, tokenizer, task=task, **kwargs)


def _load(name: str, options: dict[str, Any]) -> Any:
    try:
        return AutoModelForSeq2SeqLM.from_pretrained(name, **options)
    except ValueError as error:
        if "Unrecognized configuration class" not in str(error):
            raise
    return AutoModelForCausalLM.from_pretrained(name, **options)


class _Aliases(dict[str, str]):
    """Also takes any `translation_xx_to_yy`, which are too many to list."""

    def __contains__(self, task: object) -> bool:
        return super().__contains__(task) or bool(TRANSLATION_TASK.fullmatch(str(task)))

    def __missing__(self, task: str) -> str:
        if task not in self:
            raise KeyError(task)
        return "translation"


def register_pipelines() -> None:
    """Make `transformers.pipeline()` build the three tasks again."""
    registry = transformers.pipelines.PIPELINE_REGISTRY
    registry.task_aliases = _Aliases(registry.task_aliases)
    for task, kind in TASKS.items():
        getattr(transformers.pipelines, "REMOVED_TASKS", {}).pop(task, None)
        # Not register_pipeline(): save_pretrained() would then mark the model as remote code.
        registry.supported_tasks[task] = {
            "impl": kind,
            "pt": (AutoModelForSeq2SeqLM, AutoModelForCausalLM),
            "default": {"model": (kind.default_model, "main")},
            "type": "text",
        }
