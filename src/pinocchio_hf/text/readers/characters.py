"""Characters as a reader sees them."""

import re
from html import unescape

from ..mapped import Mapped

# In Arabic and Indic scripts the two joiners are spelling. A soft hyphen may end a line.
_INVISIBLE = re.compile(
    r"\xad\r?\n(?=[a-zà-ÿ])|(?<![\u0600-\u0dff])[\u200c\u200d]|\r(?=\n)|[\x00-\x08\x0e-\x1f\x7f]"
    r"|[\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
    r"|[\U000e0000-\U000e007f]"
)
_OTHER_LINE_ENDS = re.compile(r"[\r\v\f\x85\u2028\u2029]")
# As in "Â£": a sign that was decoded twice.
_DECODED_TWICE = re.compile(r"Â([\xa0-\xbf])")
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][\da-fA-F]{1,6};|[a-zA-Z][a-zA-Z\d]{1,31};)")


def visible(text: Mapped) -> Mapped:
    text = text.sub(_INVISIBLE, "").sub(_OTHER_LINE_ENDS, "\n")
    return text.sub(_DECODED_TWICE, lambda sign: sign[1])


def unescaped(text: Mapped) -> Mapped:
    if "&" not in text.text:
        return text
    return visible(text.sub(_ENTITY, lambda entity: unescape(entity[0])))
