"""The ladder: each sentence of a draft is kept, steered, copied or left out, in that order."""

from collections.abc import Generator
from itertools import pairwise
from typing import Any

from ..aliases import Tokens
from ..checking.questions import Asking
from ..support.clauses import (
    cuts,
    has_final_mark,
    without_label,
)
from ..support.speech import speaks_unattributed, swap_speakers
from ..text.lexicon import content_lemmas, plain_words
from ..text.references import is_stranded, keeps_antecedent
from .copying import Copier, Step
from .judging import judge
from .lane import Lane
from .output import Output
from .steering import Steering
from .summary import Summary, Wording

# Steering a writer with fewer new pairs of words would only lead it to the copy, and more slowly.
# One short sentence says little about its writer.
_NEW_PAIRS_OF_COPIER, _FEWEST_PAIRS = 0.25, 27
_STEERED_BEAMS = 2
_LONGEST_STEERED = 64
_FEWEST_WORDS = 6


class Ladder:
    def __init__(self, lane: Lane, drafts: list[Tokens], rank: int) -> None:
        """It repairs the draft of this rank. The others help to say what the model meant."""
        self._lane, self._source = lane, lane.source
        self._draft = drafts[rank % len(drafts)]
        self._wanted = [self._words(draft) for draft in drafts]
        pairs = list(pairwise(plain_words(lane.vocabulary.decode(self._draft))))
        new = sum(pair not in lane.source.word_pairs for pair in pairs)
        self._copies = len(pairs) >= _FEWEST_PAIRS and new <= _NEW_PAIRS_OF_COPIER * len(pairs)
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
        whole = [wording for wording in wordings if wording is not stump]
        yield from self._assess(whole, ["", *(wording.text for wording in whole)])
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
            broken = self._source.violations(text)[0]
            return f"unsupported {broken.kind}: {text[broken.start : broken.end]}"
        if not self._passes(wording):
            return f"not supported as a sentence (score {wording.support.score:.2f})"
        if stranded or self._summary.changes_subject(wording):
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
        copies = self._copies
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
        """A fuller sentence is more likely to tell the story, so it is tried first."""
        for option in sorted(options, key=lambda option: -len(option.text.split())):
            # A sentence steered all the way to a copy is the next rung's to choose.
            if not self._source.document.index.worded_as(option.text):
                yield from self._assess([option], [self._summary.last])
                if (yield from self._keep(option)):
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

    def _assess(self, wordings: list[Wording], before: list[str]) -> Asking[None]:
        supports = yield from judge(self._lane, [wording.text for wording in wordings], before)
        for wording, support in zip(wordings, supports, strict=True):
            wording.support = support

    def _passes(self, wording: Wording) -> bool:
        return wording.passes(self._lane.threshold)

    def _keep(self, wording: Wording) -> Step:
        summary = self._summary
        if not self._passes(wording) or summary.says(wording.text):
            return False
        return not summary.changes_subject(wording) and (yield from summary.add(wording))

    def _words(self, path: Tokens) -> frozenset[str]:
        return frozenset(content_lemmas(self._lane.vocabulary.decode(path)))
