"""Descriptions of held-out concepts for blind rating, and ROUGE against written descriptions.

    python benchmarks/concepts_describe.py rate PAPERS.jsonl OUTPUT.jsonl [SKIP]
    python benchmarks/concepts_describe.py rouge CONCEPTS.jsonl OUTPUT.jsonl

concepts_data.py says what PAPERS.jsonl holds. Each row of CONCEPTS.jsonl has `id`, `concept`,
`context` and `description`; the last 100 are used. A rerun resumes.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from concepts_data import HELD_OUT, cases, read

from pinocchio_hf.concepts import describe
from pinocchio_hf.metrics.measures import Output, new_ngrams, rouge

SYSTEMS = {
    "grounded": {},
    "plain": {"policy": "off"},
    "paper-scd": {"policy": "paper-scd", "fallback": False},
}


def write(jobs, output):
    """Each job is an id, a concept, its papers, a system, and a reference or None."""
    done = {(row["id"], row["system"]) for row in read(output)} if Path(output).exists() else ()
    reports = {}
    with open(output, "a", encoding="utf-8") as file:
        for id_, concept, papers, system, reference in jobs:
            if (id_, system) in done:
                continue
            # Rows with several descriptions of one concept in one context need it written once.
            if (key := json.dumps([concept, papers, system])) not in reports:
                reports[key] = describe(concept, papers, **SYSTEMS[system])
            report = reports[key]
            row = {"id": id_, "concept": concept, "system": system, "summary": report.text}
            row["source"] = f"Concept: {concept}\n\n{report.source}"
            row["origins"] = [sentence.origin for sentence in report.sentences]
            row |= {"reason": report.reason, "reference": reference}
            print(json.dumps(row), file=file, flush=True)


def print_figures(rows):
    systems = defaultdict(list)
    for row in rows:
        systems[row["system"]].append(row)
    for system, own in systems.items():
        answers = [row for row in own if row["summary"]]
        origins = Counter(origin for row in answers for origin in row["origins"])
        new = [
            new_ngrams(Output(row["summary"]), row["source"])["new_2grams"][0] for row in answers
        ]
        print(f"{system}: {len(answers)} of {len(own)} answered, {mean(new):.0%} new bigrams")
        print("  words:", round(mean(len(row["summary"].split()) for row in answers)))
        print(
            "  sentences:", dict(origins), "first:", dict(Counter(r["origins"][0] for r in answers))
        )
        print("  abstentions:", dict(Counter(row["reason"] for row in own if not row["summary"])))
        for name, some in (("all", own), ("answered", answers)) if own[0]["reference"] else ():
            scores = [rouge(Output(row["summary"]), row["reference"]) for row in some]
            means = [mean(s[kind][0] for s in scores) for kind in ("rouge1", "rouge2", "rougeL")]
            print(f"  ROUGE-1/2/L, {name}:", " / ".join(f"{value:.3f}" for value in means))


if __name__ == "__main__":
    task, data, output, *skip = sys.argv[1:]
    if task == "rate":
        chosen = list(cases(read(data), skip=int(*skip)))
        jobs = [(name, name, papers, system, None) for system in SYSTEMS for name, papers in chosen]
    else:
        jobs = [
            (row["id"], row["concept"], [row["context"]], system, row["description"])
            for system in ("grounded", "plain")
            for row in read(data)[-HELD_OUT:]
        ]
    write(jobs, output)
    print_figures(read(output))
