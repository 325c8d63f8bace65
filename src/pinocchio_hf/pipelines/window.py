"""What a model reads at once, and how a longer text is cut or split to fit."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from os.path import commonprefix
from typing import Any

from ..aliases import Span
from ..runtime.architectures import input_limit
from ..text.sentences import split_sentences, trim

#: One row for a model, unpadded: `input_ids`, and whatever else its tokenizer gives.
Inputs = dict[str, list[int]]
_PER_TOKEN = {"attention_mask", "token_type_ids"}
_DEFAULT_SIZE = 1024
_LARGEST_SANE_SIZE = 16_384  # A tokenizer with no limit reports 1e30.
_LEAST_ROOM = 16
# Text beyond this cannot be in a window, unless it is mostly white space, so is not encoded.
_MOST_CHARACTERS_PER_TOKEN = 64
# Sentences differ in length, so even parts cannot all be full.
_FILL = 0.95


def window_for(model: Any, tokenizer: Any, template: str) -> "Window":
    limit, stated = input_limit(model), tokenizer.model_max_length
    size = limit or max(_DEFAULT_SIZE, stated if stated <= _LARGEST_SANE_SIZE else 0)
    is_chat = not model.config.is_encoder_decoder and bool(tokenizer.chat_template)
    if is_chat:
        turn = [{"role": "user", "content": template}]
        template = tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True)
    if not model.config.is_encoder_decoder:
        size = min(size * 3 // 4, _LARGEST_SANE_SIZE)  # The output shares its positions.
    before, _, after = template.partition("{text}")
    return Window(tokenizer, size, before, after, adds_special_tokens=not is_chat)


@dataclass(frozen=True)
class Window:
    """`size` tokens, shared between a text and the instructions `before` and `after` it."""

    tokenizer: Any
    size: int
    before: str = ""
    after: str = ""
    #: A chat template writes its own.
    adds_special_tokens: bool = True

    def inputs(self, text: str) -> Inputs:
        encoded = self.tokenizer(
            self.before + text + self.after,
            add_special_tokens=self.adds_special_tokens,
            verbose=False,
        )
        return {name: encoded[name] for name in encoded.keys() - _PER_TOKEN}

    def encode(self, text: str) -> list[int]:
        return self.inputs(text)["input_ids"]

    def fits(self, text: str) -> bool:
        return len(self.encode(text)) <= self.size

    def room(self) -> int:
        """The tokens left for the text."""
        room = self.size - len(self.encode(""))
        if room < _LEAST_ROOM:
            raise ValueError(f"the prompt leaves no room for text in {self.size} tokens")
        return room

    def truncate(self, text: str) -> tuple[Inputs, int]:
        """As much text as fits, instructions kept, and the characters that they hold."""
        self.room()
        text = text[: self.size * _MOST_CHARACTERS_PER_TOKEN]
        inputs = self.inputs(text)
        ids = inputs["input_ids"]
        closing = len(commonprefix([ids[::-1], self.encode("")[::-1]]))  # type: ignore[list-item]
        read = bisect_right(range(1, len(text)), False, key=lambda end: not self.fits(text[:end]))
        if len(ids) <= self.size:
            return inputs, len(text)
        return inputs | {"input_ids": ids[: self.size - closing] + ids[len(ids) - closing :]}, read

    def split(self, text: str) -> list[Span]:
        """The ranges of consecutive parts of about equal length, each of which fits."""
        room = self.room()
        pieces = list(self._pieces(text, room))
        left, first, start, parts = sum(size for _, size in pieces), 0, 0, []
        while first < len(pieces):
            target = left / max(1, math.ceil(left / (room * _FILL)))
            last, taken = first + 1, pieces[first][1]
            while last < len(pieces) and taken + pieces[last][1] / 2 <= target:
                taken += pieces[last][1]
                last += 1
            # Tokens can merge or part at a seam, so only the joined text settles it.
            while not self.fits((part := "".join(p for p, _ in pieces[first:last])).strip()):
                last -= 1
                if last == first:
                    raise ValueError(f"cannot split {part[:40]!r} into parts of {room} tokens")
                taken -= pieces[last][1]
            if part.strip():
                parts.append(trim(text, start, start + len(part)))
            left, first, start = left - taken, last, start + len(part)
        return parts

    def _pieces(self, text: str, room: int) -> Iterator[tuple[str, int]]:
        """Sentences with their sizes; one too long for a part comes a few words at a time."""
        width = room // 8
        few_words = re.compile(rf".{{1,{width}}}(?!\S)|.\S{{0,{width}}}", re.DOTALL)
        for start, end in pairwise([0, *(end for _, end in split_sentences(text))]):
            sentence = text[start:end]
            if (size := self._count(sentence)) <= room * _FILL:
                yield sentence, size
            else:
                yield from ((words, self._count(words)) for words in few_words.findall(sentence))

    def _count(self, text: str) -> int:
        return len(self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])
