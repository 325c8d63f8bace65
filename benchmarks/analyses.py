"""The experiments behind docs/results-analyses.md that no single command gives.

    python benchmarks/analyses.py tokens DATA.jsonl
    python benchmarks/analyses.py slopes XSUM.jsonl
    python benchmarks/analyses.py filter LABELLED.jsonl

For `tokens` each row has `source` and `reference`. For `slopes` it has `reference`, `bart`,
`pinocchio` (null for an abstention) and `pinocchio_fallback` (the plain summary of the same run,
where it abstained). For `filter` it has `source`, `summary` and `consistent` (true or false).
"""

import json
import re
import sys
from statistics import fmean, median, stdev

import numpy as np

from pinocchio_hf.metrics.analyses import (
    abstractiveness,
    compare_slopes,
    filter_pairs,
    ngram_slopes,
)
from pinocchio_hf.metrics.ngrams import ngrams
from pinocchio_hf.text.sentences import split_sentences

DRAWS = 40


def show(name, *cells):
    print("|", " | ".join([name, *cells]), "|")


def tokens(rows):
    """How much of a gap from the paper's table 6 the choice of tokens can explain."""
    sources, references = ([row[name] for row in rows] for name in ("source", "reference"))
    for kind in "words", "spaces":
        found = abstractiveness(sources, references, kind).summaries["references"]
        show(kind, *(f"{share:.1%}" for share in [*found.new_ngrams, found.average]))
    splits = {
        "spaces": str.split,
        "spaces, a sentence a line": split_at_spaces_only,
        "cased words and marks": re.compile(r"\w+|[^\w\s]").findall,
    }
    for name, split in splits.items():
        pairs = [(split(a), split(b)) for a, b in zip(references, sources, strict=True)]
        shares = [distinct_new(pairs, n) for n in range(1, 5)]
        means = [*map(fmean, shares), fmean(map(fmean, shares))]
        error = 1.96 * stdev(shares[0]) / len(shares[0]) ** 0.5
        show(f"{name}, distinct", *(f"{share:.1%}" for share in means), f"1-grams ±{error:.1%}")


def split_at_spaces_only(text):
    """As `split(" ")` does to a text with a sentence a line: words meet across the breaks."""
    return "\n".join(text[start:end] for start, end in split_sentences(text)).split(" ")


def distinct_new(pairs, n):
    grams = [(ngrams(a, n).keys(), ngrams(b, n).keys()) for a, b in pairs]
    return [len(written - known) / len(written) for written, known in grams if written]


def slopes(rows):
    """What the number of rows, the choice of rows and the outputs' length do to figure 2."""
    random = np.random.default_rng(0)

    def fit(some, write):
        return ngram_slopes([row["reference"] for row in some], map(write, some), (2, 3)).pairs

    def report(name, pairs):
        cells = [f"{x.outputs.slope:.2f} / {x.references.slope:.2f}, p {x.p:.2g}" for x in pairs]
        show(name, str(pairs[0].rows), *cells)

    def cut(row):
        return " ".join(row["pinocchio"].split()[: len(row["reference"].split())])

    answered = [row for row in rows if row["pinocchio"]]
    report("bart, where pinocchio answered", fit(answered, lambda row: row["bart"]))
    report("pinocchio, cut to the reference's length", fit(answered, cut))
    report(
        "pinocchio, with its fallback",
        fit(rows, lambda r: r["pinocchio"] or r["pinocchio_fallback"]),
    )
    bart = fit(rows, lambda row: row["bart"])
    for ours, theirs in zip(fit(answered, lambda row: row["pinocchio"]), bart, strict=True):
        retest(f"pinocchio against all references, {ours.n}-grams", ours.outputs, theirs.references)
    retest("bart, 2-grams seen up to 10 times", bart[0].outputs, bart[0].references, 10)
    print("\nbart on random subsets: median slopes, and how often p < 0.05")
    for size in len(rows) // 4, len(rows) // 2, len(rows) * 3 // 4:
        draws = [fit(random.choice(rows, size, False), lambda r: r["bart"]) for _ in range(DRAWS)]
        cells = []
        for pairs in zip(*draws, strict=True):
            tested = [x for x in pairs if x.p is not None]
            ours = median(x.outputs.slope for x in tested)
            theirs = median(x.references.slope for x in tested)
            cells.append(f"{ours:.2f} / {theirs:.2f}, {sum(x.p < 0.05 for x in tested)} of {DRAWS}")
        show(str(size), *cells)
    print("\nreferences against the references of other rows: how often p < 0.05")
    halves = [np.array_split(random.permutation(rows), 2) for _ in range(DRAWS)]
    draws = [
        ngram_slopes([r["reference"] for r in a[: len(b)]], [r["reference"] for r in b], (2, 3))
        for a, b in halves
    ]
    for pairs in zip(*(draw.pairs for draw in draws), strict=True):
        show(f"{pairs[0].n}-grams", f"{sum((x.p or 1) < 0.05 for x in pairs)} of {DRAWS}")


def retest(name, ours, theirs, most=np.inf):
    points = [
        np.log10([xy for xy in zip(s.frequencies, s.counts, strict=True) if xy[0] <= most]).T
        for s in (ours, theirs)
    ]
    fitted = " / ".join(f"{np.polyfit(*xy, 1)[0]:.2f}" for xy in points)
    show(name, f"{fitted}, p {compare_slopes(*points):.2g}")


def filtering(rows):
    """How well the filter's verdicts match people's."""
    sources, summaries = ([row[name] for row in rows] for name in ("source", "summary"))
    for limit in 0, 0.1, 0.25, 1:
        kept = set(filter_pairs(sources, summaries, limit).kept)
        good = fmean(n in kept for n, row in enumerate(rows) if row["consistent"])
        bad = fmean(n not in kept for n, row in enumerate(rows) if not row["consistent"])
        show(str(limit), str(len(rows)), f"{good:.0%}", f"{bad:.0%}", f"{(good + bad) / 2:.0%}")


if __name__ == "__main__":
    experiments = {"tokens": tokens, "slopes": slopes, "filter": filtering}
    if len(sys.argv) != 3 or sys.argv[1] not in experiments:
        sys.exit(__doc__)
    with open(sys.argv[2], encoding="utf-8") as lines:
        experiments[sys.argv[1]]([json.loads(line) for line in lines])
