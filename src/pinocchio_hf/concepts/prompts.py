"""What the model is asked, in training and in use, and how a definition may be begun for it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from .names import Names, is_plural
from .selection import Selection

PROMPT = '{text}\n\nWrite a sentence that defines "{concept}".'
#: For an answer that is begun for the model. Asked this alone, it answers with a fragment.
QUESTION = "{text}\n\nAccording to the text, what is the definition of {concept}?"
#: In training, and for a model with no limit of its own.
MAX_SOURCE_TOKENS = 1024
_ACTIVITY = ("ing", "tion", "sion", "ment", "sis", "ence", "val")
# A name that is plural in this share of its uses is a thing that can be counted.
_COUNTED = 0.25


def fill(prompt: str, concept: str, text: str) -> str:
    values = {"{text}": text, "{concept}": concept}
    return re.sub(r"\{text\}|\{concept\}", lambda field: values[field[0]], prompt)


def fits(prompts: Sequence[str], tokenizer: Any, size: int) -> Callable[[Selection], bool]:
    """A test of whether a selection comes to at most `size` tokens in each of the prompts."""

    def test(selection: Selection) -> bool:
        texts = [fill(prompt, selection.names.concept, selection.text) for prompt in prompts]
        return max(map(len, tokenizer(texts, verbose=False)["input_ids"])) <= size

    return test


def openings(selection: Selection) -> list[str]:
    """The first words of a definition, with the concept spelt as the passages spell it."""
    concept = selection.names.concept
    uses = Counter(re.findall(Names(concept).pattern, selection.text))
    plurals = [use for use in uses if is_plural(use)]
    counted = sum(uses[use] for use in plurals) > _COUNTED * uses.total()
    spellings = plurals if counted else list(uses) or [concept]
    name = max(spellings, key=lambda use: (not use.istitle(), uses[use]))
    subject = name[0].upper() + name[1:] if name.split()[0].islower() else name
    if counted:
        return [f"{subject} are", f"{subject} are used to"]
    purpose = "the task of" if name.endswith(_ACTIVITY) else "used to"
    return [f"{subject} is", f"{subject} is a", f"{subject} is {purpose}"]
