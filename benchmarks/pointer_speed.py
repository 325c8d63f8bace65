"""Training examples a second and decoding tokens a second, with the costliest operators.

    python benchmarks/pointer_speed.py DATA.jsonl

Each row has `source` and `reference`. The networks are untrained, which does not change their cost.
"""

import sys
from statistics import median
from time import perf_counter

import torch
from pointer_measures import read_pairs
from pointer_networks import SMALL
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from pinocchio_hf import pointer

NEW_TOKENS = 30


def seconds(work, repeats):
    times = []
    for _ in range(1 + repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times[1:])


def costliest(work):
    with torch.profiler.profile() as profile:
        work()
    times = {event.key: event.self_cpu_time_total for event in profile.key_averages()}
    top = sorted(times, key=times.get, reverse=True)[:4]
    return ", ".join(f"{name} {times[name] / sum(times.values()):.0%}" for name in top)


def training(name, model, tokenizer, pairs, source_tokens, target_tokens):
    sources, targets = map(list, zip(*pairs, strict=True))
    limits = {"truncation": True, "max_length": source_tokens, "max_target_length": target_tokens}
    batch = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt", **limits)
    model.train()
    optimizer = torch.optim.Adagrad([w for w in model.parameters() if w.requires_grad], 1e-3)

    def step():
        model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()

    print(f"{name}: trains {len(pairs) / seconds(step, 2):.1f} examples/s ({costliest(step)})")


def decoding(name, model, tokenizer, text, source_tokens, processors=()):
    inputs = tokenizer(text, truncation=True, max_length=source_tokens, return_tensors="pt")
    lengths = {"min_new_tokens": NEW_TOKENS, "max_new_tokens": NEW_TOKENS, "max_length": None}
    model.eval()

    def generate():
        model.generate(**inputs, **lengths, num_beams=4, logits_processor=processors)

    print(f"{name}: decodes {NEW_TOKENS / seconds(generate, 3):.0f} tokens/s, 4 beams")


def main(path):
    pairs = read_pairs(path)
    print(f"{torch.get_num_threads()} thread(s)")
    for name, sizes, batch in (("small network", SMALL, 16), ("the paper's network", {}, 4)):
        config = pointer.PointerGeneratorConfig(**sizes)
        tokenizer = pointer.PointerGeneratorTokenizer.from_texts(
            (source for source, _ in pairs), config.vocab_size
        )
        model = pointer.PointerGeneratorForConditionalGeneration(config)
        limits = config.max_source_tokens, config.max_target_tokens
        training(name, model, tokenizer, pairs[:batch], *limits)
        decoding(name, model, tokenizer, pairs[0][0], limits[0])
    name = "google/flan-t5-small"
    model, tokenizer = (
        kind.from_pretrained(name) for kind in (AutoModelForSeq2SeqLM, AutoTokenizer)
    )
    decoding(name, model, tokenizer, pairs[0][0], 256)
    for kind in (pointer.PointerLogitsProcessor, pointer.CoverageLogitsProcessor):
        decoding(f"with {kind.__name__}", model, tokenizer, pairs[0][0], 256, [kind(model)])
    head = pointer.PointerHeadForConditionalGeneration.from_backbone(model)
    decoding("with a head", head, tokenizer, pairs[0][0], 256)
    training("with a head", head, tokenizer, pairs[:4], 256, 80)


if __name__ == "__main__":
    main(sys.argv[1])
