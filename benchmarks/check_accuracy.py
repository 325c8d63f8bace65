"""The balanced accuracy of `check()` on labelled summaries.

    python benchmarks/check_accuracy.py LABELLED.jsonl

Each row has `dataset`, `source`, `summary` and `consistent` (true or false).
"""

import json
import sys
from collections import defaultdict
from statistics import mean

from pinocchio_hf import check

if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    reports = check([row["source"] for row in rows], [row["summary"] for row in rows])
    right = defaultdict(lambda: {True: [], False: []})
    for row, report in zip(rows, reports, strict=True):
        for name in ("all", row["dataset"]):
            right[name][row["consistent"]].append(report.supported == row["consistent"])
    print("| Data set | Rows | Balanced accuracy | Consistent passed | Inconsistent caught |")
    print("|---" * 5 + "|")
    for name, hits in sorted(right.items()):
        passed, caught, count = mean(hits[True]), mean(hits[False]), sum(map(len, hits.values()))
        print(f"| {name} | {count} | {(passed + caught) / 2:.1%} | {passed:.0%} | {caught:.0%} |")
