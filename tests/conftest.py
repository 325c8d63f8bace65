import os
from functools import cache

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

# The tests run in two processes, and their models are too small to gain from threads.
os.environ["OMP_NUM_THREADS"] = "1"
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def real():
    """Loads a public checkpoint and its tokenizer, once."""

    @cache
    def load(name):
        return AutoModelForSeq2SeqLM.from_pretrained(name), AutoTokenizer.from_pretrained(name)

    return load
