"""Summarise a JSON Lines file of {"text": ...} rows on Ray Data workers.

    python examples/many_workers.py articles.jsonl summaries.jsonl --workers 2

Ray starts on this machine's loopback address. Set RAY_ADDRESS to use a cluster instead.
"""

import argparse
import json
import os
from pathlib import Path

from pinocchio_hf import pipeline


class Summarizer:
    """One actor: it loads the models once, and then takes batch after batch."""

    def __init__(self, **options):
        self.summarize = pipeline("summarization", on_error="record", **options)

    def __call__(self, batch):
        results = self.summarize(batch["text"])
        # Ray wants the same columns from every batch, and a result's keys vary.
        return {"row": batch["row"], "result": [json.dumps(result) for result in results]}


def summarize_on_ray(texts, workers, **options):
    """The pipeline's results, in the order of `texts`."""
    is_local = "RAY_ADDRESS" not in os.environ
    if is_local:
        # Ray reads these on import. Despite its name, the first keeps it to loopback on Linux too.
        os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
    import ray

    ray.init(**({"num_cpus": workers + 1, "include_dashboard": False} if is_local else {}))
    try:
        rows = ray.data.from_items([{"row": n, "text": text} for n, text in enumerate(texts)])
        done = rows.map_batches(
            Summarizer,
            fn_constructor_kwargs=options,
            compute=ray.data.ActorPoolStrategy(size=workers),
            batch_size=4,
            num_cpus=1,
        ).take_all()
    finally:
        ray.shutdown()
    return [json.loads(row["result"]) for row in sorted(done, key=lambda row: row["row"])]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=argparse.FileType("x", encoding="utf-8"))
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--model")
    args = parser.parse_args()
    texts = [json.loads(line)["text"] for line in args.source.read_bytes().splitlines() if line]
    for result in summarize_on_ray(texts, args.workers, model=args.model):
        print(json.dumps(result, ensure_ascii=False), file=args.output)
