"""Whether a hyphen at the end of a line belongs to the word."""

from collections.abc import Mapping

from .english import english
from .lexicon import word_set

_SUSPENDS = word_set("and or to vs")  # "pre- and post-editing"
_LONGEST_AFFIX = 3  # "un", "ly"


def seam(head: str, tail: str, uses: Mapping[str, int] | None = None) -> str:
    """What stands between the halves. `uses` counts the words of the text around them."""
    uses, whole, known = uses or {}, (head + tail).lower(), english().known
    if tail in _SUSPENDS and not uses.get(whole) and whole not in known:
        return "- "
    is_compound = uses.get(f"{head}-{tail}".lower()) or not (tail.islower() and whole.isalpha())
    has_stump = head.lower() not in known or tail not in known
    has_affix = min(len(head), len(tail)) <= _LONGEST_AFFIX
    is_word = uses.get(whole) or whole in (known if has_affix else english().spelled)
    is_one_word = is_word or (has_stump and not head.isupper())
    return "" if is_one_word and not is_compound else "-"
