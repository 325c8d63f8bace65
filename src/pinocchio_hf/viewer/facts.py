"""What a report says of itself, in the words that the page and the terminal share."""

from collections.abc import Iterator
from typing import NamedTuple

from ..report import Report, Sentence
from .words import Words

VERDICTS = {True: "supported", False: "unsupported", None: "not checked"}
REASONS = {
    "unsupported": "no sentence passed, and none could be copied",
    "dead_end": "the search used up its backtracks",
    "too_many_backtracks": "it took more backtracks than the policy allows",
    "high_entropy": "the model was less sure than the policy allows",
    "no_speech": "no speech was heard",
    "changed_number": "every translation changed or lost a number",
    "lost_character": "the model cannot write a character of the source",
    "cut_off": "the length limit cut the translation short",
    "not_discussed": "no paper names the concept or an alias",
    "only_mentioned": "the papers name the concept only in passing",
    "empty_source": "there was nothing to read",
    "empty_output": "the model wrote nothing",
}
_CONTEXT_WORDS, _CONTEXT_CHARACTERS = 3, 40


class Veto(NamedTuple):
    """Wording that the model wanted at the offset `at` of the text, and did not get."""

    at: int
    action: str
    text: str
    reason: str


def abstention(report: Report) -> str:
    why = REASONS.get(report.reason or "")
    return f"{report.reason}: {why}" if why else report.reason or "no reason was given"


def search_facts(report: Report) -> list[str]:
    steps = report.backtracks
    facts = [f"policy {report.policy}"] if report.policy and not is_audit(report) else []
    return facts + ([f"{steps:,} backtrack{'s' * (steps != 1)}"] if steps else [])


def is_audit(report: Report) -> bool:
    """`check()` does not know who wrote a sentence, so its origins mean nothing."""
    return report.policy == "check"


def verdict_name(supported: bool | None, was_read: bool = False) -> str:
    """`check()` reads every sentence, so one of those that has no verdict claims nothing."""
    return "claims nothing" if was_read and supported is None else VERDICTS[supported]


def reading_notes(report: Report) -> Iterator[str]:
    if report.error:
        yield f"This could not be checked: {report.error}."
    length = len(report.source)
    if report.read is not None and report.read < length:
        yield f"Truncated: read the first {report.read:,} of {length:,} characters."
    if passed := sum(end - start for start, end in report.passed_over):
        yield f"Passed over: {passed:,} of {length:,} characters gave no checked text."


def papers(sentence: Sentence) -> list[str]:
    return list(dict.fromkeys(citation.paper for citation in sentence.citations))


def vetoes(report: Report, words: Words) -> list[Veto]:
    """Steps back and refused tokens, in the order of the text."""
    found = [
        Veto(min(max(step.at, 0), len(report.text)), "taken back", step.text.strip(), step.reason)
        for step in report.taken_back
    ]
    for token, at in zip(report.tokens, words.places(), strict=True):
        for refusal in token.refused:
            found.append(Veto(at, "refused", refusal.text.strip(), refusal.reason))
    shown = (veto._replace(text=veto.text or "(a space, or the end)") for veto in found)
    return sorted(shown, key=lambda veto: veto.at)


def context(text: str, at: int) -> str:
    """Says where an offset is."""
    before = text[max(at - _CONTEXT_CHARACTERS, 0) : at].split()[-_CONTEXT_WORDS:]
    return f"after “{' '.join(before)}”" if before else "at the start"
