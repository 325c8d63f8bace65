"""What each token means as text. Built once per tokenizer and filled as tokens are met."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ..text.lexicon import fold, plain_letters, stopwords


class Vocabulary:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.size = len(tokenizer)
        self.special = frozenset(tokenizer.all_special_ids)
        self._anchor = self.encode("a")
        self._texts: dict[int, str] = {}

    @cached_property
    def full_stop(self) -> tuple[int, ...]:
        return self.encode("a.")[len(self._anchor) :][-1:]

    @cached_property
    def function_tokens(self) -> list[int]:
        """The tokens of stop words and light punctuation."""
        text = f"A An The {' '.join(sorted(stopwords()))} said says a, a's a-a"
        return sorted(set(self.encode(text)) - self.special)

    def spellable(self, text: str, keep_accents: bool) -> str | None:
        """The text as this vocabulary writes it; None if a word or a symbol would be lost."""
        for form in [text] if keep_accents else [text, plain_letters(text)]:
            written = self.decode(self.encode(form)).strip()
            if "".join(fold(written).split()) == "".join(fold(text).split()):
                return written
        return None

    def text(self, token: int) -> str:
        """The text that a token adds, with its leading space if it starts a word."""
        if token not in self._texts:
            # Decoded alone, a token loses the space that says it starts a word.
            both = self.decode((*self._anchor, token))
            self._texts[token] = both[len(self.decode(self._anchor)) :]
        return self._texts[token]

    def decode(self, tokens: Sequence[int]) -> str:
        """Skips special tokens, and ids that only the model's wider logits or a trainer have."""
        known = [token for token in tokens if 0 <= token < self.size]
        return str(self.tokenizer.decode(known, skip_special_tokens=True))

    def read(self, tokens: Sequence[int]) -> str:
        """A source's text, with U+FFFD wherever the vocabulary lacked a character."""
        tokenizer = self.tokenizer
        unknown = tokenizer.unk_token_id
        if unknown not in tokens or unknown in (tokenizer.eos_token_id, tokenizer.pad_token_id):
            return self.decode(tokens)
        shown = [t for t in tokens if t == unknown or (t >= 0 and t not in self.special)]
        return str(tokenizer.decode(shown)).replace(tokenizer.unk_token, "\ufffd")

    def encode(self, text: str) -> tuple[int, ...]:
        encoded = self.tokenizer(text_target=text, add_special_tokens=False, verbose=False)
        return tuple(encoded["input_ids"])

    def encode_after(self, prefix: Sequence[int], words: str) -> tuple[int, ...]:
        """Tokens for words that follow `prefix`, after a space unless they open the text."""
        if not self.decode(prefix).strip():
            return self.encode(words)
        return self.encode(f"a {words}")[len(self._anchor) :]

    def boundaries(self, tokens: Sequence[int], offsets: Sequence[int]) -> list[int]:
        """For each offset in the decoded text, the fewest tokens whose text reaches it."""

        def reach(count: int) -> int:
            # A space may yet go: some tokenizers decode "a ." as "a.".
            return len(self.decode(tokens[:count]).rstrip("\ufffd "))

        return [bisect_left(range(len(tokens)), offset, key=reach) for offset in offsets]
