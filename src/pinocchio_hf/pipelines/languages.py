"""The translation pipeline, which tells each kind of model its languages in that model's way."""

import copy
import re
from dataclasses import replace
from typing import Any

from ..settings import Settings, task_defaults
from .text2text import Text2TextGenerationPipeline
from .window import Window

TRANSLATION_TASK = re.compile(r"translation(?:_([^\W_]+)_to_([^\W_]+))?")


class TranslationPipeline(Text2TextGenerationPipeline):
    """Translates texts of any length, and keeps their numbers."""

    default_task = "translation"
    return_name = "translation"
    default_policy = "translation"
    _translates = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._tokenizers: dict[tuple[str, str], tuple[Any, int]] = {}

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[Settings, Settings, Settings]:
        languages = {name: kwargs.pop(name, None) for name in ("src_lang", "tgt_lang")}
        reading, writing, showing = super()._sanitize_parameters(**kwargs)
        return reading | {k: v for k, v in languages.items() if v is not None}, writing, showing

    def _task_for(self, reading: Settings) -> tuple[Window, Settings]:
        named = TRANSLATION_TASK.fullmatch(self.task)
        source = reading.pop("src_lang", named and named[1])
        target = reading.pop("tgt_lang", named and named[2])
        if hasattr(self.tokenizer, "_build_translation_inputs"):
            tokenizer, first = self._multilingual(source, target)
            return replace(self.window, tokenizer=tokenizer), {"forced_bos_token_id": first}
        if not (self.model.config.is_encoder_decoder or self.model.processor.prompt):
            raise ValueError("give a decoder-only model a prompt that asks for the translation")
        tasks = getattr(self.model.config, "task_specific_params", None) or {}
        known = [task for task in tasks if task.startswith("translation_")]
        if not known or self.model.processor.prompt:
            return self.window, self._task_settings
        task = f"translation_{source}_to_{target}" if source or target else known[0]
        if task not in known:
            raise ValueError(f"this model knows {', '.join(known)}: for another, give a prompt")
        prefix, settings = task_defaults(self.model, task)
        return replace(self.window, before=prefix), settings

    def _multilingual(self, source: str | None, target: str | None) -> tuple[Any, int]:
        """A tokenizer of our own that is set to the source language, and the target's token."""
        if not source or not target:
            raise ValueError("this model knows many languages: pass src_lang and tgt_lang")
        if (source, target) not in self._tokenizers:
            tokenizer = copy.deepcopy(self.tokenizer)
            # Transformers 4's pipeline called this too. No public method finds the target's token.
            inputs = tokenizer._build_translation_inputs("", "pt", source, target)
            first = inputs["forced_bos_token_id"]
            if tokenizer.unk_token_id in (first, *inputs["input_ids"][0].tolist()):
                raise ValueError(f"{source} or {target} is not one of this model's language codes")
            self._tokenizers[source, target] = tokenizer, first
        return self._tokenizers[source, target]
