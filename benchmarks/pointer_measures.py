"""What the pointer benchmarks share: reading data, generating, and the table of measures."""

import gzip
import json

from strays import strays

from pinocchio_hf.metrics import Output
from pinocchio_hf.metrics.bootstrap import estimate
from pinocchio_hf.metrics.measures import rouge
from pinocchio_hf.metrics.ngrams import new_share, ngrams
from pinocchio_hf.text.lexicon import plain_words


def read_pairs(path, rows=":"):
    """`rows` is a Python slice, such as `-100:`."""
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        pairs = [(row["source"], row["reference"]) for row in map(json.loads, lines)]
    return pairs[slice(*(int(end) if end else None for end in rows.split(":")))]


def summarize(model, tokenizer, texts, max_source_tokens, batch_size=10, **settings):
    summaries = []
    for start in range(0, len(texts), batch_size):
        inputs = tokenizer(
            texts[start : start + batch_size],
            truncation=True,
            max_length=max_source_tokens,
            padding=True,
            return_tensors="pt",
        )
        ids = model.generate(**inputs, **settings)
        own_words = {"inputs": inputs} if "unknown_words" in inputs else {}
        summaries += tokenizer.decode(ids, skip_special_tokens=True, **own_words)
    return summaries


def measure(summary, source, reference):
    words, scores = plain_words(summary), rouge(Output(summary), reference)
    trigrams = ngrams(words, 3)
    return {
        "ROUGE-1": scores["rouge1"],
        "ROUGE-2": scores["rouge2"],
        "ROUGE-L": scores["rougeLsum"],
        "repeated trigrams": (trigrams.total() - len(trigrams), trigrams.total()),
        "new bigrams": (new_share(words, plain_words(source), 2) or 0, 1),
        "with strays": (any(strays(source, summary)), 1),
        "words": (len(words) / 100, 1),
    }


def print_table(systems, pairs, against):
    """Percentages, but for words. `against` names the system that each one is paired with."""
    rows = {
        name: [measure(summary, *pair) for summary, pair in zip(summaries, pairs, strict=True)]
        for name, summaries in systems.items()
    }
    measures = list(next(iter(rows.values()))[0])
    print("| system |", " | ".join(measures), "|")
    for name, own in rows.items():
        cells = []
        for key in measures:
            base = [row[key] for row in rows.get(against.get(name), ())]
            found = estimate([row[key] for row in own], base)
            cells.append(f"{100 * found.value:.1f}" if found else "-")
            if found and found.difference_interval and key in ("ROUGE-1", "repeated trigrams"):
                low, high = found.difference_interval
                cells[-1] += f" ({100 * low:+.1f} to {100 * high:+.1f})"
        print(f"| {name} |", " | ".join(cells), "|", flush=True)
