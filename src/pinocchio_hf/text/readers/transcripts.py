"""Subtitles and timed transcripts, as plain speech.

Subtitle libraries give neither places in the file nor a cue's voices, so cues are found here.
"""

import re
from itertools import pairwise
from statistics import median

from ..blocks import Block, tidy
from ..mapped import Mapped
from .characters import unescaped
from .lines import blocks_of_lines
from .speakers import NAME, ROLE

# After a timestamp there is less doubt: "Smith, John (Guest)", "ann_99".
_SPEAKER = rf"(?P<name>{NAME}(?:,[ ]{NAME})?{ROLE}|[^\W\d][\w.-]{{1,30}})"
_TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
_STAMP = rf"[\[(]?(?P<time>{_TIME})[\])]?"
_RANGE = rf"\[?(?P<time>{_TIME})[ ]*-->[ ]*{_TIME}(?:[ ]\w+:\S+)*\]?"
_LABEL = rf"(?:\s{{0,4}}{_SPEAKER}:(?=\s))?"
# A cue whose times have a line to themselves may have a number or a name above them.
_CUE_ID = r"(?:\A|(?<=\n\n))(?P<id>.{1,80})\n(?=.*-->[^a-zA-Z\n]*(?:\w+:\S+ ?)*$)|^\d+\n"
_SUBTITLE = re.compile(rf"(?:{_CUE_ID}|^){_RANGE}{_LABEL}", re.MULTILINE)
_STAMPED = [
    re.compile(rf"^{_SPEAKER}[ \t]+{_STAMP}(?::|[ \t]*$)", re.MULTILINE),  # Ann (0:04): ...
    re.compile(rf"^[ \t]*{_STAMP}(?:[ ]-(?=\s))?{_LABEL}", re.MULTILINE),  # [0:04] Ann: ...
]
# Only a block of its own is a note. Inside a cue, "REGION" is a word.
_NOTES = re.compile(r"(?:\A|\n\n)(?:WEBVTT|NOTE|STYLE|REGION)(?!\S).*+(?:\n.++)*+")
_TAGS = re.compile(
    r"<rt>[^<]*+|</?(?:[vibuc]|font|lang|ruby|rt)\b[^<>\n]{0,60}>|<[\d:.]{8,12}>|\{\\[^{}\n]*+\}"
)
_VOICE = re.compile(
    rf"<v(?:\.\w+)*[ ](?P<voice>[^<>\n]{{1,80}})>|(?:^|(?<=\n))(?:-?[ ]?(?P<name>{NAME}):[ ]|-[ ])"
)
_LONGEST_CAPTION_SECONDS = 20
_FEWEST_STAMPS = 3
_Turn = tuple[str | None, list[Mapped]]


def read_transcript(text: Mapped) -> list[Block] | None:
    subtitles = list(_SUBTITLE.finditer(text.text)) if "-->" in text.text else []
    # A timetable's "10:00 --> 11:00" is not that precise.
    subtitles = subtitles if subtitles and len(subtitles[0]["time"]) > len("00:00") else []
    cues = subtitles or _recording(text.text)
    if not cues:
        return None
    head, *said = text.between(cue.span() for cue in cues)
    notes = [text[slice(*cue.span("id"))] for cue in subtitles if cue["id"]]
    if subtitles:
        notes += [p[slice(*n.span())] for p in (head, *said) for n in _NOTES.finditer(p.text)]
        head, *said = (part.sub(_NOTES, "") for part in (head, *said))
    turns = _turns([cue["name"] for cue in cues], said, bool(subtitles))
    spoken = [Block("paragraph", Mapped.join(lines, " "), speaker=name) for name, lines in turns]
    hidden = [Block("paragraph", tidy(note), aside="hidden") for note in notes]
    return [block for block in (*blocks_of_lines(head), *spoken, *hidden) if block.content]


def _turns(names: list[str | None], said: list[Mapped], are_subtitles: bool) -> list[_Turn]:
    """A sentence runs on from one cue to the next, so only a new voice starts a turn."""
    turns: list[_Turn] = [(None, [])]
    for name, cue in zip(names, said, strict=True):
        voices = list(_VOICE.finditer(cue.text)) if are_subtitles else []
        # A dash is a voice with no name.
        speakers = [name or turns[-1][0], *(voice["voice"] or voice["name"] for voice in voices)]
        parts = zip(speakers, cue.between(voice.span() for voice in voices), strict=True)
        for number, (speaker, part) in enumerate(parts):
            if speaker != turns[-1][0] or (number and not speaker):
                turns.append((speaker, []))
            lines = list(filter(None, map(tidy, unescaped(part.sub(_TAGS, "")).lines())))
            shown = turns[-1][1]
            is_repeat = are_subtitles and not speaker and _rolls_on(shown, lines)
            shown += lines[is_repeat:]
    return turns


def _rolls_on(shown: list[Mapped], lines: list[Mapped]) -> bool:
    """Rolling captions open with the line that the last one ended on."""
    return (
        bool(shown and lines) and shown[-1].text == lines[0].text and lines[0].text.count(" ") > 1
    )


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
