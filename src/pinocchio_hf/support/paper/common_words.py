"""Checks that let common words through."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from ...text.lexicon import lemma, stopwords
from ..checks import Candidate, Check

_CONTEXT_TOKENS = 48


@dataclass(frozen=True)
class Stopword(Check):
    """The token is a stop word."""

    def passes(self, candidate: Candidate) -> bool:
        return candidate.text.strip().lower() in stopwords()


@dataclass(frozen=True)
class MaskedModelGuess(Check):
    """A masked language model, which has not seen the source, would write the same word."""

    model: str = "FacebookAI/roberta-base"
    count: int = 5
    least_probability: float = 0.01

    def load(self) -> None:
        _masked_model(self.model)

    def passes(self, candidate: Candidate) -> bool:
        guesses = _guesses(self, candidate.vocabulary.decode(candidate.prefix))
        return lemma(candidate.text.strip()) in guesses


@cache
def _masked_model(name: str) -> tuple[Any, Any]:
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    from ...runtime.linear import accelerate_linear_layers

    model = AutoModelForMaskedLM.from_pretrained(name)
    accelerate_linear_layers(model, None)
    return model, AutoTokenizer.from_pretrained(name)


@lru_cache(maxsize=256)
def _guesses(check: MaskedModelGuess, written: str) -> frozenset[str]:
    import torch

    model, tokenizer = _masked_model(check.model)
    context = tokenizer.encode(written, add_special_tokens=False, verbose=False)[-_CONTEXT_TOKENS:]
    # With one mask at the very end, the model guesses nothing but closing punctuation.
    ids = [tokenizer.cls_token_id, *context, *[tokenizer.mask_token_id] * 4, tokenizer.sep_token_id]
    with torch.no_grad():
        logits = model(torch.tensor([ids])).logits[0, len(context) + 1]
    probabilities, tokens = (part.tolist() for part in logits.softmax(-1).topk(check.count))
    return frozenset(
        lemma(tokenizer.decode(token).strip())
        for token, probability in zip(tokens, probabilities, strict=True)
        if probability > check.least_probability
    )
