"""`pipeline()`, and the way to give its tasks back to `transformers.pipeline()`."""

import os
from typing import Any

import transformers.pipelines
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from .text2text import SummarizationPipeline, Text2TextGenerationPipeline

TASKS = {kind.default_task: kind for kind in (SummarizationPipeline, Text2TextGenerationPipeline)}
_HUB_ARGUMENTS = {"cache_dir", "local_files_only", "revision", "token", "trust_remote_code"}


def pipeline(
    task: str = "summarization",
    model: Any = None,
    config: Any = None,
    tokenizer: Any = None,
    *,
    dtype: Any = None,
    torch_dtype: Any = None,
    device_map: Any = None,
    model_kwargs: dict[str, Any] | None = None,
    use_fast: bool = True,
    **kwargs: Any,
) -> Text2TextGenerationPipeline:
    """A pipeline as in transformers 4, whose output is supported by its input.

    `model` is a name, a folder, a model or a constrained model. `policy`, `prompt` and `precision`
    are those of `constrain()`. Any argument of a call may be given here, as its default.
    """
    if task not in TASKS:
        raise ValueError(f"unsupported task {task!r}: choose {' or '.join(map(repr, TASKS))}")
    loading = {name: kwargs.pop(name) for name in _HUB_ARGUMENTS & kwargs.keys()}
    loading |= model_kwargs or {}
    hub = {name: loading[name] for name in _HUB_ARGUMENTS & loading.keys()}
    dtype = dtype or torch_dtype
    model = TASKS[task].default_model if model is None else model

    if isinstance(model, str | os.PathLike):
        name = os.fspath(model)
        if isinstance(config, str):
            config = AutoConfig.from_pretrained(config, **hub)
        given = {"config": config, "dtype": dtype, "device_map": device_map}
        loading |= {key: value for key, value in given.items() if value is not None}
        model = AutoModelForSeq2SeqLM.from_pretrained(name, **loading)
        if "device_map" in loading and not hasattr(model, "hf_device_map"):
            kwargs.setdefault("device", model.device)
    else:
        name = model.name_or_path

    if tokenizer is None:
        processor = getattr(model, "processor", None)
        tokenizer = processor.vocabulary.tokenizer if processor else name
    if isinstance(tokenizer, str | os.PathLike):
        if not tokenizer:
            raise ValueError("this model was not loaded by name, so pass its tokenizer= too")
        tokenizer = AutoTokenizer.from_pretrained(tokenizer, use_fast=use_fast, **hub)
    return TASKS[task](model, tokenizer, task=task, **kwargs)


def register_pipelines() -> None:
    """Make `transformers.pipeline("summarization")` and `"text2text-generation"` work again."""
    for task, kind in TASKS.items():
        getattr(transformers.pipelines, "REMOVED_TASKS", {}).pop(task, None)
        # Not register_pipeline(): save_pretrained() would then mark the model as remote code.
        transformers.pipelines.PIPELINE_REGISTRY.supported_tasks[task] = {
            "impl": kind,
            "pt": (AutoModelForSeq2SeqLM,),
            "default": {"model": (kind.default_model, "main")},
            "type": "text",
        }
