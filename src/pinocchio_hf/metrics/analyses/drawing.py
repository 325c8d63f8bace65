"""What the plots share. Every text of a user's reaches matplotlib through `label`."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

_LABEL_WIDTH, _LABEL_LINES = 44, 2
_STYLE = {
    "text.usetex": False,
    "text.parse_math": True,  # Logarithmic axes need it, and `label` counts on it.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "legend.frameon": False,
    "svg.fonttype": "none",
}


def require_matplotlib() -> Any:
    try:
        import matplotlib.figure
    except ImportError as error:
        raise ImportError("plots need matplotlib: pip install '.[all]'") from error
    return matplotlib


@contextmanager
def new_figure() -> Iterator[Any]:
    """Made without pyplot, so no window opens and no global state changes."""
    matplotlib = require_matplotlib()
    with matplotlib.rc_context(_STYLE):
        yield matplotlib.figure.Figure(layout="constrained")


def one_line(text: str) -> str:
    """Control characters are spelt out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(text.split()))


def label(text: str) -> str:
    """Left alone, whatever stands between two dollar signs would be set as mathematics."""
    lines = textwrap.wrap(one_line(text), _LABEL_WIDTH, max_lines=_LABEL_LINES, placeholder="…")
    return "\n".join(lines).replace("$", r"\$")


def panels(figure: Any, count: int, height: float = 3.6, width: float = 4.0) -> list[Any]:
    """Side by side, three at most to a row."""
    across = min(count, 3) if count != 4 else 2
    down = -(-count // across)
    figure.set_size_inches(max(6.4, width * across), height * down + 0.4)
    return [figure.add_subplot(down, across, n + 1) for n in range(count)]


def bars(
    axes: Any,
    groups: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    form: str = "{:.0%}",
    stacked: bool = False,
) -> None:
    """Bars lie flat, so that long names can be read. None leaves a gap."""
    thickness = 0.8 / (1 if stacked else max(len(series), 1))
    left = [0.0] * len(groups)
    for n, (name, values) in enumerate(series.items()):
        sizes = [value or 0.0 for value in values]
        shift = 0 if stacked else (n + 0.5) * thickness - 0.4
        places = [row + shift for row in range(len(groups))]
        drawn = axes.barh(places, sizes, thickness, left=left, label=label(name), color=f"C{n}")
        if stacked:
            left = [start + size for start, size in zip(left, sizes, strict=True)]
        else:
            texts = ["" if value is None else form.format(value) for value in values]
            axes.bar_label(drawn, texts, padding=2, fontsize="small")
    axes.set_yticks(range(len(groups)), [label(group) for group in groups])
    axes.set_ylim(max(len(groups), 1) - 0.5, -0.5)
    axes.margins(x=0 if stacked else 0.14)
    if "%" in form:
        axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def bars_height(count: int) -> float:
    """Inches for a panel with so many bars."""
    return 1.4 + 0.22 * min(count, 120)


def legend(figure: Any, drawn: Sequence[Any]) -> None:
    # Given no names, matplotlib would hide any that starts with an underscore.
    names = [each.get_label() for each in drawn]
    across = max(1, int(11 * figure.get_figwidth()) // (7 + max(map(len, names))))
    figure.legend(drawn, names, loc="outside lower center", ncols=across)
