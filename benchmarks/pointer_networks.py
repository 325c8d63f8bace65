"""Trains the paper's three models with equal budgets, and scores them beside lead-3.

    python benchmarks/pointer_networks.py TRAIN.jsonl TEST.jsonl FOLDER --rows=-100:

Each row has `source` and `reference`. The models are kept in FOLDER, and a rerun resumes.
"""

import json
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

from pointer_measures import print_table, read_pairs, summarize
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from pinocchio_hf.pointer.fitting import train_pointer_generator
from pinocchio_hf.support.sentences import split_sentences
from pinocchio_hf.training import AlreadyTrained, Training

SWITCHES = {
    "baseline": {"use_pointer": False, "use_coverage": False},
    "pointer": {"use_coverage": False},
    "coverage": {"coverage_share": 0.5},
}
SMALL = {"vocab_size": 2000, "hidden_size": 64, "embedding_size": 64}
SMALL |= {"max_source_tokens": 150, "max_target_tokens": 60, "dropout": 0.2, "word_dropout": 0.05}
BUDGET = {"optim": "adamw_torch", "learning_rate": 7e-3, "num_train_epochs": 24}
# Every summary has the training references' median of 42 tokens, or as many as its model likes.
LENGTHS = {"matched": {"min_length": 43, "max_length": 43}, "free": {}}


def lead_3(source):
    return source[: list(split_sentences(source))[:3][-1][1]]


def main(args):
    pairs = read_pairs(args.test, args.rows)
    sources = [source for source, _ in pairs]
    tables = {lengths: {"lead-3": list(map(lead_3, sources))} for lengths in LENGTHS}
    for name, switches in SWITCHES.items():
        folder = args.folder / name
        with suppress(AlreadyTrained):
            training = Training(folder, BUDGET, tell=print)
            train_pointer_generator(read_pairs(args.train), training, **SMALL, **switches)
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
    main(parser.parse_args())
