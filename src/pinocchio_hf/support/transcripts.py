"""Transcripts and subtitles as plain speech, with every character still in its place."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .lexicon import word_set
from .sentences import Span, trim

#: Stands where markup stood. Python takes it for white space, and a model is not shown it.
BLANK = "\x1f"
_TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
_STAMP = rf"[\[(]?(?P<time>{_TIME})(?:[ ]*(?P<arrow>-->)[ ]*{_TIME}(?:[ ]\w+:\S+)*)?[\])]?"
_NAME = r"(?P<name>[A-Z][\w.'-]{0,20}(?:[ ][A-Z0-9][\w.'-]{0,20}){0,2})"
_LAYOUTS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"^{_NAME}[ \t]+{_STAMP}(?::|[ \t]*\r?$)",  # Ann (0:04): ...
        rf"^(?:[\w/-]{{1,50}}\r?\n(?=.{{8,14}}-->))?[ \t]*{_STAMP}(?:\s+-(?=\s))?"
        rf"(?:\s{{0,4}}(?:<v[ ]|(?=[^\n<>]{{1,64}}:\s)){_NAME}[>:])?",  # [0:04] Ann: ...
    )
]
_TAGS = re.compile(r"\AWEBVTT.*(?:\n\w+: .*)*|</?(?:[vibuc]|font)\b[^<>\n]{0,60}>|<[\d:.]{8,12}>")
_FEWEST_STAMPS = 3
# Speech with no punctuation is cut before words that tend to open a sentence.
_OPENERS = word_set("okay ok so um uh but now anyway well also then and we i they he she it the")
_LEADS_ON = word_set(
    "that if unless whether when because until than as and but or so then of to in on at for with "
    "from by about is are was were said says think thought know not no never the a um uh okay"
)
_FEWEST_WORDS, _MOST_WORDS = 8, 40


def without_markup(text: str) -> str:
    """Of the same length, with "Name:" for a speaker. Any other text is returned as it is."""
    cues = max((list(layout.finditer(text)) for layout in _LAYOUTS), key=len)
    if not _is_recording(cues):
        return text
    pieces, end, speaker = [], 0, None
    for cue in cues:
        name = cue["name"]
        label = f"{name}: " if name and name != speaker else ""
        speaker = name or speaker
        # A sentence runs on from one cue to the next, so only a new speaker starts a line.
        said = _one_line(text[end : cue.start()])
        pieces += [said[:-1] + "\n" if label and said else said, label.ljust(len(cue[0]), BLANK)]
        end = cue.end()
    return "".join([*pieces, _one_line(text[end:])])


def _is_recording(cues: list[re.Match[str]]) -> bool:
    """The times of a timetable or a log are facts. A recording's count from its start."""
    if len(cues) < _FEWEST_STAMPS:
        return False
    starts_at_zero = cues[0]["time"].lstrip("0").startswith(":")
    return starts_at_zero or all(cue["arrow"] for cue in cues)


def _one_line(text: str) -> str:
    text = _TAGS.sub(lambda tag: BLANK * len(tag[0]), text)
    return re.sub(r"\s{2,}|\n", lambda gap: " ".rjust(len(gap[0]), BLANK), text)


def utterances(text: str, start: int, end: int) -> Iterator[Span]:
    """A run of words with no sentence end, cut where a sentence may have ended."""
    words = list(re.compile(r"\S{1,300}").finditer(text, start, end))
    ease = [0.0, *(_ease_of_cut(text, *pair) for pair in pairwise(words))]
    first = 0
    while first < len(words):
        cuts = range(first + _FEWEST_WORDS, min(first + _MOST_WORDS, len(words) - 3))
        last = max(cuts, key=lambda n: (ease[n], -n if ease[n] else n), default=len(words))
        if len(words) - first <= _MOST_WORDS and (last == len(words) or ease[last] < 1):
            last = len(words)
        yield trim(text, words[first].start(), words[last - 1].end())
        first = last


def _ease_of_cut(text: str, before: re.Match[str], after: re.Match[str]) -> float:
    if before[0].lower() in _LEADS_ON:
        return 0
    gap, word = text[before.end() : after.start()], after[0].lower()
    return 2 * (gap != " ") + (word in _OPENERS) * (0.5 if word in ("the", "it", "and") else 1)
