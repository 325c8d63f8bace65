"""What was written, why it was let through, and what was left out."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

FORMAT = 1
Origin = Literal["model", "steered", "copied"]
Span = tuple[int, int]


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


@dataclass
class Sentence:
    """`evidence` holds ranges in the source; `unsupported` holds ranges in the report's text."""

    text: str
    origin: Origin = "model"
    score: float | None = None
    evidence: list[Span] = field(default_factory=list)
    supported: bool | None = None
    unsupported: list[Span] = field(default_factory=list)


@dataclass
class Report:
    """One output and its support. `supported` and `score` are None if no sentence check ran."""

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

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON. `from_dict` reads it back."""
        return {"format": FORMAT, **asdict(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Report":
        fields = dict(data)
        if (version := fields.pop("format", FORMAT)) != FORMAT:
            raise ValueError(f"this report has format {version}: upgrade pinocchio-hf to read it")
        report = cls(**fields)
        report.sentences = [_sentence(**sentence) for sentence in fields.get("sentences", ())]
        report.tokens = [_token(**token) for token in fields.get("tokens", ())]
        report.others = [cls.from_dict(other) for other in fields.get("others", ())]
        return report

    def to_html(self) -> str:
        """The summary beside its source, with the evidence marked."""
        from .viewer.page import render

        return render(self)

    def _repr_html_(self) -> str:
        return self.to_html()


def _sentence(evidence: list[Span], unsupported: list[Span], **fields: Any) -> Sentence:
    return Sentence(
        evidence=[(start, end) for start, end in evidence],
        unsupported=[(start, end) for start, end in unsupported],
        **fields,
    )


def _token(attended: Span | None, refused: list[dict[str, str]], **fields: Any) -> Token:
    return Token(
        attended=(attended[0], attended[1]) if attended else None,
        refused=[Refusal(**refusal) for refusal in refused],
        **fields,
    )
