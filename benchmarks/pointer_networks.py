"""Trains the paper's three models with equal budgets, and scores them beside lead-3.

    python benchmarks/pointer_networks.py TRAIN.jsonl TEST.jsonl FOLDER --rows=-100:

Each row has `source` and `reference`. The models are kept in FOLDER, and a rerun resumes.
"""

import json
import random
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

from pointer_measures import print_table, read_pairs, summarize
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from pinocchio_hf.pointer.fitting import train_pointer_generator
from pinocchio_hf.text.sentences import split_sentences
from pinocchio_hf.training import AlreadyTrained, Training

SWITCHES = {
    "baseline": {"use_pointer": False, "use_coverage": False},
    "pointer": {"use_coverage": False},
    "coverage": {"coverage_share": 0.5},
}
SMALL = {"vocab_size": 1000, "hidden_size": 64, "embedding_size": 64}
SMALL |= {"max_source_tokens": 150, "max_target_tokens": 60, "dropout": 0.2, "word_dropout": 0.05}
BUDGET = {"optim": "adamw_torch", "learning_rate": 7e-3, "max_steps": 840}
# Every summary has the training references' median of 42 tokens, or as many as its model likes.
LENGTHS = {"matched": {"min_length": 43, "max_length": 43}, "free": {}}


def lead_3(source):
    return source[: list(split_sentences(source))[:3][-1][1]]


def with_drills(pairs):
    """Adds copying drills: a passage from further down an article, and two of its sentences.

    A thousand summaries are too few to teach a model to move on through its source.
    """
    draw, drills = random.Random(0), []
    for source, _ in pairs:
        sentences = [source[start:end] for start, end in split_sentences(source)]
        starts = range(3, len(sentences) - 4)
        for start in draw.sample(starts, min(3, len(starts))):
            passage = sentences[start : start + 5]
            chosen = sorted(draw.sample(range(4), 2))
            drills.append((" ".join(passage), " ".join(passage[n] for n in chosen)))
    return 3 * pairs + drills


def main(args):
    examples = read_pairs(args.train)
    examples = with_drills(examples) if args.drills else examples
    pairs = read_pairs(args.test, args.rows)
    sources = [source for source, _ in pairs]
    tables = {lengths: {"lead-3": list(map(lead_3, sources))} for lengths in LENGTHS}
    for name, switches in SWITCHES.items():
        folder = args.folder / name
        with suppress(AlreadyTrained):
            training = Training(folder, BUDGET, tell=print)
            train_pointer_generator(examples, training, **SMALL, **switches)
        model = AutoModelForSeq2SeqLM.from_pretrained(folder)
        tokenizer = AutoTokenizer.from_pretrained(folder)
        for lengths, settings in LENGTHS.items():
            tables[lengths][name] = summarize(model, tokenizer, sources, None, **settings)
    (args.folder / "summaries.json").write_text(json.dumps(tables, indent=1))
    for lengths, systems in tables.items():
        print(f"\n{lengths} lengths")
        print_table(systems, pairs, {"pointer": "baseline", "coverage": "pointer"})


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", default=":", help="a slice of the test rows")
    parser.add_argument("--drills", action="store_true", help="train on copying drills too")
    main(parser.parse_args())
