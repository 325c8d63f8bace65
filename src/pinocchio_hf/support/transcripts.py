"""Transcripts and subtitles as plain speech, with every character still in its place."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from ..aliases import Span
from .lexicon import word_set
from .sentences import trim

#: These stand where markup stood, and before a speaker. Python takes both for white space.
BLANK, NEW_TURN = "\x1f", "\x1e"
_CAPITALISED = r"[^\W\d_a-z][\w.'’-]{0,20}"
NAME = (
    rf"{_CAPITALISED}(?:[ ](?:(?:van|von|de|der|den|da|di|la|le|al|bin)[ ]){{0,2}}"
    rf"(?:{_CAPITALISED}|\d\w{{0,20}})){{0,2}}"
)
# After a timestamp there is less doubt: "Smith, John (Guest)", "ann_99".
_SPEAKER = rf"(?P<name>{NAME}(?:,[ ]{NAME})?(?:[ ]\([^()\n]{{1,30}}\))?|[^\W\d][\w.-]{{1,30}})"
_TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
_STAMP = rf"[\[(]?(?P<time>{_TIME})[\])]?"
_RANGE = rf"\[?(?P<time>{_TIME})[ ]*-->[ ]*{_TIME}(?:[ ]\w+:\S+)*\]?"
_LABEL = rf"(?:\s{{0,4}}(?:<v(?:\.\w+)*[ ](?P<voice>[^<>\n]{{1,80}})>|{_SPEAKER}:(?=\s)))?"
_SUBTITLE = re.compile(rf"^\ufeff?(?:[\w/-]{{1,50}}\r?\n)?{_RANGE}{_LABEL}", re.MULTILINE)
_STAMPED = [
    re.compile(rf"^{_SPEAKER}[ \t]+{_STAMP}(?::|[ \t]*\r?$)", re.MULTILINE),  # Ann (0:04): ...
    re.compile(rf"^[ \t]*{_STAMP}(?:[ ]-(?=\s))?{_LABEL}", re.MULTILINE),  # [0:04] Ann: ...
]
_TAGS = re.compile(
    r"^\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)\b.*(?:\n[^\r\n].*)*"
    r"|</?(?:[vibuc]|font)\b[^<>\n]{0,60}>|<[\d:.]{8,12}>",
    re.MULTILINE,
)
_LONGEST_CAPTION_SECONDS = 20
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
    subtitles = list(_SUBTITLE.finditer(text))
    cues = subtitles or _recording(text)
    if not cues:
        return text
    pieces, speaker, shown = [_blank_tags(text[: cues[0].start()])], None, ""
    for cue, end in zip(cues, [*(cue.start() for cue in cues[1:]), len(text)], strict=True):
        name = cue["name"] or cue.groupdict().get("voice")
        label = f"{NEW_TURN}{name}: " if name and name != speaker else " "
        speaker, said = name or speaker, _blank_tags(text[cue.end() : end])
        if subtitles and not name:
            said, shown = _without_repeat(said, shown)
        # A sentence runs on from one cue to the next, so only a new speaker starts a line.
        said = re.sub(r"\s{2,}|\n", _closed_gap, said)
        pieces += [label.ljust(len(cue[0]), BLANK), said]
    return "".join(pieces)


def as_read(text: str) -> str:
    """What a model is shown of a text whose markup was blanked."""
    if BLANK not in text:
        return text
    lines = re.split(f"[{NEW_TURN}\n]", text.replace(BLANK, ""))
    return "\n".join(" ".join(line.split()) for line in lines).strip()


def _recording(text: str) -> list[re.Match[str]]:
    """The times of a timetable, a log or a list of chapters are facts, and are not cues."""
    cues = max((list(layout.finditer(text)) for layout in _STAMPED), key=len)
    if len(cues) < _FEWEST_STAMPS or cues[0].start() > len(text) / 3:
        return []
    times = [_seconds(cue["time"]) for cue in cues]
    is_speech = sum(bool(cue["name"]) for cue in cues) > len(cues) / 2
    is_dense = median(b - a for a, b in pairwise(times)) <= _LONGEST_CAPTION_SECONDS
    return cues if times[0] < 60 and (is_speech or is_dense) else []


def _seconds(time: str) -> int:
    units = re.split("[.,]", time)[0].split(":")
    return sum(int(unit) * 60**power for power, unit in enumerate(reversed(units)))


def _blank_tags(text: str) -> str:
    return _TAGS.sub(lambda tag: BLANK * len(tag[0]), text)


def _without_repeat(said: str, shown: str) -> tuple[str, str]:
    """Rolling captions open with the line that the last one ended on. Also gives this one's."""
    lines = said.split("\n")
    words = [" ".join(line.replace(BLANK, "").split()) for line in lines]
    first = next((n for n, line in enumerate(words) if line), 0)
    if words[first] == shown and len(shown.split()) > 2:
        lines[first] = BLANK * len(lines[first])
    return "\n".join(lines), next(filter(None, reversed(words)), shown)


def _closed_gap(gap: re.Match[str]) -> str:
    """A tag inside a word leaves no space."""
    return gap[0] if not gap[0].strip(BLANK) else " ".rjust(len(gap[0]), BLANK)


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
