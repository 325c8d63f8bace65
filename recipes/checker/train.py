"""Trains the checkers that ship with the package. README.md says how to run it."""

import argparse
import logging
import random
from dataclasses import replace
from pathlib import Path

import data
from sheets import Entry
from transformers import AutoTokenizer

from pinocchio_hf.checking.adapter import Settings, load_weights, save
from pinocchio_hf.checking.loading import ALSO_READ
from pinocchio_hf.checking.retrieval import ENGLISH, MULTILINGUAL, Retriever
from pinocchio_hf.checking.trained import TrainedChecker
from pinocchio_hf.checking.training.calibration import calibrate, read_labelled
from pinocchio_hf.checking.training.examples import examples_of
from pinocchio_hf.checking.training.fitting import Example, LabelledClaim, fit
from pinocchio_hf.checking.windowed import WindowedChecker
from pinocchio_hf.text.document import read

SETTINGS = {
    "english": Settings(
        "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli", ENGLISH, False, 12
    ),
    "multilingual": Settings(
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7", MULTILINGUAL, True, 3
    ),
}
#: Entries, how many of them to take, and how many claims of each.
Share = tuple[list[Entry], int, int]


def rounds(kind: str, public: Path) -> list[list[Share]]:
    languages = data.sheets("languages/train-*")
    if kind == "multilingual":
        return [[(languages, 150, 14)]]
    everyday, news = data.everyday(), data.news(public)
    return [
        [(everyday, 400, 4), (news, 180, 4)],
        [
            (data.sheets("written/short-*"), 260, 3),
            (data.sheets("written/frames-*"), 180, 4),
            ([entry for entry in languages if entry.id[:2] in ALSO_READ], 30, 4),
            (data.drafts(), 80, 4),
            (everyday, 170, 4),
            (news, 60, 4),
            (data.mended(public, "marked", "xsum"), 110, 4),
            (data.mended(public, "marked", "cnndm_train", "scitldr"), 50, 4),
            (data.mended(public, "corrected", "xsum_train"), 90, 2),
        ],
    ]


def for_calibration(kind: str, public: Path) -> list[Share]:
    if kind == "multilingual":
        return [(data.sheets("languages/train-*"), 99, 14)]
    return [
        (data.everyday(), 30, 4),
        (data.drafts(), 10, 4),
        (data.mended(public, "marked", "xsum", "cnndm_train", "scitldr"), 20, 4),
        (data.mended(public, "corrected", "xsum_train"), 30, 2),
    ]


class Window(WindowedChecker):
    """Chooses premises as the checker will, without loading its model."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.premise_tokens, self.claim_tokens = settings.premise_tokens, settings.claim_tokens
        self.retriever = Retriever(settings.retriever, "cpu")
        self._tokenizer = AutoTokenizer.from_pretrained(settings.base)

    def count(self, text: str) -> int:
        return len(self._tokenizer.tokenize(text))

    def read(self, pairs):
        raise TypeError("this only chooses premises")


def sample(shares: list[Share], window: Window, held_out: bool, seed: int) -> list[Example]:
    chance, examples = random.Random(seed), []
    for entries, texts, each in shares:
        entries = [entry for entry in entries if data.is_held_out(entry) == held_out]
        for entry in chance.sample(entries, min(texts, len(entries))):
            claims = [
                LabelledClaim(claim.text, claim.supported, tuple(claim.spans), claim.context)
                for claim in chance.sample(entry.claims, min(each, len(entry.claims)))
            ]
            examples += examples_of(read(entry.source), claims, window)
    return chance.sample(examples, len(examples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=SETTINGS)
    parser.add_argument("public", type=Path, help="the folder of public data")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("pinocchio_hf").setLevel(logging.INFO)
    settings, weights = SETTINGS[args.kind], None
    window = Window(settings)
    args.output.mkdir(parents=True, exist_ok=True)
    for number, shares in enumerate(rounds(args.kind, args.public), 1):
        if not (folder := args.output / f"round-{number}").exists():
            examples = sample(shares, window, False, number)
            print(f"round {number}: {sum(len(e.claims) for e in examples):,} claims", flush=True)
            save(folder, settings, fit(settings, weights, examples, folder.with_suffix(".pt")))
        weights = load_weights(folder)
    held_out = sample(for_calibration(args.kind, args.public), window, True, 0)
    calibration = calibrate(read_labelled(TrainedChecker(folder), held_out))
    save(args.output / args.kind, replace(settings, calibration=calibration), weights)


if __name__ == "__main__":
    main()
