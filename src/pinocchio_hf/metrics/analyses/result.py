"""What every analysis gives: its numbers as data, as a table and as a plot."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from typing import Any

from ..layout import aligned
from .drawing import new_figure, one_line


@dataclass(frozen=True)
class Analysis(ABC):
    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON. A figure that is undefined is None."""
        return asdict(self)

    def plot(self, path: str | PathLike[str] | None = None) -> Any:
        """A matplotlib `Figure`, saved too if there is a path."""
        with new_figure() as figure:
            self._draw(figure)
            if path is not None:
                figure.savefig(path)
        return figure

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def _draw(self, figure: Any) -> None: ...


def table(header: Sequence[str], lines: Iterable[Sequence[Any]]) -> str:
    """A column with a heading and no entry at all is left out. None shows as a dash."""
    lines = list(lines)
    shown = [n for n in range(len(header)) if not lines or any(c[n] is not None for c in lines)]
    return aligned([[_cell(line[n]) for n in shown] for line in [header, *lines]])


def percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}"


def p_value(p: float | None, level: float) -> str | None:
    return None if p is None else f"{p:.2g}{' *' if p < level else ''}"


def _cell(value: Any) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else one_line(str(value))
