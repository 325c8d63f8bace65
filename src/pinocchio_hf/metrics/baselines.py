"""What a policy has to beat."""

from collections.abc import Sequence

from ..text.lexicon import plain_words
from ..text.sentences import split_sentences
from .ngrams import Ngrams, ngrams, overlap_f1


def nearest_sentence(source: str, beams: Sequence[str]) -> str:
    """The copying baseline: the source sentence that best matches plain decoding's beams.

    The match is unigram and bigram F1, averaged over both and over the beams. Ties go to the
    earlier sentence, and a source with no sentence gives "".
    """
    if isinstance(beams, str):
        raise TypeError("beams must be a list of texts, not one text")
    drafts = [_profile(beam) for beam in beams]

    def match(sentence: str) -> float:
        profile = _profile(sentence)
        return sum(sum(map(overlap_f1, profile, draft)) for draft in drafts)

    return max((source[start:end] for start, end in split_sentences(source)), key=match, default="")


def _profile(text: str) -> tuple[Ngrams, Ngrams]:
    tokens = plain_words(text)
    return ngrams(tokens, 1), ngrams(tokens, 2)
