"""Generation arguments: a checkpoint's, a pipeline's and a call's, laid over one another."""

from typing import Any

Settings = dict[str, Any]

# Two ways to say one thing. generate() lets the second win, whoever gave it.
_RIVALS = ({"max_length", "max_new_tokens"}, {"min_length", "min_new_tokens"})
# Ours, and the target language. A config says nothing of them.
_BESIDE_CONFIG = {"logits_processor", "on_error", "max_sentences", "forced_bos_token_id"}


def overlay(*layers: Settings) -> Settings:
    """Later layers win, and a `generation_config` replaces all that lies under it."""
    merged: Settings = {}
    for layer in layers:
        if layer.get("generation_config") is not None:
            merged = {key: merged[key] for key in merged.keys() & _BESIDE_CONFIG}
        for names in _RIVALS:
            if names & layer.keys():
                merged = {key: value for key, value in merged.items() if key not in names}
        merged.update(layer)
    return merged


def task_defaults(model: Any, task: str) -> tuple[str, Settings]:
    """The prefix and the generation arguments that a checkpoint names for a task."""
    settings = dict((getattr(model.config, "task_specific_params", None) or {}).get(task, {}))
    prefix = settings.pop("prefix", None) or getattr(model.config, "prefix", None) or ""
    return prefix.lstrip(), settings


def first_set(model: Any, settings: Settings, *names: str) -> Any:
    """The value given for one of these arguments, else the model's own, else None."""
    configs = [settings.get("generation_config"), model.generation_config]
    layers = [settings, *(vars(config) for config in configs if config is not None)]
    return next((layer[name] for layer in layers for name in names if layer.get(name)), None)
