"""PINOCCHIO's Algorithm 1 for one input, as a record of what stock `generate()` did.

`generate()` ranks, samples and advances the beams. This says which candidates it may take, keeps
a tape of those it took, and cuts the tape at a dead end.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from ..aliases import Tokens
from ..support.gate import Verdict

if TYPE_CHECKING:
    from torch import Tensor


class Move(NamedTuple):
    """One token after one prefix, with the token's own score."""

    prefix: Tokens
    token: int
    score: float

    @property
    def path(self) -> Tokens:
        return (*self.prefix, self.token)


class Hypothesis(NamedTuple):
    tokens: Tokens
    score: float


@dataclass(frozen=True)
class Limits:
    """The call's settings that decide when beam search stops."""

    beams: int
    #: How many candidates stock beam search looks at: twice the beams, with one end token.
    ranked: int
    prompt_length: int
    max_length: int
    end_tokens: frozenset[int]
    length_penalty: float
    early_stopping: bool | str
    sampling: bool
    #: Whether the caller's own stopping criteria may finish any candidate.
    other_criteria: bool

    def normalised(self, total: float, length: int) -> float:
        return float(total / (length - self.prompt_length) ** self.length_penalty)


@dataclass
class Attempt:
    """What to search for. `opening` is replayed without the model, and never stepped back into."""

    opening: Tokens
    judge: Callable[[Tokens, int, bool, bool], Verdict]
    max_backtracks: int
    candidates: int
    guess: Callable[[Tokens], Tokens]
    #: Whether `guess` gives the only path that `steer` allows.
    forced: bool = False
    #: Changes a beam's scores before candidates are ranked.
    steer: Callable[[Tokens, "Tensor"], "Tensor"] | None = None
    #: Whether a path is complete although it has no end token.
    ends: Callable[[Tokens], bool] = lambda path: False


@dataclass
class _Step:
    """One step on the tape: the beams and finished hypotheses before it, and the moves it took."""

    beams: dict[Tokens, float]
    finished: list[Hypothesis]
    taken: list[tuple[Move, bool]] = field(default_factory=list)
    had_choice: bool = True


class Search:
    def __init__(self, attempt: Attempt, limits: Limits) -> None:
        self.attempt, self.limits = attempt, limits
        self.backtracks = 0
        self.over = self.gave_up = False
        #: By path. The refused ones are the algorithm's set R.
        self.verdicts: dict[Tokens, Verdict] = {}
        #: For each backtrack, the best of the paths that were given up.
        self.dead_ends: list[Tokens] = []
        self._tape = [_Step({attempt.opening: 0.0}, [])]
        self._unjudged: dict[Tokens, list[int]] = {}
        self._refusals: dict[Tokens, int] = {}
        self._owed: dict[Tokens, int] = {}

    @property
    def beams(self) -> dict[Tokens, float]:
        return self._tape[-1].beams

    @property
    def finished(self) -> list[Hypothesis]:
        """Best first."""
        return self._tape[-1].finished

    @property
    def front(self) -> int:
        """The length of the beams at the first step that is not on the tape."""
        return len(self.attempt.opening) + len(self._tape) - 1

    def replay(self, length: int) -> list[tuple[Move, bool]]:
        """The moves taken from prefixes of this length, each with whether it finished."""
        opening = self.attempt.opening
        if length < len(opening):
            return [(Move(opening[:length], opening[length], 0.0), False)]
        return self._tape[length - len(opening)].taken

    def depth(self) -> int:
        """How many of each beam's best tokens `admit` needs to see."""
        return self.attempt.candidates + max(
            self._refusals.get(beam, 0) + len(self._unjudged.get(beam, ())) for beam in self.beams
        )

    def owed(self, prefix: Tokens) -> int | None:
        """The token that must follow, in the middle of a replacement."""
        return self._owed.get(prefix)

    def admit(self, options: dict[Tokens, list[Move]]) -> list[Move]:
        """The candidates that pass, of each beam's best moves. With none, it steps back."""
        limits = self.limits
        # A sampler's cut-off may leave one token too, but it does not choose which.
        forced = {beam for beam, row in options.items() if len(row) == 1 and not limits.sampling}
        self._tape[-1].had_choice = len(options) > 1 or not forced
        for beam in self.beams:
            for token in self._unjudged.pop(beam, ()):
                self._verdict(Move(beam, token, 0.0), forced=False)
        moves = [move for row in options.values() for move in row if not self._is_refused(move)]
        top = sorted(moves, key=self._total, reverse=True)[: self.attempt.candidates]
        admitted: dict[Tokens, Move] = {}
        running = 0
        for move in top:
            if running >= limits.beams and not (limits.sampling or limits.other_criteria):
                # It cannot become a beam now, so its verdict matters only after a step back.
                self._unjudged.setdefault(move.prefix, []).append(move.token)
                continue
            verdict = self._verdict(move, forced=move.prefix in forced)
            taken = move if verdict.passed else self._replacement(move, verdict.instead)
            if taken and taken.path not in admitted:
                admitted[taken.path] = taken
                running += not self.completes(taken.path)
        if not admitted:
            self._step_back({move.prefix for move in top} or set(self.beams))
        return list(admitted.values())

    def completes(self, path: Tokens) -> bool:
        limits = self.limits
        return (
            path[-1] in limits.end_tokens
            or len(path) >= limits.max_length
            or self.attempt.ends(path)
        )

    def record(self, taken: list[tuple[Move, bool]]) -> None:
        """Put on the tape the moves that `generate()` took, in its order."""
        limits, step = self.limits, self._tape[-1]
        step.taken = taken
        ended = [
            Hypothesis(move.path, limits.normalised(self._total(move), len(move.path)))
            for move, ends in taken[: limits.beams]
            if ends
        ]
        finished = sorted(step.finished + ended, key=lambda found: -found.score)[: limits.beams]
        running = sorted((move for move, ends in taken if not ends), key=self._total, reverse=True)
        beams = {move.path: self._total(move) for move in running[: limits.beams]}
        self._tape.append(_Step(beams, finished))
        self.over = not beams or self._cannot_improve()

    def _cannot_improve(self) -> bool:
        """Stock beam search's own test. It keeps stepping an input that has met it."""
        limits = self.limits
        if len(self.finished) < limits.beams:
            return False
        never = limits.early_stopping == "never" and limits.length_penalty > 0
        best = limits.normalised(
            max(self.beams.values()), limits.max_length if never else self.front
        )
        return limits.early_stopping is True or best <= self.finished[-1].score

    def _step_back(self, dead_ends: set[Tokens]) -> None:
        if self.backtracks >= self.attempt.max_backtracks:
            self.over = self.gave_up = True
            return
        self.backtracks += 1
        self.dead_ends.append(max(dead_ends, key=self.beams.__getitem__))
        if not any(step.had_choice for step in self._tape[:-1]):
            return  # Nothing before this step can change, so its next candidates get their turn.
        for path in dead_ends:
            self._note(path, Verdict(False, "dead end"))
        parents = {beam[:-1] for beam in self._tape.pop().beams}
        step = self._tape[-1]
        step.beams = {beam: total for beam, total in step.beams.items() if beam in parents}

    def _replacement(self, refused: Move, tokens: Tokens) -> Move | None:
        """The first token of a replacement takes the refused one's score; the rest are owed."""
        path = refused.prefix
        if not tokens or len(path) + len(tokens) > self.limits.max_length:
            return None
        first = Move(path, tokens[0], refused.score)
        if self.verdicts.get(first.path, Verdict(True, "")).check == "dead end":
            return None
        for token in tokens:
            if path != refused.prefix:
                self._owed[path] = token
            path = (*path, token)
            self.verdicts[path] = Verdict(True, "replacement")
        return first

    def _verdict(self, move: Move, forced: bool) -> Verdict:
        path = move.path
        if path not in self.verdicts:
            self._note(path, self.attempt.judge(*move[:2], self.completes(path), forced))
        return self.verdicts[path]

    def _note(self, path: Tokens, verdict: Verdict) -> None:
        self.verdicts[path] = verdict
        if not verdict.passed:
            self._refusals[path[:-1]] = self._refusals.get(path[:-1], 0) + 1

    def _is_refused(self, move: Move) -> bool:
        verdict: Any = self.verdicts.get(move.path) if move.prefix in self._refusals else None
        return verdict is not None and not verdict.passed

    def _total(self, move: Move) -> float:
        return self.beams[move.prefix] + move.score
