"""The accuracy of `check()` on labelled summaries, as a Markdown table.

    python benchmarks/check_accuracy.py LABELLED.jsonl SCORES.jsonl [--half] [--rows N]
        [--checker NAME [--bare]]

Each row has `id`, `dataset`, `source`, `summary`, `consistent` (true or false), and `spans` if the
unsupported ranges are known. LABELLED may also be a sheet of recipes/checker.
Scores are kept in SCORES, so a stopped run goes on where it was.
"""

import argparse
import gzip
import json
import re
import runpy
import time
import zlib
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from statistics import mean

from sklearn.metrics import roc_auc_score

from pinocchio_hf import check


def read_sheet(path):
    sheets = runpy.run_path(Path(__file__).parent.parent / "recipes/checker/sheets.py")
    return [
        {"id": entry.id, "dataset": Path(path).stem, "source": entry.source}
        | {"summary": claim.text, "consistent": claim.supported, "spans": claim.spans}
        for entry in sheets["read_sheet"](Path(path))
        for claim in entry.claims
    ]


def read_rows(path):
    if str(path).endswith(".txt"):
        return read_sheet(path)
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def chosen(rows, half, most):
    """The reporting half goes by article. A sample is the same for every checker."""
    rows = [
        row for row in rows if not (half and zlib.crc32(row["source"][:200].lower().encode()) % 2)
    ]
    return sorted(rows, key=lambda row: zlib.crc32(f"{row['id']}{row['summary']}".encode()))[:most]


class Remembering:
    """Edits of one summary share most of their sentences, and each is judged only once."""

    def __init__(self, name):
        from pinocchio_hf.checking.loading import load_checker

        self._checker = load_checker(name, precision=None if name == "default" else "bfloat16")
        self._known = {}

    def judge(self, claims, document):
        keys = {claim: (claim, document.readable) for claim in claims}
        new = [claim for claim, key in keys.items() if key not in self._known]
        self._known.update(zip(map(keys.get, new), self._checker.judge(new, document), strict=True))
        return [self._known[keys[claim]] for claim in claims]


def scorer(name, bare):
    """Bare, a model has no word rules, and is asked even about the source's own sentences."""
    if name is None:
        options = {}
    elif bare:
        from pinocchio_hf import Claim
        from pinocchio_hf.text.claims import read_claims
        from pinocchio_hf.text.document import read

        checker, document = Remembering(name), lru_cache(maxsize=1)(read)
    else:
        options = {"checker": Remembering(name)}

    def score(row):
        if bare:
            claims = [Claim(each.statement.text) for each in read_claims(row["summary"])]
            verdicts = checker.judge(claims, document(row["source"]))
            return {"score": min(verdict.probability for verdict in verdicts)}
        try:
            report = check(row["source"], row["summary"], **options)
        except ValueError:
            return {"score": 0.0}
        spans = [span for sentence in report.sentences for span in sentence.unsupported]
        return {"score": 1.0 if report.score is None else report.score, "marked": spans}

    return score


def scored(rows, path, make_scorer):
    known = {row["key"]: row for row in read_rows(path)} if path.exists() else {}
    keys = [f"{row['id']} {zlib.crc32(row['summary'].encode())}" for row in rows]
    waiting = [(key, row) for key, row in zip(keys, rows, strict=True) if key not in known]
    score = make_scorer() if waiting else None
    with path.open("a", encoding="utf-8") as file:
        for key, row in sorted(waiting, key=lambda each: zlib.crc32(each[1]["source"].encode())):
            start = time.process_time()
            known[key] = {"key": key, "consistent": row["consistent"], **score(row)}
            known[key]["seconds"] = time.process_time() - start
            print(json.dumps(known[key]), file=file, flush=True)
    return [row | known[key] for key, row in zip(keys, rows, strict=True)]


def show(rows):
    groups = defaultdict(list)
    for row in rows:
        for name in ("all", row["dataset"]):
            groups[name].append(row)
    print("| Data set | Rows | Balanced accuracy | AUC | Consistent passed | Inconsistent caught |")
    print("|---" * 6 + "|")
    for name, own in sorted(groups.items()):
        if len({row["consistent"] for row in own}) == 2:
            passed = mean(row["score"] >= 0.5 for row in own if row["consistent"])
            caught = mean(row["score"] < 0.5 for row in own if not row["consistent"])
            auc = roc_auc_score([row["consistent"] for row in own], [row["score"] for row in own])
            figures = f"{(passed + caught) / 2:.1%} | {auc:.2f} | {passed:.0%} | {caught:.0%}"
            print(f"| {name} | {len(own)} | {figures} |")
    print(f"\nCPU seconds a summary: {mean(row['seconds'] for row in rows):.2f}")


def show_spans(rows):
    """By word, over the consistent rows and those whose spans are known."""

    def words(row, spans):
        found = re.finditer(r"\w+", row["summary"])
        return {w.start() for w in found if any(a < w.end() and w.start() < b for a, b in spans)}

    known = [row for row in rows if row["consistent"] or row.get("spans")]
    pairs = [(words(r, r.get("spans") or ()), words(r, r.get("marked", ()))) for r in known]
    both, wanted, marked = (
        sum(n) for n in zip(*((len(a & b), len(a), len(b)) for a, b in pairs), strict=True)
    )
    if wanted and marked:
        f1 = 2 * both / (wanted + marked)
        print(f"Spans: precision {both / marked:.2f}, recall {both / wanted:.2f}, F1 {f1:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labelled")
    parser.add_argument("scores", type=Path)
    parser.add_argument(
        "--half", action="store_true", help="only the reporting half of the articles"
    )
    parser.add_argument("--rows", type=int, help="only a sample of this many rows")
    parser.add_argument("--checker", help="as for check(); 'default' is ours")
    parser.add_argument("--bare", action="store_true", help="the checker's model alone")
    args = parser.parse_args()
    rows = chosen(read_rows(args.labelled), args.half, args.rows)
    rows = scored(rows, args.scores, lambda: scorer(args.checker, args.bare))
    show(rows)
    show_spans(rows)


if __name__ == "__main__":
    main()
