"""Scores a pretrained model with a trained head, and with each processor, against itself alone.

    python benchmarks/pointer_pretrained.py TRAIN.jsonl TEST.jsonl FOLDER --rows=-100:

Each row has `source` and `reference`. Heads and summaries are kept in FOLDER, and a rerun resumes.
"""

import json
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

from pointer_measures import print_table, read_pairs, summarize
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from pinocchio_hf.pointer import CoverageLogitsProcessor, PointerLogitsProcessor
from pinocchio_hf.pointer.fitting import train_pointer_head
from pinocchio_hf.training import AlreadyTrained, Training

PROMPT, SOURCE_TOKENS = "summarize: ", 256
HEADS = {"head": {"use_coverage": False}, "head+coverage": {}}
BUDGET = {"max_steps": 150, "learning_rate": 3e-3, "save_steps": 50}
PROCESSORS = {
    "plain": lambda model: [],
    "pointer": lambda model: [PointerLogitsProcessor(model)],
    "raw": lambda model: [PointerLogitsProcessor(model, p_gen=0.7, raw=True)],
    "coverage": lambda model: [CoverageLogitsProcessor(model)],
    "both": lambda model: [CoverageLogitsProcessor(model), PointerLogitsProcessor(model)],
}


def load(name, args):
    if name in PROCESSORS:
        model = AutoModelForSeq2SeqLM.from_pretrained(args.model)
        return model, PROCESSORS[name](model)
    with suppress(AlreadyTrained):
        training = Training(args.folder / name, BUDGET, validation=0.02, tell=print)
        pairs, prompt = read_pairs(args.train), PROMPT + "{text}"
        train_pointer_head(args.model, pairs, training, prompt, SOURCE_TOKENS, 80, **HEADS[name])
    return AutoModelForSeq2SeqLM.from_pretrained(args.folder / name), []


def main(args):
    pairs, systems = read_pairs(args.test, args.rows), {}
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.systems:
        stored = args.folder / f"{name}-rows{args.rows.replace(':', '_')}-beams{args.beams}.json"
        if not stored.exists():
            model, processors = load(name, args)
            texts = [PROMPT + source for source, _ in pairs]
            settings = {"num_beams": args.beams, "min_new_tokens": 60, "max_new_tokens": 60}
            summaries = summarize(
                model, tokenizer, texts, SOURCE_TOKENS, logits_processor=processors, **settings
            )
            stored.write_text(json.dumps(summaries, indent=1))
        systems[name] = json.loads(stored.read_text())
    print_table(systems, pairs, dict.fromkeys(args.systems[1:], args.systems[0]))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", default=":", help="a slice of the test rows")
    parser.add_argument("--model", default="google/flan-t5-small")
    parser.add_argument("--beams", type=int, default=1)
    everything = [*PROCESSORS, *HEADS]
    parser.add_argument("--systems", nargs="+", choices=everything, default=everything)
    main(parser.parse_args())
