"""What the model is asked, in training and in use."""

import re
from collections.abc import Callable
from typing import Any

from .selection import Selection

PROMPT = '{text}\n\nWrite a sentence that defines "{concept}".'
#: In training, and for a model with no limit of its own.
MAX_SOURCE_TOKENS = 1024


def fill(prompt: str, concept: str, text: str) -> str:
    values = {"{text}": text, "{concept}": concept}
    return re.sub(r"\{text\}|\{concept\}", lambda field: values[field[0]], prompt)


def fits(prompt: str, tokenizer: Any, size: int) -> Callable[[Selection], bool]:
    """A test of whether a selection comes to at most `size` tokens in the prompt."""

    def test(selection: Selection) -> bool:
        text = fill(prompt, selection.names.concept, selection.text)
        return len(tokenizer(text, verbose=False)["input_ids"]) <= size

    return test
