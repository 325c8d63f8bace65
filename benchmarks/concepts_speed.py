"""How long describing takes once the models are loaded, and how that grows with the text.

    python benchmarks/concepts_speed.py PAPERS.jsonl

concepts_data.py says what PAPERS.jsonl holds.
"""

import sys
import time
from statistics import median

from concepts_data import PAPERS_EACH, cases, read

from pinocchio_hf.concepts import describe


def seconds(concept, texts):
    start = time.perf_counter()
    describe(concept, texts)
    return time.perf_counter() - start


if __name__ == "__main__":
    chosen = [(c, list(p.values())) for c, p in cases(read(sys.argv[1])) if len(p) == PAPERS_EACH]
    describe("beam search", ["We use beam search to decode."])
    times = [seconds(*case) for case in chosen[:5]]
    print(f"five papers: median {median(times):.1f} s, longest {max(times):.1f} s of {len(times)}")
    concept, texts = chosen[4]
    for copies in (1, 2, 4):
        size = copies * sum(map(len, texts))
        taken = seconds(concept, texts * copies) if copies > 1 else times[4]
        print(f"{copies * PAPERS_EACH} papers, {size:,} characters: {taken:.1f} s")
