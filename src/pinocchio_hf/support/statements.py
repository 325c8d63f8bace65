"""The source as sentences that know who speaks them and whether they still stand."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..aliases import Span
from .lexicon import content_lemmas
from .sentences import split_sentences, trim
from .transcripts import NAME, NEW_TURN, utterances, without_markup

# A tokenizer may have turned line breaks into spaces, so a turn can also begin after a sentence.
_TURN = re.compile(
    r"(?:^|(?<=[\n.!?…\"”)]))[ \t]*+(?:\[?\d+(?::\d\d){1,2}\]?[ \t]*)?"
    rf"(?P<name>{NAME}):(?!\d|//)"
    r"|(?P<tag>#\w{1,20}#):"
)
_MARKED_TURN = re.compile(rf"{NEW_TURN}(?P<name>.{{1,130}}?): ")
_CORRECTS = re.compile(
    r"^\W*(?:(?:sorry|no|wait|actually|oh|oops)\W+)*(?:correction|i meant|(?:scratch|make) that)\b"
    r"|^\W*(?:(?:sorry|no|wait|actually|oops|i mean)\W+)+(?:it(?:'s| is| was) )?(?:at |on )?"
    r"(?:\W?\d|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
    r"|\bturned out (?:to be (?:false|wrong|untrue|a hoax)|not to)"
    r"|\b(?:later|since|subsequently)\b(?: \w+){0,2} (?:corrected|revised|retracted|clarified)\b"
    r"|\b(?:corrected|retracted|revised) (?:th(?:e|at|is)|its|their) (?:\w+ )?"
    r"(?:figure|number|toll|count|statement|report|claim|date|total)\b"
    r"|\bth(?:e|at|is) (?:\w+ )?(?:report|figure|number|toll) (?:was|is|proved) "
    r"(?:wrong|false|incorrect|mistaken|an error|a mistake)",
    re.IGNORECASE,
)
_LOOK_BACK = 30
_LONGEST_SENTENCE = 700
_LONGEST_WITHOUT_MARKS = 45
_MARK = re.compile(r"[.,;:!?…。，]")


@dataclass(eq=False)
class Statement:
    index: int
    span: Span
    text: str
    speaker: str | None = None
    #: In a dialogue of two, the other one.
    listener: str | None = None
    #: It starts inside a quotation that an earlier sentence opened, or leaves one open.
    quoted: bool = False
    #: A later sentence corrects it.
    corrected: bool = False
    #: It is part of a run of words too long to be a sentence, so it may start or end anywhere.
    fragment: bool = False
    lemmas: frozenset[str] = field(default_factory=frozenset)


def read_statements(text: str, start: int, end: int) -> list[Statement]:
    text = text[:start] + without_markup(text[start:end])
    turns = _turns(text, start, end)
    speakers = {speaker for speaker, _ in turns if speaker}
    statements: list[Statement] = []
    for speaker, (begin, stop) in turns:
        listener = min(speakers - {speaker}) if speaker and len(speakers) == 2 else None
        is_open = False
        for first, last, fragment in _pieces(text[begin:stop]):
            sentence = text[begin + first : begin + last]
            was_open, is_open = is_open, _leaves_quotation_open(sentence, is_open)
            statements.append(
                Statement(
                    len(statements),
                    (begin + first, begin + last),
                    " ".join(sentence.split()),
                    speaker,
                    listener,
                    quoted=was_open or is_open,
                    fragment=fragment,
                    lemmas=frozenset(content_lemmas(sentence)),
                )
            )
    _mark_corrected(statements)
    return statements


def _pieces(text: str) -> Iterator[tuple[int, int, bool]]:
    for start, end in split_sentences(text):
        run = text[start:end]
        unpunctuated = not _MARK.search(run) and len(run.split()) > _LONGEST_WITHOUT_MARKS
        if len(run) > _LONGEST_SENTENCE or unpunctuated:
            yield from ((*span, True) for span in utterances(text, start, end))
        else:
            yield start, end, False


def _turns(text: str, start: int, end: int) -> list[tuple[str | None, Span]]:
    """Prose is one turn with no speaker."""
    marked = list(_MARKED_TURN.finditer(text[start:end]))
    labels = marked or list(_TURN.finditer(text[start:end]))
    names = [label["name"] or label["tag"] for label in labels]
    counts = Counter(names)
    takes_turns = len(counts) > 1 and (len(names) > len(counts) or end - start < 200 * len(names))
    if not marked and (not takes_turns or labels[0].start() > (end - start) / 3):
        return [(None, (start, end))]
    edges = [start + label.start() for label in labels] + [end]
    turns: list[tuple[str | None, Span]] = [(None, (start, edges[0]))]
    for name, label, stop in zip(names, labels, edges[1:], strict=True):
        turns.append((name, trim(text, start + label.end(), stop)))
    return turns


def _leaves_quotation_open(sentence: str, is_open: bool) -> bool:
    # Going by each mark's side also handles a quotation that is reopened at every paragraph.
    for mark in re.finditer(r'["“”]', sentence):
        before, after = sentence[mark.start() - 1 : mark.start()], sentence[mark.end() :][:1]
        is_open = mark[0] != "”" and (not before or before in " ([:-") and after.strip() != ""
    return is_open


def _mark_corrected(statements: list[Statement]) -> None:
    """A correction is of the earlier sentence that it has most in common with, or the last."""
    for statement in statements[1:]:
        if _CORRECTS.search(statement.text):
            earlier = statements[max(0, statement.index - _LOOK_BACK) : statement.index]
            last = earlier[-1]
            # One shared word is chance, unless the sentence before has none.
            target = max(earlier, key=lambda s: (len(s.lemmas & statement.lemmas), s.index))
            shared = len(target.lemmas & statement.lemmas)
            (target if shared > 1 or not last.lemmas & statement.lemmas else last).corrected = True
