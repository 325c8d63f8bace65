"""Text to words and back, keeping case and the spaces round punctuation.

A word is bare. Any other token carries the spaces that may stand beside it, so an opening
quotation mark is ' "' and a closing one is '" '. No token holds a tab.
"""

import re
from collections.abc import Iterable

_TOKEN = re.compile(
    r"""(?P<word> (?:[A-Za-z]\.){2,8}(?!\w)
                | \w+ (?: (?: [-.] | ['’](?!s\b) | (?<=\d)[,:](?=\d) ) \w+ )* )
        | (?<=\w)['’]s\b | \S | \n""",
    re.VERBOSE,
)
_WORD = re.compile(r"\w")
_CLOSING = frozenset(".,;:!?")


def split_words(text: str) -> list[str]:
    text, tokens = text.strip(), []
    for found in _TOKEN.finditer(text):
        token, (start, end) = found[0], found.span()
        if not found["word"] and token != "\n":
            after = not _WORD.match(text, end)
            before = (not start or text[start - 1].isspace()) and not (after and token in _CLOSING)
            token = " " * before + token + " " * after
        tokens.append(token)
    return tokens


def join_words(tokens: Iterable[str], bare: Iterable[str] = ()) -> str:
    """Tokens in `bare` are spaced as words are."""
    parts, open_after, bare = [], False, set(bare)
    for token in tokens:
        spaced = f" {token} " if token in bare or _WORD.match(token) else token
        parts.append(" " * (open_after and spaced[0] == " ") + spaced.strip(" "))
        open_after = spaced[-1] == " "
    return "".join(parts)
