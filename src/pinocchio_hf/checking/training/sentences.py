"""From a label on a whole summary to labels on its sentences, worded as `check()` asks them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ...aliases import Span
from ...audit import check
from ...support.source import Source
from ...text.claims import Claimed, read_claims
from ...text.document import Document
from ...text.passages import as_source
from ..claims import claim_at
from ..interface import Checker
from ..windowed import WindowedChecker
from .examples import examples_of
from .fitting import Example, LabelledClaim
from .summaries import LabelledSummary


def examples_from(
    rows: Iterable[LabelledSummary], checker: WindowedChecker
) -> tuple[list[Example], int]:
    """Also how many sentences are too long to read, or cite a passage that is not there."""
    sharing: dict[str, list[LabelledClaim]] = defaultdict(list)
    read, unread = lru_cache(maxsize=1)(lambda source: Source(as_source(source))), 0
    for row in rows:
        claims: dict[Document, list[LabelledClaim]] = defaultdict(list)
        for cited, claim in labelled_sentences(row, checker):
            claims[read(row.source).cited(cited).document].append(claim)
        for document, own in claims.items():
            examples = examples_of(document, own, checker) if document.statements else []
            unread += len(own) - sum(len(example.claims) for example in examples)
            for example in examples:
                sharing[example.premise] += example.claims
    return [Example(premise, tuple(own)) for premise, own in sharing.items()], unread


def labelled_sentences(
    row: LabelledSummary, checker: Checker
) -> Iterator[tuple[set[int], LabelledClaim]]:
    """Each with the passages that it cites. Of an unsupported summary, only those to blame."""
    claims = read_claims(row.summary)
    marked = [_marked(claims, n, row.spans) for n in range(len(claims))]
    for n in _chosen(row, claims, marked, checker):
        claim = claim_at(claims, n)
        spans = () if row.supported else marked[n]
        yield claims[n].cited, LabelledClaim(claim.text, row.supported, spans, claim.context)


def _chosen(
    row: LabelledSummary, claims: list[Claimed], marked: list[tuple[Span, ...]], checker: Checker
) -> list[int]:
    if not row.supported and (any(marked) or len(claims) == 1):
        return [n for n, spans in enumerate(marked) if spans] or [0]
    sentences = check(row.source, row.summary, checker=checker).sentences
    # A report is in the order of the text, which is not always that of the claims.
    order = sorted(range(len(claims)), key=lambda n: claims[n].statement.span)
    scores = {n: s.score for n, s in zip(order, sentences, strict=True) if s.score is not None}
    return list(scores) if row.supported else sorted(scores, key=scores.__getitem__)[:1]


def _marked(claims: list[Claimed], number: int, spans: Sequence[Span]) -> tuple[Span, ...]:
    """Ranges in the summary as ranges in the claim, which has no markup and may have a speaker."""
    content = claims[number].statement.content
    shift = len(claim_at(claims, number).text) - len(content)
    places = list(enumerate(zip(content.starts, content.ends, strict=True), shift))
    touched = ([n for n, (a, b) in places if a < end and start < b] for start, end in spans)
    return tuple((own[0], own[-1] + 1) for own in touched if own)
