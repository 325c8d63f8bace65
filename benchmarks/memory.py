"""Peak memory at a batch of 8, and memory over 500 calls of a small model. Linux only.

python benchmarks/memory.py CNNDM.jsonl
"""

import multiprocessing
import resource
import sys
from dataclasses import replace
from pathlib import Path

from systems import BART, FLAN, Systems, read_sources


def peak(name, texts):
    Systems(BART)[name](texts, BART.generation)
    print(f"{name}: peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def drift(texts):
    summarize = Systems(replace(FLAN, checkpoint="google/flan-t5-small"))["grounded"]
    for call in range(1, 501):
        words = texts[call % len(texts)].split()[: 30 + call % 30]
        summarize([" ".join(words)], {"num_beams": 2, "max_new_tokens": 16})
        if call % 100 == 0:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(
                f"after {call} calls: {pages * resource.getpagesize() / 2**20:.0f} MB", flush=True
            )


if __name__ == "__main__":
    sources = read_sources(sys.argv[1])
    jobs = [(peak, "plain", sources[-8:]), (peak, "grounded", sources[-8:]), (drift, sources)]
    for job, *arguments in jobs:
        # A process each, since a peak cannot be reset.
        process = multiprocessing.get_context("spawn").Process(target=job, args=arguments)
        process.start()
        process.join()
