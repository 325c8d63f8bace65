"""Subtitles and timed transcripts, as plain speech.

Subtitle libraries give neither places in the file nor a cue's voices, so cues are found here.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from ..blocks import Block, tidy
from ..mapped import Mapped
from .html import unescaped
from .lines import blocks_of_lines
from .speakers import NAME

# After a timestamp there is less doubt: "Smith, John (Guest)", "ann_99".
_SPEAKER = rf"(?P<name>{NAME}(?:,[ ]{NAME})?(?:[ ]\([^()\n]{{1,30}}\))?|[^\W\d][\w.-]{{1,30}})"
_TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
_STAMP = rf"[\[(]?(?P<time>{_TIME})[\])]?"
_RANGE = rf"\[?(?P<time>{_TIME})[ ]*-->[ ]*{_TIME}(?:[ ]\w+:\S+)*\]?"
_LABEL = rf"(?:\s{{0,4}}{_SPEAKER}:(?=\s))?"
# A cue may have a number or a name on the line above its times.
_SUBTITLE = re.compile(rf"(?:(?:\A|(?<=\n\n)).{{1,80}}\n|^\d+\n|^){_RANGE}{_LABEL}", re.MULTILINE)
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
    rf"<v(?:\.\w+)*[ ](?P<voice>[^<>\n]{{1,80}})>|(?:^|(?<=\n))-?[ ]?(?P<name>{NAME}):[ ]"
)
_LONGEST_CAPTION_SECONDS = 20
_FEWEST_STAMPS = 3


def read_transcript(text: Mapped) -> list[Block] | None:
    subtitles = list(_SUBTITLE.finditer(text.text)) if "-->" in text.text else []
    cues = subtitles or _recording(text.text)
    if not cues:
        return None
    blocks = blocks_of_lines(text[: cues[0].start()].sub(_NOTES, ""))
    # A sentence runs on from one cue to the next, so only a new speaker starts a block.
    for speaker, turn in groupby(_lines(text, cues, bool(subtitles)), key=lambda line: line[0]):
        said = tidy(Mapped.join(piece for _, line in turn for piece in (line, " ")))
        blocks += [Block("paragraph", said, speaker=speaker)] if said else []
    return blocks


def _lines(
    text: Mapped, cues: list[re.Match[str]], are_subtitles: bool
) -> Iterator[tuple[str | None, Mapped]]:
    speaker, shown = None, ""
    for cue, end in zip(cues, [*(cue.start() for cue in cues[1:]), len(text)], strict=True):
        speaker, said = cue["name"] or speaker, text[cue.end() : end]
        said = said.sub(_NOTES, "") if are_subtitles else said
        voices = list(_VOICE.finditer(said.text)) if are_subtitles else []
        edges = [0, *(edge for voice in voices for edge in voice.span()), len(said)]
        names = [speaker, *(voice["voice"] or voice["name"] for voice in voices)]
        for speaker, start, stop in zip(names, edges[::2], edges[1::2], strict=True):
            lines = [tidy(line) for line in unescaped(said[start:stop].sub(_TAGS, "")).lines()]
            for number, line in enumerate(filter(None, lines)):
                # Rolling captions open with the line that the last one ended on.
                is_repeat = not (number or speaker) and line.text == shown and shown.count(" ") > 1
                shown = line.text
                if not (is_repeat and are_subtitles):
                    yield speaker, line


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
