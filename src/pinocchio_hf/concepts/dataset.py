"""Training examples from (concept, description, cited papers) records, filtered as in the paper."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from .loading import DEFAULT_RANKER, load_ranker
from .names import Names
from .overlap import lemmas, recall, rouge_l
from .passages import Papers, Passage, named, split_passages
from .prompts import MAX_SOURCE_TOKENS, PROMPT, fill, fits
from .ranker import query
from .selection import PASSAGES, best, mentions, ranked

T = TypeVar("T")
MIN_RECALL, MIN_CHARACTERS, MIN_OVERLAP = 0.15, 150, 0.2
LONGEST_DESCRIPTION = 20_000
_EACH_OF_THREE = 5


@dataclass(frozen=True)
class Record:
    concept: str
    description: str
    papers: Papers
    aliases: Sequence[str] = ()

    def __post_init__(self) -> None:
        Names.given(self.concept, self.aliases)
        if not isinstance(self.description, str) or not self.description.strip():
            raise ValueError("the description is empty or is not text")
        if len(self.description) > LONGEST_DESCRIPTION:
            raise ValueError(f"the description has more than {LONGEST_DESCRIPTION:,} characters")


class ScoredPassage(NamedTuple):
    query: str
    passage: str
    #: ROUGE-L F1 against the description.
    label: float


@dataclass
class Examples(Generic[T]):
    rows: list[T] = field(default_factory=list)
    #: How many records each filter took out.
    left_out: Counter[str] = field(default_factory=Counter)


def ranker_examples(
    records: Iterable[Record], *, min_recall: float = MIN_RECALL, seed: int = 0
) -> Examples[ScoredPassage]:
    """Each record's 5 best and 5 worst passages by ROUGE-L, and 5 at random from between."""
    examples: Examples[ScoredPassage] = Examples()
    chance, n = random.Random(seed), _EACH_OF_THREE
    for record, passages in _tractable(records, min_recall, examples.left_out):
        target, asked = (
            lemmas(record.description),
            query(Names.given(record.concept, record.aliases)),
        )
        scored = [ScoredPassage(asked, p.text, rouge_l(target, lemmas(p.text))) for p in passages]
        scored.sort(key=lambda example: -example.label)
        if len(scored) > 3 * n:
            scored = scored[:n] + chance.sample(scored[n:-n], n) + scored[-n:]
        examples.rows += scored
    return examples


def describer_examples(
    records: Iterable[Record],
    tokenizer: Any,
    *,
    ranker: Any = DEFAULT_RANKER,
    min_recall: float = MIN_RECALL,
    min_characters: int = MIN_CHARACTERS,
    min_overlap: float = MIN_OVERLAP,
) -> Examples[tuple[str, str]]:
    """(input, description) pairs. The input is what `describe` would give the model."""
    examples: Examples[tuple[str, str]] = Examples()
    ranker, fit = load_ranker(ranker), fits(PROMPT, tokenizer, MAX_SOURCE_TOKENS)
    for record, passages in _tractable(records, min_recall, examples.left_out):
        description = " ".join(record.description.split())
        if len(description) < min_characters:
            examples.left_out[f"a description under {min_characters} characters"] += 1
            continue
        names = Names.given(record.concept, record.aliases)
        # A cited paper need not name the concept. The paper, too, requires it only at inference.
        found = mentions(names, passages) or [(passage, names) for passage in passages]
        source = best(ranked(names, found, ranker), PASSAGES, fit).text
        if recall(lemmas(description), lemmas(source)) < min_overlap:
            examples.left_out[f"overlap with the chosen passages under {min_overlap}"] += 1
        else:
            examples.rows.append((fill(PROMPT, names.concept, source), description))
    return examples


def _tractable(
    records: Iterable[Record], min_recall: float, left_out: Counter[str]
) -> Iterator[tuple[Record, list[Passage]]]:
    for record in records:
        passages = split_passages(named(record.papers))
        words = [word for passage in passages for word in lemmas(passage.text)]
        if not passages:
            left_out["no text in the papers"] += 1
        elif recall(lemmas(record.description), words) < min_recall:
            left_out[f"ROUGE-1 recall under {min_recall}"] += 1
        else:
            yield record, passages
