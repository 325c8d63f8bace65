"""Speed against plain generate() and CTranslate2, as a Markdown table.

    python benchmarks/speed.py CNNDM.jsonl XSUM.jsonl [--articles 5] [--only CASE...]

Each file is JSON Lines, plain or gzipped, with an article in each row's `source`. The last rows
are used. Run it with nothing else on the machine.
"""

import argparse
import time
from dataclasses import replace
from statistics import mean, median

from systems import BART, FLAN, WINDOW, Systems, read_sources, time_command

CORE = ["plain", "ctranslate2", "off", "grounded"]
INTERFACES = ["pipeline", "processor alone", "words", "paper-xsum", "paper-scd"]


def measure(systems, names, batches, **changes):
    """Each system's seconds and summaries per batch. They take turns, after a warm-up."""
    settings = systems.setup.generation | changes
    results = {name: [] for name in names}
    for name in names:
        systems[name]([" ".join(batches[0][0].split()[:30])], settings)
    for batch in batches:
        for name in names:
            start = time.perf_counter()
            summaries = systems[name](batch, settings)
            results[name].append((time.perf_counter() - start, summaries))
    return results


def show(case, results):
    def against(baseline, runs):
        if baseline not in results:
            return "-"
        pairs = zip(results[baseline], runs, strict=True)
        return f"{median(theirs / ours for (theirs, _), (ours, _) in pairs):.2f}"

    for name, runs in results.items():
        words = mean(len(text.split()) for _, texts in runs for text in texts)
        seconds = median(seconds for seconds, _ in runs)
        ratios = f"{against('plain', runs)} | {against('ctranslate2', runs)}"
        print(f"| {case} | {name} | {seconds:.2f} | {ratios} | {words:.0f} |", flush=True)


def bart_cases(sources, count):
    systems = Systems(BART)
    single = [[text] for text in sources[-count:]]

    def usual():
        results = measure(systems, CORE + INTERFACES, single)
        seconds, summaries = time_command(BART, sources[-count - 1 :])
        results["command"] = [(s, [text]) for s, text in zip(seconds, summaries, strict=True)][1:]
        print(f"| bart | command: start-up and first article | {seconds[0]:.2f} | - | - | - |")
        return results

    def long_inputs():
        long = [text for text in sources if systems.encode([text]).input_ids.shape[1] == WINDOW]
        cut = systems.tokenizer(long[-count:], truncation=True, max_length=1000).input_ids
        return [[text] for text in systems.tokenizer.batch_decode(cut, skip_special_tokens=True)]

    def bfloat16():
        narrow = Systems(replace(BART, dtype="bfloat16"))
        return measure(narrow, ["plain", "off", "grounded"], single)

    short = [[" ".join(text.split()[:50])] for (text,) in single]
    return {
        "bart": usual,
        "50 words": lambda: measure(systems, CORE, short),
        "1,000 tokens": lambda: measure(systems, CORE, long_inputs()),
        "batch of 8": lambda: measure(systems, CORE, [sources[-8:]]),
        "1 beam": lambda: measure(systems, [*CORE, "processor alone"], single, num_beams=1),
        "6 beams": lambda: measure(systems, CORE, single, num_beams=6),
        "bfloat16": bfloat16,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cnndm")
    parser.add_argument("xsum")
    parser.add_argument("--articles", type=int, default=5)
    parser.add_argument("--only", nargs="+", metavar="CASE", help="as the first column names them")
    args = parser.parse_args()
    print(
        "| Case | System | Seconds | Times plain | Times CTranslate2 | Words |\n" + "|---" * 6 + "|"
    )
    cases = bart_cases(read_sources(args.cnndm), args.articles)
    # Its articles are cheaper, and their cost varies more.
    news = [[text] for text in read_sources(args.xsum)[-3 * args.articles :]]
    names = [*CORE, "words", "paper-xsum", "grounded bfloat16", "grounded int8"]
    cases["flan-t5"] = lambda: measure(Systems(FLAN), names, news)
    for case in args.only or cases:
        show(case, cases[case]())


if __name__ == "__main__":
    main()
