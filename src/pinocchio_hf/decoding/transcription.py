"""The plan for a window of speech. With no source text, it goes by sound and by confidence."""

import math
from collections.abc import Generator
from functools import partial
from statistics import fmean
from typing import Any

from torch import Tensor

from ..aliases import Tokens
from ..report import Backtrack, Report, Sentence
from ..text.lexicon import plain_words
from ..text.sentences import split_sentences
from .lane import Lane
from .output import Output

# Fast speech has about 25 characters a second.
_MOST_CHARACTERS_PER_SECOND = 45
# A model that doubts that anyone speaks is still believed about words that it is this sure of.
_SURE_ENTROPY = 1.0
_LEAST_REPEATS, _SHORTEST_LOOP, _LONGEST_PHRASE = 3, 8, 60
_STOPS = tuple(".!?。！？")


class Transcription:
    def __init__(self, lane: Lane) -> None:
        self._lane, self._begin = lane, len(lane.start)
        self._taken_back: list[Backtrack] = []

    def plan(self, count: int) -> Generator[Any, Any, list[Output]]:
        lane, outputs = self._lane, []
        search = yield from lane.search(ends=self._outruns_sound)
        drafts = [found.tokens for found in search.finished] or [lane.start + lane.end]
        for rank in range(count):
            outputs.append((yield from self._mend(drafts[rank % len(drafts)])))
        return outputs

    def _mend(self, path: Tokens) -> Generator[Any, Any, Output]:
        self._taken_back = []
        if self._is_silence(path):
            return self._output(self._take_back(path, self._begin, "nobody speaks"), "no_speech")
        path = yield from self._leave_loops(path)
        while (start := self._unheard_sentence(path)) is not None:
            path = self._take_back(path, start, "a guess at what was said")
        return self._output(path, "high_entropy" if self._taken_back else "no_speech")

    def _leave_loops(self, path: Tokens) -> Generator[Any, Any, Tokens]:
        """People repeat themselves too, but they stop, and each repeat takes time."""
        lane = self._lane
        while lane.was_cut_off(path) and (again := self._loop(path)) is not None:
            opening, repeat = path[:again], path[again]
            path = self._take_back(path, again, "a loop")
            if lane.backtracks > lane.policy.max_backtracks:
                break
            steer = partial(_banning, opening, repeat)
            search = yield from lane.search(opening=opening, steer=steer, ends=self._outruns_sound)
            if search.finished and self._goes_on(search.finished[0].tokens, again):
                path = search.finished[0].tokens
        return path

    def _goes_on(self, path: Tokens, start: int) -> bool:
        """A model that has nothing else to say mumbles, or falls straight back into its loop."""
        end = (self._lane.was_cut_off(path) and self._loop(path)) or len(path)
        return end - start > 2 * _SHORTEST_LOOP and self._entropy(path[:end], start) < _SURE_ENTROPY

    def _take_back(self, path: Tokens, position: int, reason: str) -> Tokens:
        if text := self._text(path, position):
            self._lane.backtracks += 1
            self._taken_back.append(Backtrack(len(self._text(path[:position])), text, reason))
        return path[:position] + self._lane.end

    def _output(self, path: Tokens, reason_if_empty: str) -> Output:
        lane, text = self._lane, self._text(path)
        report = Report(text, policy=lane.policy.name, backtracks=lane.backtracks)
        report.taken_back = self._taken_back
        report.dropped = [step.text for step in self._taken_back]
        if not text:
            report.abstained, report.reason = True, reason_if_empty
            return Output(lane.start + lane.end, report)
        report.sentences = [Sentence(text[start:end]) for start, end in split_sentences(text)]
        report.tokens = lane.trace.tokens(path, list(range(self._begin, len(path))))
        return Output(path, report)

    def _is_silence(self, path: Tokens) -> bool:
        sound, limit = self._lane.sound, self._lane.policy.max_no_speech
        assert limit is not None
        return not sound.seconds or (
            sound.no_speech > limit and self._entropy(path) > _SURE_ENTROPY
        )

    def _outruns_sound(self, path: Tokens) -> bool:
        return len(self._text(path)) > _MOST_CHARACTERS_PER_SECOND * self._lane.sound.seconds

    def _unheard_sentence(self, path: Tokens) -> int | None:
        """Where the last sentence starts, if it is a guess or the sound has no time left for it."""
        lane, positions = self._lane, self._positions(path)
        if not positions:
            return None
        stops = [n for n in positions[:-1] if lane.vocabulary.text(path[n]).endswith(_STOPS)]
        start = stops[-1] + 1 if stops else self._begin
        # Rare names are unsure too, so it takes less only where speech itself is in doubt.
        limit = (lane.policy.max_sentence_entropy or math.inf) * (1 - lane.sound.no_speech / 2)
        return start if self._entropy(path, start) > limit or self._outruns_sound(path) else None

    def _loop(self, path: Tokens) -> int | None:
        """Where the phrase that the path ends by repeating is said for the second time."""
        spell = self._lane.vocabulary.text
        # A loop varies its case and marks. A piece of a character has no letters to go by.
        keys = {n: plain_words(spell(path[n])) or path[n] for n in self._positions(path)}
        positions = [n for n in keys if spell(path[n]).strip() not in (",", *_STOPS)]
        pieces = [keys[n] for n in positions]
        starts = []
        for size in range(1, min(_LONGEST_PHRASE, len(pieces) // _LEAST_REPEATS) + 1):
            first = len(pieces) - size
            while first > 0 and pieces[first - 1] == pieces[first - 1 + size]:
                first -= 1
            if len(pieces) - first >= max(_LEAST_REPEATS * size, _SHORTEST_LOOP):
                starts.append(positions[first + size])
        return min(starts, default=None)

    def _text(self, path: Tokens, start: int = 0) -> str:
        return self._lane.vocabulary.decode(path[max(start, self._begin) :]).strip()

    def _positions(self, path: Tokens, start: int = 0) -> list[int]:
        """Of the tokens with text, which timestamps have not."""
        positions = range(max(start, self._begin), len(path))
        return [position for position in positions if self._lane.vocabulary.text(path[position])]

    def _entropy(self, path: Tokens, start: int = 0) -> float:
        return fmean([self._lane.entropy(path, n) for n in self._positions(path, start)] or [0.0])


def _banning(after: Tokens, token: int, prefix: Tokens, scores: Tensor) -> Tensor:
    if prefix == after:
        scores[token] = -math.inf
    return scores
