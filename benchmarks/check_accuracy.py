"""The balanced accuracy of `check()` on labelled summaries.

    python benchmarks/check_accuracy.py LABELLED.jsonl

Each row has `dataset`, `source`, `summary` and `consistent` (true or false).
"""

import json
import sys
from collections import defaultdict
from statistics import mean

from pinocchio_hf import check


def is_passed(row):
    try:
        return check(row["source"], row["summary"]).supported
    except ValueError as error:  # A source that is not in English
        print(error, file=sys.stderr)
        return False


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    verdicts = [is_passed(row) for row in rows]
    right = defaultdict(lambda: {True: [], False: []})
    for row, verdict in zip(rows, verdicts, strict=True):
        for name in ("all", row["dataset"]):
            right[name][row["consistent"]].append(verdict == row["consistent"])
    print("| Data set | Rows | Balanced accuracy | Consistent passed | Inconsistent caught |")
    print("|---" * 5 + "|")
    for name, hits in sorted(right.items()):
        passed, caught, count = mean(hits[True]), mean(hits[False]), sum(map(len, hits.values()))
        print(f"| {name} | {count} | {(passed + caught) / 2:.1%} | {passed:.0%} | {caught:.0%} |")
