"""What each HTML element does to the text inside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, repeat

from ..blocks import Aside
from ..lexicon import word_set

Attributes = dict[str, str]
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"title": 0}
_FURNITURE = word_set("nav footer button select dialog noscript menu video audio iframe")
_HIDDEN = word_set("script style template svg rt rp")
_STRUCK = word_set("del s strike")
EMPTY = word_set("br hr img input meta link wbr source col base area")
CELLS = word_set("td th")
BLOCKS = {*_HEADINGS, *CELLS} | word_set(
    "html head body main article section header aside div p pre blockquote ul ol li dl dt dd hr "
    "table caption thead tbody tfoot tr figure figcaption details summary address form center "
    "nav footer dialog menu"
)
#: Any other word in angle brackets is taken for text, unless the whole text is HTML.
TAGS = {*BLOCKS, *_FURNITURE, *_HIDDEN, *_STRUCK, *EMPTY} | word_set(
    "a b i u em strong span font code sub sup mark small ins abbr time cite ruby"
)
_TABLE_PARTS = word_set("tr tbody tfoot")
#: Each of these needs no end tag before one of those.
CLOSED_BY = {
    "p": BLOCKS,
    "li": {"li"},
    "head": {"body"},
    "tr": _TABLE_PARTS,
    "thead": {"tbody"},
    **dict.fromkeys(["dt", "dd"], {"dt", "dd"}),
    **dict.fromkeys([*CELLS, "caption"], CELLS | _TABLE_PARTS),
    **dict.fromkeys(_HEADINGS, {*_HEADINGS, "p", "ul", "ol", "table"}),
}
_STYLED_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_NAMED_FURNITURE = re.compile(r"(?:cookie|consent|gdpr)s?[-_ ]?(?:banner|bar|notice|consent|$)")
_FURNITURE_ROLES = word_set("navigation contentinfo dialog alertdialog search")


@dataclass(slots=True)
class Element:
    """An open element, with what it inherits from those around it."""

    tag: str = ""
    attributes: Attributes = field(default_factory=dict)
    #: The tag of the nearest block.
    block: str = ""
    heading: int | None = None
    lists: int = 0
    quoted: int = 0
    aside: Aside | None = None
    #: The bullets or numbers of the nearest list.
    marks: Iterator[str] = repeat("-")

    def child(self, tag: str, attributes: Attributes) -> "Element":
        return Element(
            tag,
            attributes,
            tag if tag in BLOCKS else self.block,
            _HEADINGS.get(tag, self.heading),
            self.lists + (tag in ("ul", "ol")),
            self.quoted + (tag == "blockquote"),
            self.aside or _aside(tag, attributes),
            _marks(tag, attributes) if tag in ("ul", "ol") else self.marks,
        )


def _marks(tag: str, attributes: Attributes) -> Iterator[str]:
    start = attributes.get("start", "")[:9]
    numbers = count(int(start) if start.isdecimal() else 1)
    return (f"{number}." for number in numbers) if tag == "ol" else repeat("-")


def _aside(tag: str, attributes: Attributes) -> Aside | None:
    style = attributes.get("style", "").lower()
    if tag in _HIDDEN or "hidden" in attributes or _STYLED_HIDDEN.search(style):
        return "hidden"
    if tag in _STRUCK or "line-through" in style:
        return "struck"
    names = [attributes[name].lower() for name in ("id", "class") if name in attributes]
    is_banner = tag not in ("html", "body") and any(map(_NAMED_FURNITURE.search, names))
    is_furniture = is_banner or tag in _FURNITURE or attributes.get("role") in _FURNITURE_ROLES
    return "furniture" if is_furniture else None
