"""How well the source supports one sentence, and where."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

from .copies import copy_of
from .evidence import missing, stem
from .figures import misplaces_figure
from .language import mixes_in_english
from .leads import drops_lead
from .lexicon import content_lemmas, fold, plain_words
from .questions import Asking, Question
from .references import is_stranded
from .source import Source
from .speech import attributed, speaks_unattributed, swap_speakers
from .statements import Statement

# A longer claim could be cut off by the checker's window, and its end would go unread.
_LONGEST_CLAIM = 150
_EVIDENCE, _AUDIT_EVIDENCE = 3, 6
_MOST_UNFOUND_WORDS = 3
_NEAR = 3
FULL_TRUST = 2.0
# The log-odds of an entailment probability of 0.9. Under it, only trust lifts a score to 0.5.
_LEAST_ENTAILMENT = 2.2


@dataclass(frozen=True)
class Support:
    score: float
    evidence: list[Statement]
    #: The claim is a source sentence, word for word.
    verbatim: bool = False


def trust(draft: str, source: Source) -> float:
    """Log-odds in a writer's favour: one that keeps to the source's phrases is seldom wrong."""
    pairs = list(pairwise(plain_words(draft)))
    new = sum(pair not in source.word_pairs for pair in pairs) / max(1, len(pairs))
    # One short sentence says little about its writer.
    seen = min(1.0, len(pairs) / 35)
    return FULL_TRUST * seen * min(1.0, max(0.0, (0.45 - new) / 0.25))


def find_evidence(claim: str, source: Source) -> list[Statement]:
    """The sentences that hold the claim's words, the one that holds most first."""
    words = content_lemmas(claim)
    evidence = source.index.cover(words, _EVIDENCE)
    complete = len(evidence) == 1 and not is_stranded(claim)
    for statement in list(evidence):
        # "He resigned" means little without the sentence before, and a question without its answer.
        if source.speakers:
            after = statement.text.endswith("?")
            context = source.statements[
                max(0, statement.index - 1) : statement.index + 1 + 2 * after
            ]
        else:
            leans = is_stranded(statement.text) and len(evidence) < _EVIDENCE and not complete
            context = source.statements[max(0, statement.index - leans) : statement.index]
        evidence += [s for s in dict.fromkeys([*context, *statement.leads]) if s not in evidence]
    return evidence


def settled(claim: str, evidence: list[Statement], source: Source) -> Support | None:
    """The support of a claim that needs no entailment model to tell."""
    if not evidence or evidence[0].corrected:
        return Support(0.0, evidence)
    words, best = _words_and_signs(claim), evidence[0]
    # A line from the middle of a quotation is somebody's claim, not the source's.
    leans = best.speaker or best.quoted or best.leads or best.introduces
    stands_alone = not (leans or "\ufffd" in best.text)
    forms = [] if best.fragment else [copy_of(best, source), best.text if stands_alone else None]
    if any(form and _words_and_signs(form) == words for form in forms):
        return Support(1.0, best.with_leads, verbatim=True)
    others = [word for word in missing(content_lemmas(claim), [best]) if word.isdigit()]
    outdated = any(s.corrected and not s.lemmas.isdisjoint(others) for s in evidence)
    if (
        outdated
        or len(words) > _LONGEST_CLAIM
        or any(drops_lead(claim, statement) for statement in _relied_on(claim, evidence))
        or misplaces_figure(claim, evidence, source.statements)
        or not source.checker_can_read(claim, *(s.text for s in evidence))
    ):
        return Support(0.0, evidence)
    return None


def assess(claim: str, source: Source, favour: float, needed: float) -> Asking[Support]:
    """A score for decoding, which can afford false alarms. It stops once `needed` is out of reach.

    The weights are rounded from logistic regressions on model-labelled ratings of candidate
    sentences: 862 for news and 240 for dialogues.
    """
    evidence = find_evidence(claim, source)
    if support := settled(claim, evidence, source):
        return support
    words = content_lemmas(claim)
    unfound = {word for word in words if not source.index.has(word)}
    if len(unfound) > _MOST_UNFOUND_WORDS or (source.speakers and speaks_unattributed(claim)):
        return Support(0.0, evidence)
    if not source.reads_as_english(evidence[0].text) and mixes_in_english(claim, source.words):
        return Support(0.0, evidence)
    whole = yield from entailment(claim, evidence, source)
    if source.speakers:
        # Reported speech joins words anew whether true or not. Spanning many lines is what tells.
        lines = len(source.index.cover(words, _AUDIT_EVIDENCE))
        doubt = 0.5 * max(0, lines - 2) + 0.2 * len(unfound) + 1.0
        return Support(probability(0.3 * whole - doubt), evidence)
    joins = _new_joins(words, evidence)

    def score(alone: float) -> float:
        odds = 0.42 * whole + 0.12 * alone - 0.1 * (joins + len(unfound)) - 1.3 + favour
        return probability(min(odds, whole - _LEAST_ENTAILMENT + favour / 2))

    if len(evidence) == 1:
        return Support(score(whole), evidence)
    # Errors are mostly true words wrongly joined, so one sentence that says it all counts for more.
    if score(-7.0) >= needed or score(7.0) < needed or len(missing(words, evidence[:1])) > 3:
        return Support(score(-7.0), evidence)
    return Support(score((yield from entailment(claim, evidence[:1], source))), evidence)


def assess_excerpt(copy: str, fragment: Statement, source: Source) -> Asking[Support]:
    """We chose where a fragment starts and ends, so its neighbours may take back what it says."""
    around = source.statements[max(0, fragment.index - 1) : fragment.index + 2]
    if not source.checker_can_read(copy):
        return Support(0.0, [fragment])
    odds = yield from entailment(copy, around, source)
    return Support(probability(odds - _LEAST_ENTAILMENT), [fragment])


def audit(claim: str, source: Source) -> Asking[Support]:
    """A score for a finished summary, which has no second try: wider evidence, and more patience.

    The weights were set on people-labelled summaries, apart from those in docs/results.md.
    """
    evidence, words = find_evidence(claim, source), content_lemmas(claim)
    if support := settled(claim, evidence, source):
        return support
    ranked = source.index.ranked(words)[:_AUDIT_EVIDENCE]
    wide = dict.fromkeys([*evidence, *source.statements[:2], *ranked])
    standing = [s for s in wide if not s.corrected][: max(_AUDIT_EVIDENCE, len(evidence))]
    odds = yield from entailment(claim, standing, source)
    unfound = sum(not source.index.has(word) for word in words) / len(words)
    return Support(probability(0.3 * (odds + 5.5) - 2.4 * unfound), evidence)


def entailment(claim: str, evidence: list[Statement], source: Source) -> Asking[float]:
    """In log-odds. In a dialogue, the claim must fit better than with its speakers swapped."""
    led = {each for statement in evidence for each in statement.with_leads}
    standing = sorted((s for s in led if not s.corrected), key=lambda s: s.index)
    premise = " ".join(map(attributed, standing))
    claim = re.sub(r"#(\w+)#", r"\1", claim)
    (chance,) = yield [Question(premise, claim)]
    odds = _log_odds(chance)
    if odds > 0 and (swapped := swap_speakers(claim, source.speakers)):
        (rival,) = yield [Question(premise, swapped)]
        return odds + min(0.0, odds - _log_odds(rival) - 2)
    return odds


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def _relied_on(claim: str, evidence: list[Statement]) -> list[Statement]:
    """The main evidence, and any other that gives more than one word."""
    rest = missing(content_lemmas(claim), evidence[:1])
    return evidence[:1] + [s for s in evidence[1:] if len(rest) - len(missing(rest, [s])) > 1]


def _words_and_signs(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|[<>≤≥≠=+?]|(?<!\w)-(?=\d)", fold(text))


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-4) / (1 - chance + 1e-4))


def _new_joins(words: list[str], evidence: list[Statement]) -> int:
    """How many neighbouring content words of the claim are not near each other in the evidence."""
    near: set[tuple[str, str]] = set()
    for statement in evidence:
        stems = [stem(word) for word in content_lemmas(attributed(statement))]
        for n, first in enumerate(stems):
            near.update((first, second) for second in stems[max(0, n - _NEAR) : n + _NEAR + 1])
    return sum(pair not in near for pair in pairwise(map(stem, words)))
