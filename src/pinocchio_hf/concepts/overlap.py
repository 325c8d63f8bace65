"""ROUGE between lists of lemmas, quick enough to label every passage of a training set."""

from collections import Counter, defaultdict

from ..text.lexicon import lemma, plain_words


def lemmas(text: str) -> list[str]:
    return [lemma(word) for word in plain_words(text)]


def recall(target: list[str], source: list[str]) -> float:
    """ROUGE-1 recall: the share of the target's words that the source has."""
    return (Counter(target) & Counter(source)).total() / max(1, len(target))


def rouge_l(target: list[str], text: list[str]) -> float:
    """The F1 of the longest common subsequence, with a bit for each word of the target."""
    places: dict[str, int] = defaultdict(int)
    for place, word in enumerate(target):
        places[word] |= 1 << place
    unmatched = every = (1 << len(target)) - 1
    for word in text:
        matched = unmatched & places[word]
        unmatched = ((unmatched + matched) | (unmatched - matched)) & every
    return 2 * (len(target) - unmatched.bit_count()) / max(1, len(target) + len(text))
