"""The ladder: each sentence of a draft is kept, steered, copied or left out, in that order."""

from collections.abc import Generator
from typing import Any

from ..aliases import Tokens
from ..support.clauses import (
    cuts,
    has_final_mark,
    is_malformed,
    runs_through_markup,
    without_label,
)
from ..support.lexicon import content_lemmas
from ..support.questions import Asking, together
from ..support.references import is_stranded, keeps_antecedent
from ..support.speech import speaks_unattributed, swap_speakers
from ..support.verifier import Support, assess, trust
from .copying import Copier, Step
from .lane import Lane
from .output import Output
from .steering import Steering
from .summary import Summary, Wording

# Steering a writer that is trusted this much would only lead it to the copy, and more slowly.
_ALREADY_COPIES = 1.5
_STEERED_BEAMS = 2
_LONGEST_STEERED = 64
_FEWEST_WORDS = 6


class Ladder:
    def __init__(self, lane: Lane, drafts: list[Tokens], rank: int) -> None:
        """It repairs the draft of this rank. The others help to say what the model meant."""
        self._lane, self._source = lane, lane.source
        self._draft = drafts[rank % len(drafts)]
        self._wanted = [self._words(draft) for draft in drafts]
        self._favour = trust(lane.vocabulary.decode(self._draft), lane.source)
        self._summary = Summary(lane, self._draft[: lane.first_word(self._draft)])
        self._copier = Copier(lane, self._summary)

    def climb(self) -> Generator[Any, Any, Output]:
        summary, lane = self._summary, self._lane
        drafted = lane.sentences(self._draft, len(summary.path))
        wordings = [Wording(text, "model", tokens) for text, tokens in drafted]
        stump = None
        if wordings and lane.was_cut_off(self._draft) and not has_final_mark(wordings[-1].text):
            stump = wordings[-1]
        wordings, unread = self._within_limit(wordings)
        yield from self._assess([wording for wording in wordings if wording is not stump])
        lost: list[str] = []
        for n, wording in enumerate(wordings):
            anchored = bool(lost) and keeps_antecedent(wording.text, lost, summary.text)
            stranded = bool(lost) and not anchored
            if not stranded and (yield from self._keep(wording)):
                lost = []
                continue
            lost.append(wording.text)
            summary.take_back(wording.text, self._fault(wording, stranded))
            later = [other.text for other in wordings[n + 1 :] if self._passes(other)]
            if not summary.says(wording.text):
                start = lane.first_word(self._draft) + sum(len(w.tokens) for w in wordings[:n])
                yield from self._repair(wording, self._draft[:start], later, anchored)
        summary.dropped += unread
        if not summary.wordings and lane.opens_sentence(summary.path):
            yield from self._copier.summarise(self._wanted)
        return summary.output()

    def _fault(self, wording: Wording, stranded: bool) -> str:
        text = wording.text
        if wording.support is None:
            return "cut off by the length limit"
        if self._lane.breaks_word_rules(text):
            broken = self._source.word_rules.violations(text)[0]
            return f"unsupported {broken.kind}: {text[broken.start : broken.end]}"
        if not self._passes(wording):
            return f"not supported as a sentence (score {wording.support.score:.2f})"
        if stranded:
            return "leans on a sentence that was left out"
        return "said already" if self._summary.says(text) else "refused by a limit or a token check"

    def _within_limit(self, wordings: list[Wording]) -> tuple[list[Wording], list[str]]:
        limit = self._lane.policy.max_sentences or len(wordings)
        return wordings[:limit], [wording.text for wording in wordings[limit:]]

    def _repair(self, failed: Wording, before: Tokens, later: list[str], anchored: bool) -> Step:
        """A repair may lean on a pronoun only if that was found to be `anchored`."""
        lane, summary, speakers = self._lane, self._summary, self._source.speakers
        is_all = not (summary.wordings or later)
        may_copy = not is_all and lane.opens_sentence(summary.path)
        copies = self._favour >= _ALREADY_COPIES
        rejected = {failed.text, *later}
        may_lean = anchored and is_stranded(failed.text)

        def first_passing(options: list[Wording]) -> Step:
            fit = {
                option.text: option
                for option in options
                if option.text not in rejected and not speaks_unattributed(option.text)
                if may_lean or not is_stranded(option.text)
            }
            return self._keep_best(list(fit.values()))

        edit = swap_speakers(failed.text, speakers) if speakers else without_label(failed.text)
        options = [Wording(edit, "steered")] if edit else []
        if copies and may_copy:
            # A near copy that fails is mended by its original. Cut short, it can mislead.
            if (yield from first_passing(options)):
                return True
            if (yield from self._copier.replace(failed.text, later)):
                return True
            options, may_copy = [], False
        options += self._shortened(failed, before)
        # Steering knows only English function words, and mixes them into another language.
        if self._source.is_english and (is_all or not copies):
            options += yield from self._steered()
        if (yield from first_passing(options)):
            return True
        return may_copy and (yield from self._copier.replace(failed.text, later))

    def _keep_best(self, options: list[Wording]) -> Step:
        yield from self._assess(options)
        for option in sorted(filter(self._passes, options), key=_worth, reverse=True):
            assert option.support is not None
            # A sentence steered all the way to a copy is the next rung's to choose.
            if not option.support.verbatim and (yield from self._keep(option)):
                return True
        return False

    def _steered(self) -> Generator[Any, Any, list[Wording]]:
        """Roll back to the sentence's start, and search again with weight moved to the source."""
        lane, opening = self._lane, self._summary.path
        if self._summary.room < 2:
            return []

        def ends(path: Tokens) -> bool:
            if len(path) - len(opening) >= _LONGEST_STEERED:
                return True
            if not lane.vocabulary.text(path[-1]).endswith((".", "!", "?", '"')):
                return False
            return has_final_mark(lane.vocabulary.decode(path[len(opening) :]))

        steering = Steering(lane.source_tokens, lane.vocabulary, lane.end)
        search = yield from lane.search(opening=opening, steer=steering, ends=ends)
        options = []
        for rank, found in enumerate(search.finished[:_STEERED_BEAMS]):
            self._wanted.append(self._words(found.tokens))
            for text, tokens in lane.sentences(found.tokens, len(opening))[:1]:
                wording = Wording(text, "steered", tokens)
                # Pushed hard, a model may write a mere heading.
                is_sentence = has_final_mark(text) and len(text.split()) >= _FEWEST_WORDS
                options += [wording] if is_sentence else []
                options += [] if rank else self._shortened(wording, opening)
        return options

    def _shortened(self, wording: Wording, before: Tokens) -> list[Wording]:
        """Roll back to a failed clause: the sentence ended where the model could have ended it."""
        texts = self._lane.shortenings(before, wording.tokens, wording.text, cuts(wording.text))
        return [Wording(text, "steered") for text in texts[:2]]

    def _assess(self, wordings: list[Wording]) -> Asking[None]:
        supports = yield from together([self._support(wording) for wording in wordings])
        for wording, support in zip(wordings, supports, strict=True):
            wording.support = support

    def _support(self, wording: Wording) -> Asking[Support]:
        if self._lane.breaks_word_rules(wording.text):
            return Support(0.0, [])
        support = yield from assess(wording.text, self._source, self._favour, self._lane.threshold)
        malformed = not support.verbatim and is_malformed(wording.text)
        malformed = malformed or runs_through_markup(wording.text, self._source.text)
        return Support(0.0, support.evidence) if malformed else support

    def _passes(self, wording: Wording) -> bool:
        return wording.support is not None and wording.support.score >= self._lane.threshold

    def _keep(self, wording: Wording) -> Step:
        if not self._passes(wording) or self._summary.says(wording.text):
            return False
        return (yield from self._summary.add(wording))

    def _words(self, path: Tokens) -> frozenset[str]:
        return frozenset(content_lemmas(self._lane.vocabulary.decode(path)))


def _worth(wording: Wording) -> float:
    """Among those that pass, a fuller sentence is more likely to tell the story."""
    assert wording.support is not None
    return wording.support.score + 0.02 * min(25, len(wording.text.split()))
