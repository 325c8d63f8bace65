"""A job of 200 rows through each way of calling: rows a second, and whether the results agree.

    python benchmarks/many_rows.py DIALOGUES.jsonl

A row has "source". The command's and Ray's times include starting up and loading the models.
"""

import json
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from datasets import Dataset

from pinocchio_hf import pipeline

ROWS = 200
OPTIONS = {"model": "google/flan-t5-small", "num_beams": 1, "max_new_tokens": 40, "min_length": 0}


def by_generate(summarize, texts):
    settings = {name: value for name, value in OPTIONS.items() if name != "model"}
    settings = summarize.model.config.task_specific_params["summarization"] | settings
    prefix = settings.pop("prefix")
    for text in texts:
        inputs = summarize.tokenizer(prefix + text, return_tensors="pt")
        summarize.model.generate(**inputs, **settings | {"max_length": None}, source=text)
        yield summarize.model.processor.reports[0].text


def by_command(texts, killed):
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        options = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]
        command = [
            sys.executable,
            "-m",
            "pinocchio_hf",
            "summarize",
            source,
            "-o",
            output,
            *options,
        ]
        if killed:
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as job:
                while job.poll() is None and _count(output) < len(texts) // 2:
                    time.sleep(0.2)
                job.kill()
            print(f"killed after {_count(output)} rows")
        subprocess.run(command, stderr=subprocess.DEVNULL, check=True)
        return _texts(map(json.loads, output.read_bytes().splitlines()))


def _count(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def _texts(results):
    return [result["summary_text"] for result in results]


def main(path):
    texts = [json.loads(line)["source"] for line in Path(path).read_bytes().splitlines()][-ROWS:]
    summarize = pipeline(**OPTIONS)
    summarize(texts[0])
    example = runpy.run_path(str(Path(__file__).parent.parent / "examples/many_workers.py"))
    table = Dataset.from_dict({"text": texts})
    ways = {
        "pipeline": lambda: _texts(summarize(texts)),
        "pipeline, batches of 8": lambda: _texts(summarize(texts, batch_size=8)),
        "generate()": lambda: list(by_generate(summarize, texts)),
        "datasets.map, batches of 8": lambda: table.map(
            lambda rows: {"text": _texts(summarize(rows["text"], batch_size=8))},
            batched=True,
            new_fingerprint="summaries",
        )["text"][:],
        "command": lambda: by_command(texts, killed=False),
        "command, killed and resumed": lambda: by_command(texts, killed=True),
        "Ray, two workers": lambda: _texts(example["summarize_on_ray"](texts, 2, **OPTIONS)),
    }
    expected = None
    for name, run in ways.items():
        start = time.perf_counter()
        results = run()
        rate, expected = len(texts) / (time.perf_counter() - start), expected or results
        same = sum(ours == theirs for ours, theirs in zip(results, expected, strict=True))
        print(f"{name}: {rate:.2f} rows a second, {same} of {len(texts)} the same", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
