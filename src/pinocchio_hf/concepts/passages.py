"""Papers as passages of three sentences, each of which knows its place in its paper."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from ..aliases import Span
from ..support.layout import blocks
from ..support.moods import DENIED
from ..support.sentences import split_sentences
from ..support.statements import read_statements
from .cleaning import clean
from .layout import paragraphs
from .spacing import Spacing

Papers = Sequence[str] | Mapping[str, str]
SENTENCES_PER_PASSAGE = 3
MAX_CHARACTERS = 20_000_000
# A longer run with no sentence end is a table or a formula.
LONGEST_SENTENCE = 1_000
_UNSPACED_STOP = re.compile(r"(?<=[a-z)]{2}[.?])(?=(?:The|This|These|We|In|An?|Our|It|However)\b)")
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z)]{2}\.)\d{1,2}(?= [A-Z]|$)")


@dataclass(frozen=True)
class Excerpt:
    """One sentence. `text` is cleaned, and `span` is its range in the paper as it was given."""

    paper: str
    span: Span
    text: str


@dataclass(frozen=True)
class Passage:
    sentences: tuple[Excerpt, ...]

    @property
    def paper(self) -> str:
        return self.sentences[0].paper

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


def named(papers: Papers) -> dict[str, str]:
    """Papers given without names are called "paper 1", "paper 2" and so on."""
    if isinstance(papers, str):
        papers = [papers]
    if isinstance(papers, Mapping):
        texts = {str(name): text for name, text in papers.items()}
    else:
        texts = {f"paper {number}": text for number, text in enumerate(papers, 1)}
    for name, text in texts.items():
        if not isinstance(text, str):
            raise TypeError(f"{name} must be a text, not {type(text).__name__}")
    if (size := sum(map(len, texts.values()))) > MAX_CHARACTERS:
        raise ValueError(f"the papers have {size:,} characters; the limit is {MAX_CHARACTERS:,}")
    return texts


def split_passages(papers: Mapping[str, str]) -> list[Passage]:
    """In reading order. A passage keeps within a paragraph, so the last of one may be shorter."""
    passages = []
    for name, text in papers.items():
        text.encode()  # Names a lone surrogate, which a tokenizer would call a wrong type.
        spacing, denied = Spacing(text), _denied(text)
        for lines in paragraphs(text):
            excerpts = [
                Excerpt(name, span, cleaned)
                for span, sentence in _sentences(text, lines)
                if not denied(span)
                if len(sentence) <= LONGEST_SENTENCE and (cleaned := clean(sentence, spacing))
            ]
            for first in range(0, len(excerpts), SENTENCES_PER_PASSAGE):
                passages.append(Passage(tuple(excerpts[first : first + SENTENCES_PER_PASSAGE])))
    return passages


def _denied(text: str) -> Callable[[Span], bool]:
    """A test of whether a range is listed as false. A passage would part it from its lead."""
    has_list = any(block.kind == "item" for block in blocks(text, 0, len(text)))
    statements = read_statements(text, 0, len(text)) if has_list else []
    spans = [s.span for s in statements if any(DENIED.is_set_by(lead.text) for lead in s.leads)]

    def test(span: Span) -> bool:
        before = bisect_right(spans, (span[1],))
        return before > 0 and spans[before - 1][1] > span[0]

    return test


def _sentences(text: str, lines: list[Span]) -> Iterator[tuple[Span, str]]:
    joined = " ".join(text[start:end] for start, end in lines)
    joined = _FOOTNOTE_MARK.sub(lambda mark: " " * len(mark[0]), joined)
    starts = [0, *accumulate(end - start + 1 for start, end in lines)]

    def in_paper(offset: int) -> int:
        line = bisect_right(starts, offset) - 1
        return lines[line][0] + offset - starts[line]

    for first, last in split_sentences(joined):
        stops = (stop.start() for stop in _UNSPACED_STOP.finditer(joined, first, last))
        for start, end in pairwise([first, *stops, last]):
            yield (in_paper(start), in_paper(end - 1) + 1), joined[start:end]
