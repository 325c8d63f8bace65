from functools import cache

import pytest
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


@pytest.fixture(scope="session")
def real():
    """Loads a public checkpoint and its tokenizer, once."""

    @cache
    def load(name):
        return AutoModelForSeq2SeqLM.from_pretrained(name), AutoTokenizer.from_pretrained(name)

    return load
