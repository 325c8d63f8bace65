"""Trains a ranker or a describer, with titles and abstracts as concepts and descriptions.

    python benchmarks/concepts_training.py ranker PAPERS.jsonl FOLDER
    python benchmarks/concepts_training.py describer PAPERS.jsonl FOLDER

concepts_data.py says what PAPERS.jsonl holds. Only papers before the last 100 are trained on.
"""

import sys
from contextlib import suppress
from statistics import mean, stdev

from concepts_data import HELD_OUT, body, read

from pinocchio_hf.concepts import Record, describe, describer_examples, ranker_examples
from pinocchio_hf.concepts.loading import DEFAULT_RANKER, load
from pinocchio_hf.concepts.names import Names
from pinocchio_hf.concepts.passages import split_passages
from pinocchio_hf.concepts.ranker import score_texts
from pinocchio_hf.concepts.training import train_describer, train_ranker
from pinocchio_hf.metrics.measures import Output, rouge
from pinocchio_hf.training import AlreadyTrained, Training

COMPARED, PICKED = 30, 5
DESCRIBER = "google/flan-t5-small"


def record(paper):
    """Some extracted bodies repeat the abstract, which would give the answer away."""
    text = body(paper)
    for sentence in paper["abstract"].split(". "):
        text = text.replace(f"{sentence.rstrip('.')}.", "") if len(sentence) > 40 else text
    return Record(paper["title"][:200], paper["abstract"], [text])


def compare_rankers(records, held_out, folder):
    with suppress(AlreadyTrained):
        training = Training(folder, validation=0.1, tell=print)
        train_ranker(ranker_examples(records).rows, training, DEFAULT_RANKER)
    rankers = {"untrained": load("ranker", DEFAULT_RANKER), "trained": load("ranker", folder)}
    figures = {name: [] for name in ("first", *rankers)}
    for case in held_out[:COMPARED]:
        texts = [passage.text for passage in split_passages({"": case.papers[0]})]
        picks = {"first": texts}
        for name, ranker in rankers.items():
            scores = score_texts(ranker, Names(case.concept), texts)
            picks[name] = [text for _, text in sorted(zip(scores, texts, strict=True))][::-1]
        for name, chosen in picks.items():
            each = [rouge(Output(text), case.description)["rougeL"][0] for text in chosen[:PICKED]]
            figures[name].append(mean(each))
    for name, values in figures.items():
        gains = [ours - value for ours, value in zip(figures["trained"], values, strict=True)]
        margin = 1.96 * stdev(gains) / len(gains) ** 0.5
        print(f"{name}: ROUGE-L {mean(values):.3f}, trained gains {mean(gains):.3f} ± {margin:.3f}")


def fine_tune(records, folder):
    pairs = describer_examples(records, load("tokenizer", DESCRIBER), ranker=None)
    print("left out:", dict(pairs.left_out))
    # The recipe's 32 pairs a step would give this small set two steps an epoch.
    arguments = {"num_train_epochs": 2, "per_device_train_batch_size": 2, "learning_rate": 3e-4}
    arguments["gradient_accumulation_steps"] = 1
    with suppress(AlreadyTrained):
        train_describer(pairs.rows, Training(folder, arguments, 0.2, tell=print), DESCRIBER)
    paper = "Beam search is a heuristic that keeps the best few hypotheses at each step."
    print(describe("beam search", [paper], model=folder))


if __name__ == "__main__":
    kind, data, output = sys.argv[1:]
    papers = read(data)
    kept, apart = ([record(p) for p in part] for part in (papers[:-HELD_OUT], papers[-HELD_OUT:]))
    if kind == "ranker":
        compare_rankers(kept, apart, output)
    else:
        fine_tune(kept, output)
