"""One pass of stock `generate()` over a batch of searches.

Taped steps are replayed without the model. A search that meets a dead end sits out the rest of
the pass, and the next pass replays its shortened tape.
"""

import math
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from ..aliases import Tokens
from ..runtime.attending import AttentionProcessor
from ..runtime.decoder import Decoder, Request
from .call import Call
from .search import Move, Search

# Under `remove_invalid_values`, a banned token has the least float and not minus infinity.
_MASKED = -1e30


class Round:
    def __init__(
        self,
        searches: dict[int, Search],
        inputs: list[int],
        decoder: Decoder,
        width: int,
        call: Call,
        masked: bool,
    ) -> None:
        """Lane n has the nth group of rows and belongs to `inputs[n]`. `width` is the logits'."""
        self._searches, self._inputs, self._decoder = dict(searches), inputs, decoder
        self._width, self._call, self._masked = width, call, masked
        self._rules, self._warpers = call.split_processors()
        self._beams = next(iter(searches.values())).limits.beams

    def forward(self, decoder_input_ids: Tensor) -> Tensor:
        """Stands in for the model: only beams at the front of a search are computed."""
        self._length = decoder_input_ids.shape[1]
        self._rows: dict[tuple[int, Tokens], int] = {}
        for row, prefix in enumerate(decoder_input_ids.tolist()):
            self._rows.setdefault((row // self._beams, tuple(prefix)), row)
        requests = {
            row: Request(
                self._inputs[lane], beam, search.attempt.guess(beam), search.attempt.forced
            )
            for lane, search in self._at_front()
            for beam, row in self._live(lane, search)
        }
        self._decoder.release()
        rows = sorted(requests)
        if len(rows) == len(decoder_input_ids):
            logits = self._decoder.predict([requests[row] for row in rows])
        else:
            shape = (len(decoder_input_ids), self._width)
            logits = torch.zeros(shape, device=decoder_input_ids.device)
            if rows:
                logits[rows] = self._decoder.predict([requests[row] for row in rows]).to(logits)
        self._requests = requests
        return logits

    def admit(self, ids: Tensor, scores: Tensor) -> Tensor:
        """The processor's part: everything that was not passed is masked."""
        fresh, whole = self._at_front(), self._call.whole(ids)
        for rule in self._rules:
            attends = isinstance(rule, AttentionProcessor)
            scores = self._rescore(rule, scores) if attends else rule(whole, scores)
        for lane, search in fresh:
            for beam, row in self._live(lane, search):
                if (owed := search.owed(beam)) is not None:
                    scores[row] = only(scores[row], owed)
                elif search.attempt.steer:
                    scores[row] = search.attempt.steer(beam, scores[row])
        scores = self._warpers(whole, scores)
        admitted = torch.full_like(scores, -math.inf)
        moves = {}
        if self._masked:
            moves = self._judge(fresh, scores)
        else:
            rows = [row for lane, search in fresh for _, row in self._live(lane, search)]
            admitted[rows] = scores[rows]
        for lane, search in self._searches.items():
            if self._length < search.front:
                moves[lane] = [move for move, _ in search.replay(self._length)]
        entries = [
            (self._rows[lane, move.prefix], move.token, move.score)
            for lane, taken in moves.items()
            for move in taken
            if (lane, move.prefix) in self._rows
        ]
        # Sampling fails on a row with nothing in it, so idle lanes are given a token to write.
        idle = [row for row in range(len(ids)) if row // self._beams not in self._searches]
        entries += [(row, 0, 0.0) for row in idle]
        if entries:
            entry_rows, tokens, values = zip(*entries, strict=True)
            admitted[list(entry_rows), list(tokens)] = admitted.new_tensor(values)
        self._admitted = admitted
        return admitted

    def observe(self, ids: Tensor, scores: Any) -> Tensor:
        """The criteria's part: tape what `generate()` took, and halt lanes with nothing to do."""
        paths = [tuple(path) for path in ids.tolist()]
        per_lane = len(paths) // len(self._inputs)
        fresh = dict(self._at_front())
        rows = [self._rows.get((n // per_lane, path[:-1]), 0) for n, path in enumerate(paths)]
        values = self._admitted[rows, ids[:, -1]].tolist() if fresh else []
        stopped = self._call.criteria(self._call.whole(ids), scores).tolist() if fresh else []
        halts = [True] * len(paths)
        for lane, search in list(self._searches.items()):
            places = range(lane * per_lane, (lane + 1) * per_lane)
            if lane in fresh:
                taken = {
                    paths[n]: (
                        Move(paths[n][:-1], paths[n][-1], values[n]),
                        stopped[n] or search.completes(paths[n]),
                    )
                    for n in reversed(places)
                    if values[n] > _MASKED
                }
                # Candidates of score -inf, which fill the ranks, may repeat a real one.
                first = dict.fromkeys(paths[n] for n in places if paths[n] in taken)
                search.record([taken[path] for path in first])
            if search.over:
                del self._searches[lane]
                continue
            ended = {move.path for move, ends in search.replay(self._length) if ends}
            for n in places:
                halts[n] = paths[n] in ended
        return torch.tensor(halts, device=ids.device)

    def close(self) -> None:
        """If `generate()` stopped a search that had steps left by our count, its word stands."""
        for search in self._searches.values():
            search.over = True

    def _rescore(self, rule: AttentionProcessor, scores: Tensor) -> Tensor:
        """It cannot watch the model here, where steps are replayed, so it is told the attention."""
        if not self._requests:
            return scores
        rows, requests = list(self._requests), self._requests.values()
        pairs = [self._decoder.attention(request.input, request.prefix) for request in requests]
        attention, coverage = map(torch.stack, zip(*pairs, strict=True))
        assert self._call.source_ids is not None
        source_ids = self._call.source_ids[[request.input for request in requests]]
        scores[rows] = rule.rescore(scores[rows], source_ids, attention, coverage)
        return scores

    def _judge(self, fresh: list[tuple[int, Search]], scores: Tensor) -> dict[int, list[Move]]:
        if not fresh:
            return {}
        depth = min(self._width, max(2, *(search.depth() for _, search in fresh)))
        values, tokens = (part.tolist() for part in scores.topk(depth))
        moves = {}
        for lane, search in fresh:
            options = {
                beam: [
                    Move(beam, token, value)
                    for token, value in zip(tokens[row], values[row], strict=True)
                    if value > _MASKED
                ]
                for beam, row in self._live(lane, search)
            }
            moves[lane] = search.admit(options)
            if not moves[lane]:
                del self._searches[lane]
        return moves

    def _at_front(self) -> list[tuple[int, Search]]:
        return [(lane, s) for lane, s in self._searches.items() if s.front == self._length]

    def _live(self, lane: int, search: Search) -> Iterator[tuple[Tokens, int]]:
        for beam in search.beams:
            if (lane, beam) in self._rows:
                yield beam, self._rows[lane, beam]


def only(scores: Tensor, token: int) -> Tensor:
    kept = torch.full_like(scores, -math.inf)
    kept[token] = scores[token]
    return kept
