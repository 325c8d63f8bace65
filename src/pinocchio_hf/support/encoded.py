"""The encoder's tokens, tied back to the source's text."""

from functools import cached_property

from ..aliases import Span, Tokens
from ..text.lexicon import WORD, lemma
from .vocabulary import Vocabulary

_PIECE_RADIUS = 5


class EncodedSource:
    def __init__(self, tokens: Tokens, text: str, vocabulary: Vocabulary) -> None:
        self.tokens, self._text, self._vocabulary = tokens, text, vocabulary
        self._pieces: dict[int, Piece] = {}

    def piece(self, position: int) -> "Piece":
        """The paper's "piece of source": the tokens in [position - 5, position + 5)."""
        if position not in self._pieces:
            window = self.tokens[max(0, position - _PIECE_RADIUS) : position + _PIECE_RADIUS]
            known = tuple(t for t in window if t >= 0 and t not in self._vocabulary.special)
            self._pieces[position] = Piece(known, self._vocabulary.decode(known))
        return self._pieces[position]

    def span(self, position: int) -> Span | None:
        """Where a token stands in the source; None for one that only the prompt has."""
        squeezed, places = self._squeezed
        own = self._squeeze(position, position + 1)
        for left, right in ((6, 6), (0, 6), (6, 0), (1, 1)) if own else ():
            before = self._squeeze(max(0, position - left), position)
            found = squeezed.find(before + self._squeeze(position, position + 1 + right))
            if found >= 0:
                first = found + len(before)
                return places[first], places[first + len(own) - 1] + 1
        return None

    def continuation(self, prefix: Tokens, length: int) -> Tokens:
        """What follows in the source, if the prefix ends in a phrase copied from it."""
        for size in (3, 2):
            position = self._phrases.get(prefix[-size:])
            if position is not None:
                return self.tokens[position : position + length]
        return ()

    @cached_property
    def _phrases(self) -> dict[Tokens, int]:
        ends = range(len(self.tokens) - 1, 2, -1)
        return {self.tokens[end - size : end]: end for size in (2, 3) for end in ends}

    @cached_property
    def _squeezed(self) -> tuple[str, list[int]]:
        """Tokenizers change case and white space, so tokens are looked up without either."""
        places = [place for place, char in enumerate(self._text) if not char.isspace()]
        return "".join(self._text[place].lower()[0] for place in places), places

    def _squeeze(self, start: int, end: int) -> str:
        text = "".join(map(self._vocabulary.text, self.tokens[start:end]))
        return "".join(char.lower()[0] for char in text if not char.isspace())


class Piece:
    def __init__(self, tokens: Tokens, text: str) -> None:
        self.tokens, self.text = tokens, text
        words = WORD.findall(text)
        self._searched = " ".join([text.lower(), *map(lemma, words)])

    def contains(self, word: str) -> bool:
        """By lemma substring, which also finds the parts of a word that spans several tokens."""
        word = word.strip()
        return bool(word) and (lemma(word) in self._searched or word.lower() in self._searched)
