"""Whole papers, and how time and memory grow from 5,000 to 50,000 words.

    python benchmarks/long_documents.py PAPERS.jsonl

A row has "sections", a list of {"text": ...}, as made from ScisummNet (Yasunaga et al. 2019).
"""

import json
import resource
import sys
import time
from pathlib import Path

from pinocchio_hf import pipeline

MODEL, PAPERS = "google-t5/t5-small", 5
CLOSING = " ".join(
    [
        "The Tolby corpus was destroyed by a flood in March.",
        "The flood reached the archive where the only copy of the Tolby corpus was kept.",
        "No part of the Tolby corpus could be saved from the flood.",
    ]
)


def main(path):
    rows = [json.loads(line) for line in Path(path).read_bytes().splitlines()][::-1]
    papers = ["\n\n".join(section["text"] for section in row["sections"]) for row in rows]
    summarize = pipeline("summarization", MODEL, num_beams=1, return_report=True)
    words = " ".join(papers).split()
    summarize(" ".join(words[:300]))
    for count in (5_000, 50_000):
        start = time.process_time()
        summarize(" ".join(words[:count]))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"{count} words: {time.process_time() - start:.1f} CPU seconds, peak {peak} MB")
    for paper in papers[:PAPERS]:
        text = f"{paper}\n\n{CLOSING}"
        first, report = summarize.preprocess(text).parts[0][1], summarize(text)[0]["report"]
        later = sum(any(a >= first for a, _ in s.evidence) for s in report.sentences)
        print(
            f"{len(paper.split())} words: {later} of {len(report.sentences)} sentences have "
            f"evidence past the first window; the closing fact is told: {'Tolby' in report.text}"
        )


if __name__ == "__main__":
    main(sys.argv[1])
