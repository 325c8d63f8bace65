"""Any entailment `CrossEncoder` of sentence-transformers."""

from typing import Any

import torch

from ..interface import Verdict
from .base import OutsideChecker, window_of
from .labels import Label, telling_label, unknown_labels

# Longer inputs take more memory than most machines have.
_LONGEST = 8192


class CrossEncoderChecker(OutsideChecker):
    def __init__(self, encoder: Any) -> None:
        labels = encoder.config.id2label
        label = telling_label(labels)
        if label is None and getattr(encoder, "num_labels", len(labels)) > 1:
            raise unknown_labels(labels)
        self._label = label or Label(0)
        # `predict` cuts at this length. Older versions have only `max_length`.
        limit = encoder.max_seq_length if hasattr(encoder, "max_seq_length") else encoder.max_length
        if not limit or limit > 1_000_000:
            limit = max(getattr(encoder.config, "max_position_embeddings", 0), 0) or 512
        prompts = getattr(encoder, "prompts", None) or {}
        prompt = prompts.get(getattr(encoder, "default_prompt_name", None)) or ""
        window = window_of(encoder.model, min(limit, _LONGEST))
        super().__init__(encoder, encoder.tokenizer, window, prompt)

    def _read_batch(self, pairs: list[tuple[str, str]]) -> list[Verdict]:
        # Some versions of `predict` keep the activation that they are given.
        activation = self.model.activation_fn
        try:
            logits = self.model.predict(
                pairs,
                batch_size=len(pairs),
                activation_fn=torch.nn.Identity(),
                convert_to_tensor=True,
                show_progress_bar=False,
            )
        finally:
            self.model.activation_fn = activation
        logits = logits.float().reshape(len(pairs), -1)
        every = logits.sigmoid() if logits.shape[1] == 1 else logits.softmax(-1)
        scores = every[:, self._label.position]
        return [
            Verdict(score) for score in (1 - scores if self._label.against else scores).tolist()
        ]
