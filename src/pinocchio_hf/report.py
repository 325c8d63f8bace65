"""What was written, why it was let through, and what was left out."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from .aliases import Span

# Formats 2 and 3 added fields, each with a default, so the earlier ones open as they are.
FORMAT = 3
Origin = Literal["model", "steered", "copied"]


@dataclass
class Refusal:
    """A token that the model wanted, and the check that turned it down."""

    text: str
    reason: str


@dataclass
class Token:
    """One token of the output. `attended` is a range in the source, `entropy` is in nats."""

    id: int
    text: str
    check: str
    entropy: float
    attended: Span | None = None
    refused: list[Refusal] = field(default_factory=list)
    #: The ranges in the source that drew most attention, as (start, end, weight), heaviest first.
    attention: list[tuple[int, int, float]] = field(default_factory=list)
    #: The share of its attention that earlier tokens had already spent: the coverage loss.
    coverage: float | None = None
    #: The weight given to generating over copying, if the model has a pointer.
    p_gen: float | None = None


@dataclass
class Backtrack:
    """Wording that was taken back, at the offset `at` of the report's text, and why."""

    at: int
    text: str
    reason: str


@dataclass
class Citation:
    """A passage that supports a sentence. `span` is its range in the text of the paper."""

    paper: str
    span: Span
    passage: str


@dataclass
class Sentence:
    """`evidence` holds ranges in the source; `unsupported` holds ranges in the report's text."""

    text: str
    origin: Origin = "model"
    score: float | None = None
    evidence: list[Span] = field(default_factory=list)
    supported: bool | None = None
    unsupported: list[Span] = field(default_factory=list)
    #: Only for a description from papers.
    citations: list[Citation] = field(default_factory=list)
    #: If the source is several passages, the numbers of those that hold the evidence, from 1.
    passages: list[int] = field(default_factory=list)


@dataclass
class Report:
    """One output and its support.

    `supported` and `score` are None if no sentence check ran, or if the text claims nothing.
    """

    text: str
    source: str = field(default="", repr=False)
    policy: str = ""
    abstained: bool = False
    reason: str | None = None
    backtracks: int = 0
    supported: bool | None = None
    score: float | None = None
    sentences: list[Sentence] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list, repr=False)
    #: The further sequences of a call with `num_return_sequences`.
    others: list["Report"] = field(default_factory=list, repr=False)
    #: How many characters of the source a pipeline read: all, unless it was told to truncate.
    read: int | None = None
    #: Ranges of a long source that were read, but gave no checked note to summarise from.
    passed_over: list[Span] = field(default_factory=list)
    #: Each step back that led to this output. Steps of searches that led nowhere are not listed.
    taken_back: list[Backtrack] = field(default_factory=list, repr=False)
    #: If the source is several passages, the range of each in `source`.
    passages: list[Span] = field(default_factory=list, repr=False)
    #: Why a pair in a list given to `check()` could not be checked.
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON. `from_dict` reads it back."""
        return {"format": FORMAT, **asdict(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Report":
        fields = dict(data)
        if (version := fields.pop("format", FORMAT)) not in (1, 2, FORMAT):
            raise ValueError(f"this report has format {version}: upgrade pinocchio-hf to read it")
        report = cls(**fields)
        report.sentences = [_sentence(**sentence) for sentence in fields.get("sentences", ())]
        report.tokens = [_token(**token) for token in fields.get("tokens", ())]
        report.others = [cls.from_dict(other) for other in fields.get("others", ())]
        report.passed_over, report.passages = _spans(report.passed_over), _spans(report.passages)
        report.taken_back = [Backtrack(**step) for step in fields.get("taken_back", ())]
        return report

    def to_html(self) -> str:
        """The summary beside its source, with the evidence marked."""
        from .viewer.page import render

        return render(self)

    def _repr_html_(self) -> str:
        return self.to_html()


def _spans(ranges: list[Any]) -> list[Any]:
    """JSON turns tuples into lists."""
    return [tuple(each) for each in ranges]


def _sentence(citations: Any = (), **fields: Any) -> Sentence:
    sentence = Sentence(**fields)
    sentence.evidence = _spans(sentence.evidence)
    sentence.unsupported = _spans(sentence.unsupported)
    sentence.citations = [Citation(**each | {"span": tuple(each["span"])}) for each in citations]
    return sentence


def _token(attended: Span | None, refused: list[dict[str, str]], **fields: Any) -> Token:
    token = Token(**fields)
    token.attended = (attended[0], attended[1]) if attended else None
    token.refused = [Refusal(**refusal) for refusal in refused]
    token.attention = _spans(token.attention)
    return token
