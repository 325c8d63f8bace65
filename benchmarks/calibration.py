"""Of the summaries that get a score, how many are supported: a table and a plot.

    python benchmarks/calibration.py PLOT.png NAME=SCORES.jsonl...

Each SCORES file was written by check_accuracy.py.
"""

import json
import sys
from itertools import pairwise
from pathlib import Path
from statistics import mean

from matplotlib.figure import Figure

EDGES = [0, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 1.01]


def main(plot, *named):
    figure = Figure(figsize=(5.2, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="perfectly calibrated")
    print("| Data | Scores | Rows | Mean score | Supported |\n" + "|---" * 5 + "|")
    for name, _, path in (each.partition("=") for each in named):
        rows, points = [json.loads(line) for line in Path(path).read_text().splitlines()], []
        for low, high in pairwise(EDGES):
            if own := [row for row in rows if low <= row["score"] < high]:
                score, share = (mean(row[key] for row in own) for key in ("score", "consistent"))
                points.append((score, share, len(own)))
                print(
                    f"| {name} | {low} to {min(high, 1)} | {len(own)} | {score:.2f} | {share:.0%} |"
                )
        scores, shares, counts = zip(*points, strict=True)
        (line,) = axes.plot(scores, shares, label=name)
        axes.scatter(scores, shares, s=counts, color=line.get_color())
    axes.set(xlabel="Score of check()", ylabel="Share that is supported")
    axes.set_title("A point's area is its number of rows", fontsize=10)
    axes.legend()
    figure.savefig(plot, dpi=120)


if __name__ == "__main__":
    main(*sys.argv[1:])
