"""Where a sentence may be cut short, and whether one is whole."""

import re
from itertools import accumulate, pairwise

from ..aliases import Span
from ..text.claims import is_unclosed
from ..text.lexicon import WORD, content_lemmas, word_set
from ..text.quotations import runs
from ..text.sentences import split_sentences

_BOUNDARY = re.compile(
    r"(?<=[\w%)\"”])(?:[,;] | (?:-{1,2}|[–—]) | (?=(?:after|amid|and|as|at|because|before|but|by|"
    r"despite|during|following|for|from|in|on|over|since|to|when|where|which|while|who|with) ))"
)
# A tail with one of these may say who claims the head, or that it is in doubt or untrue.
_QUALIFIES = re.compile(
    r"\b(?:if|unless|until|except|only|not|no|never|nor|without|but|although|though|however|"
    r"sa(?:id|ys?)|told|according|alleg\w+|claim\w*|report\w*|den(?:y|ies|ied)|believe[sd]?|"
    r"suggest\w*|found|heard|warn\w*|may|might|could|would)\b|n['’]t\b",
    re.IGNORECASE,
)
_LABEL = re.compile(r"[A-Z][\w.'-]*(?: [A-Z][\w.'-]*){0,2}(?:: | says (?:that )?)")
_MARKUP = re.compile(
    r"-\||\|-|^\||\| \||\*\*\w|~~|\]\(|<!--|-->|</\w"
    r"|\b(?:p|div|li|h\d|br)>|&\w{2,6};|\"\s?:\s?[\"{\[]"
)
_NEEDS_MORE = word_set(
    "a an the and or but of to with by for from at as than because its their is are was were has "
    "have had been be will would"
)


def claims(summary: str) -> list[Span]:
    """A summary's sentences. Those inside one quotation stay together, to stand or fall as one."""
    spans = split_sentences(summary)
    edges = accumulate(runs(summary[start:end] for start, end in spans), initial=0)
    return [(spans[first][0], spans[last - 1][1]) for first, last in pairwise(edges)]


def cuts(sentence: str) -> list[int]:
    """Offsets at which a trailing clause or phrase starts, outside quotations and brackets."""
    offsets = (boundary.start() for boundary in _BOUNDARY.finditer(sentence))
    return [n for n in offsets if len(sentence[:n].split()) >= 5 and not is_unclosed(sentence[:n])]


def without_label(sentence: str) -> str | None:
    """News models open with a columnist's name, which the article seldom has."""
    label = _LABEL.match(sentence)
    rest = sentence[label.end() :] if label else ""
    return rest[:1].upper() + rest[1:] or None


def tail_qualifies(sentence: str, cut: int) -> bool:
    return bool(
        _QUALIFIES.search(sentence, cut) or re.search(r"\b(?:not|no)\b|n't", sentence[:cut])
    )


def has_final_mark(sentence: str) -> bool:
    """Not the full stop of "Mr."."""
    next_start, _ = split_sentences(f"{sentence} The end")[-1]
    return next_start > len(sentence)


def is_malformed(sentence: str) -> bool:
    """A stump or a loop."""
    words = WORD.findall(sentence.lower())
    if not words or "\ufffd" in sentence or is_unclosed(sentence):
        return True
    ends_in_capital = sentence.rstrip(".").endswith("A")  # "vitamin A."
    if words[-1] in _NEEDS_MORE and not ends_in_capital:
        return True
    content = content_lemmas(sentence)
    triples = list(zip(content, content[1:], content[2:], strict=False))
    stutters = re.search(r"\b([^\W\d]+(?:\W+\w+){0,2})\W+\1\b", sentence.lower())
    return bool(stutters) or len(set(triples)) < len(triples)


def runs_through_markup(sentence: str, source: str) -> bool:
    """A model that is shown markup copies it, and runs a heading into the text below."""
    return bool(_MARKUP.search(sentence)) or any(
        f"\n{mark}" in f"\n{source}" for mark in re.findall(r"(?<!\S)#{1,6} \w", sentence)
    )
