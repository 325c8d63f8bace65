"""Papers as passages of three sentences, each of which knows its place in its paper."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..aliases import Span
from ..text.outline import Statement
from ..text.sentences import split_sentences
from .cleaning import clean
from .paragraphs import paragraphs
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
        spacing = Spacing(text)
        for paragraph in paragraphs(text):
            excerpts = [
                Excerpt(name, span, cleaned)
                for statement in paragraph
                for span, sentence in _sentences(statement)
                if len(sentence) <= LONGEST_SENTENCE and (cleaned := clean(sentence, spacing))
            ]
            for first in range(0, len(excerpts), SENTENCES_PER_PASSAGE):
                passages.append(Passage(tuple(excerpts[first : first + SENTENCES_PER_PASSAGE])))
    return passages


def _sentences(statement: Statement) -> Iterator[tuple[Span, str]]:
    """Text extraction loses the space after a full stop, or puts a footnote's number there."""
    content = statement.content.sub(_FOOTNOTE_MARK, "").sub(_UNSPACED_STOP, " ")
    # A lead may say that its list is false, and a passage would part the two.
    leads = "".join(f"{lead.text.rstrip('.:')}: " for lead in statement.leads)
    if not (statement.fragment or (statement.led and statement.text.endswith(":"))):
        for start, end in split_sentences(content.text):
            yield statement.block.span_of(content[start:end]), leads + content.text[start:end]
