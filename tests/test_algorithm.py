"""The search against a plain, slow statement of the paper's Algorithm 1."""

import random
from dataclasses import dataclass
from functools import cache

import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ARTICLES
from tiny import BOS, EOS, encode, tiny_model, tiny_tokenizer

from pinocchio_hf import Check, Policy, constrain

MAX_LENGTH = 9
MODELS = {name: tiny_model(name) for name in ("bart", "t5")}


@dataclass(frozen=True)
class CoinToss(Check):
    seed: int
    chance: float

    def passes(self, candidate):
        return self.toss((*candidate.prefix, candidate.token))

    def toss(self, path):
        return random.Random(hash((self.seed, path))).random() < self.chance


@cache
@torch.no_grad()
def log_probs(name, article, prefix):
    output = MODELS[name](**encode([article]), decoder_input_ids=torch.tensor([prefix]))
    return output.logits[0, -1].log_softmax(-1).tolist()


def algorithm_1(name, article, check, beams, allowed):
    """The output's tokens (None for an abstention) and the backtracks. It keeps no model state.

    Lines marked "stock" are where transformers' beam search departs from the pseudocode.
    """
    tokenizer = tiny_tokenizer()

    def score(path):
        return sum(log_probs(name, article, path[:n])[path[n]] for n in range(1, len(path)))

    def consistent(path):
        if path[-1] >= len(tokenizer):
            return False
        return not tokenizer.decode(path[-1], skip_special_tokens=True).strip() or check.toss(path)

    def ended(path):
        return path[-1] == EOS or len(path) == MAX_LENGTH

    queue, completed, rejected, backtracks = {(BOS,)}, [], set(), 0
    while queue and len(completed) < beams:
        scores = {
            (*x, v): total + log_prob
            for x, total in ((x, score(x)) for x in queue)
            for v, log_prob in enumerate(log_probs(name, article, x))
        }
        top = sorted(scores.keys() - rejected, key=scores.get, reverse=True)[: 2 * beams]
        rejected |= {path for path in top if not consistent(path)}
        passed = [path for path in top if path not in rejected]
        if not passed:
            if backtracks >= allowed:
                return None, backtracks
            backtracks += 1
            if queue != {(BOS,)}:
                rejected |= {path[:-1] for path in top}
                length = len(top[0]) - 1
                completed = [path for path in completed if len(path) < length]  # stock
                queue = {x[:-1] for x in queue}
            continue
        queue = set([path for path in passed if not ended(path)][:beams])
        completed += [path for path in passed[:beams] if ended(path)]  # stock
    return max(completed, key=lambda path: score(path) / (len(path) - 1)), backtracks


def test_search_agrees_with_algorithm_1():
    seen = set()

    @settings(max_examples=60, derandomize=True, deadline=None, database=None)
    @given(
        name=st.sampled_from(list(MODELS)),
        beams=st.integers(1, 3),
        check=st.builds(CoinToss, st.integers(0, 10**6), st.sampled_from([0.15, 0.3, 0.5])),
        allowed=st.sampled_from([0, 2, 15]),
    )
    def agrees(name, beams, check, allowed):
        policy = Policy.named("off", checks=[check], max_backtracks=allowed)
        output = constrain(MODELS[name], tiny_tokenizer(), policy).generate(
            **encode(ARTICLES[1:]),
            num_beams=beams,
            max_new_tokens=MAX_LENGTH - 1,
            early_stopping=beams > 1,
            return_dict_in_generate=True,
        )
        for article, row, report in zip(
            ARTICLES[1:], output.sequences.tolist(), output.reports, strict=True
        ):
            expected, backtracks = algorithm_1(name, article, check, beams, allowed)
            assert report.backtracks == backtracks
            assert (report.reason == "dead_end") == (expected is None)
            if not report.abstained:
                assert tuple(row[: len(expected)]) == expected
            seen.add((expected is None, min(backtracks, 2)))

    agrees()
    assert seen >= {(True, 2), (False, 0), (False, 1), (False, 2)}


def test_stepping_back_does_not_run_the_model_again():
    model, rows = tiny_model("bart"), []
    model.model.decoder.embed_tokens.register_forward_hook(
        lambda module, args, output: rows.append(args[0].shape[0])
    )
    careful = constrain(model, tiny_tokenizer(), Policy.named("off", checks=[CoinToss(3, 0.3)]))
    careful.generate(**encode(ARTICLES[:1]), num_beams=2, min_new_tokens=20, max_new_tokens=20)
    backtracks = careful.processor.reports[0].backtracks
    assert backtracks >= 3
    assert len(rows) <= 20 + backtracks
