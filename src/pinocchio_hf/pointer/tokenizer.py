"""A word-level tokenizer whose vocabulary each source extends with its own unknown words."""

import copy
import json
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from transformers import BatchEncoding, PreTrainedTokenizer
from transformers.utils import to_py_obj

from .words import join_words, split_words

# In the order of the config's token ids. Text cannot spell them: brackets are tokens apart.
_SPECIAL = {
    "pad_token": "[PAD]",
    "unk_token": "[UNK]",
    "bos_token": "[START]",
    "eos_token": "[STOP]",
}
# Between the words of `unknown_words`, and as its padding.
_SEPARATOR = "\t"


class PointerGeneratorTokenizer(PreTrainedTokenizer):
    """A source's unknown words take the ids after the vocabulary's, in order of appearance.

    Their spelling travels with the ids, as UTF-8 in the input `unknown_words`.
    """

    vocab_files_names = {"vocab_file": "vocab.json"}
    model_input_names = ["input_ids", "attention_mask", "unknown_words"]

    def __init__(
        self, vocab_file: str | None = None, words: Iterable[str] = (), **kwargs: Any
    ) -> None:
        if vocab_file is not None:
            stored = json.loads(Path(vocab_file).read_bytes())
            words = sorted(stored, key=stored.get)
        self._words = list(dict.fromkeys([*_SPECIAL.values(), *words]))
        self._ids = {word: index for index, word in enumerate(self._words)}
        #: One source's unknown words, in a view from `for_input`.
        self._own: list[str] | None = None
        super().__init__(**(_SPECIAL | kwargs))

    @classmethod
    def from_texts(
        cls, texts: Iterable[str], vocab_size: int, **kwargs: Any
    ) -> "PointerGeneratorTokenizer":
        """With the commonest words. `vocab_size` includes four special tokens."""
        if vocab_size <= len(_SPECIAL):
            raise ValueError(
                f"the vocabulary must be larger than its {len(_SPECIAL)} special tokens"
            )
        counts = Counter(word for text in texts for word in split_words(text))
        common = counts.most_common(vocab_size - len(_SPECIAL))
        return cls(words=[word for word, _ in common], **kwargs)

    def for_input(self, inputs: Mapping[str, Any], row: int = 0) -> "PointerGeneratorTokenizer":
        """A view that also knows the unknown words of one row of this tokenizer's output."""
        if inputs.get("unknown_words") is None:
            raise ValueError("the inputs lack unknown_words: pass all of the tokenizer's output")
        spelt = inputs["unknown_words"]
        spelt = spelt[row] if _is_batch(spelt) else spelt
        text = bytes(to_py_obj(spelt)).decode(errors="surrogatepass")
        view = copy.copy(self)
        view._own = list(filter(None, text.split(_SEPARATOR)))
        return view

    def __call__(
        self,
        text: str | Sequence[str] | None = None,
        *,
        text_target: str | Sequence[str] | None = None,
        add_special_tokens: bool = True,
        padding: bool | str = False,
        truncation: bool | str | None = None,
        max_length: int | None = None,
        max_target_length: int | None = None,
        return_tensors: str | None = None,
        verbose: bool = True,
        **pad_options: Any,
    ) -> BatchEncoding:
        """Give sources and targets in one call, so that the labels can point at the source."""
        given = text_target if text is None else text
        if given is None:
            raise ValueError("give text, text_target or both")
        cuts = max_length and not padding if truncation is None else truncation
        cuts = cuts and cuts != "do_not_truncate"
        end = [self.eos_token_id] * add_special_tokens

        def split(texts: str | Sequence[str], limit: int | None) -> list[list[str]]:
            room = max(0, (limit or self.model_max_length) - len(end)) if cuts else None
            return [split_words(t)[:room] for t in ([texts] if isinstance(texts, str) else texts)]

        def padded(rows: list[list[str]], limit: int | None, **more: Any) -> Any:
            ids = [self._look_up(*row) + end for row in zip(rows, owns, strict=True)]
            limit = limit if padding == "max_length" else None
            return self.pad({"input_ids": ids, **more}, padding, limit, **pad_options)

        limit = max_length if text is not None else max_target_length or max_length
        rows = split(given, limit)
        owns = [self._extension([] if text is None else row) for row in rows]
        spelt = [list(_SEPARATOR.join(own).encode(errors="surrogatepass")) for own in owns]
        encoded = padded(rows, limit, unknown_words=spelt)
        if text is None:
            alone = verbose and self._own is None
            if alone and any(word not in self._ids for row in rows for word in row):
                warnings.warn(_TARGETS_ALONE, stacklevel=2)
        elif text_target is not None:
            limit = max_target_length or max_length
            encoded["labels"] = padded(split(text_target, limit), limit)["input_ids"]
        if isinstance(given, str) and return_tensors is None:
            return BatchEncoding({name: values[0] for name, values in encoded.items()})
        return BatchEncoding(dict(encoded), tensor_type=return_tensors)

    def encode(self, text: str, **options: Any) -> Any:
        return self(text, **options)["input_ids"]

    def _extension(self, words: list[str]) -> dict[str, int]:
        own = dict.fromkeys([*(self._own or ()), *(w for w in words if w not in self._ids)])
        return {word: index for index, word in enumerate(own, self.vocab_size)}

    def _look_up(self, words: list[str], own: dict[str, int]) -> list[int]:
        unknown = self._ids[_SPECIAL["unk_token"]]
        return [self._ids.get(word, own.get(word, unknown)) for word in words]

    def pad(self, encoded_inputs: Any, *args: Any, **kwargs: Any) -> Any:
        """`unknown_words` is always padded: sources of one length may differ in it."""
        if not isinstance(encoded_inputs, Mapping):
            encoded_inputs = {k: [row[k] for row in encoded_inputs] for k in encoded_inputs[0]}
        inputs = dict(encoded_inputs)
        if _is_batch(inputs.get("unknown_words", ())):
            rows = [to_py_obj(row) for row in inputs["unknown_words"]]
            # Never empty: a tensor of no columns would not keep its type.
            width = max(1, *map(len, rows))
            inputs["unknown_words"] = [row + [ord(_SEPARATOR)] * (width - len(row)) for row in rows]
        return super().pad(inputs, *args, **kwargs)

    def decode(
        self, token_ids: Any, *args: Any, inputs: Mapping[str, Any] | None = None, **kwargs: Any
    ) -> Any:
        """With `inputs`, those that `generate()` was given, copied words are spelt out too."""
        if inputs is None:
            return super().decode(token_ids, *args, **kwargs)
        spelt = inputs.get("unknown_words", ())
        sources = len(spelt) if _is_batch(spelt) else 1
        rows = token_ids if _is_batch(token_ids) else [token_ids]
        if len(rows) % sources:
            raise ValueError(f"{len(rows)} sequence(s) cannot be shared among {sources} inputs")
        texts = [
            self.for_input(inputs, row * sources // len(rows)).decode(ids, *args, **kwargs)
            for row, ids in enumerate(rows)
        ]
        return texts if _is_batch(token_ids) else texts[0]

    @property
    def vocab_size(self) -> int:
        return len(self._words)

    def __len__(self) -> int:
        return self.vocab_size + len(self._own or ())

    def get_vocab(self) -> dict[str, int]:
        return self._ids | self._extension([])

    def tokenize(self, text: str, **_: Any) -> list[str]:
        return split_words(text)

    def convert_tokens_to_string(self, tokens: list[str]) -> str:
        return join_words(tokens, _SPECIAL.values())

    def _convert_token_to_id(self, token: str) -> int:
        return self._look_up([token], {} if token in self._ids else self._extension([]))[0]

    def _convert_id_to_token(self, index: int) -> str:
        if 0 <= index < self.vocab_size:
            return self._words[index]
        if self._own and 0 <= index < len(self):
            return self._own[index - self.vocab_size]
        raise ValueError(
            f"token {index} is not in the vocabulary. To spell the words copied from a source, "
            "give the inputs that they came from: tokenizer.decode(ids, inputs=inputs)"
        )

    def save_vocabulary(self, save_directory: str, filename_prefix: str | None = None) -> Any:
        path = Path(save_directory, "-".join(filter(None, [filename_prefix, "vocab.json"])))
        path.write_text(json.dumps(self._ids, indent=0))
        return (str(path),)


_TARGETS_ALONE = (
    "targets tokenized without their sources lose their unknown words, and teach no copying of "
    "them: call tokenizer(sources, text_target=targets)"
)


def _is_batch(values: Any) -> bool:
    return len(values) > 0 and not isinstance(to_py_obj(values[0]), int)
