"""The rule for references such as "§ 1125(a)" and "12(b)(6)": the source has that subsection."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .violation import Violation

_NUMBER = r"(?<![\d.])\d{1,6}+(?:\.\d{1,4}+){0,4}+[A-Za-z]?"
_PART = r"\((?:[A-Za-z]|[ivx]{2,5}|\d\d?)\)"
_REFERENCE = re.compile(rf"({_NUMBER})((?:{_PART}){{1,6}})")
# A contract numbers a clause once, and its parts after that by their letters alone.
_OUTLINE = re.compile(
    rf"(?:^ *|§ ?|\b(?:section|clause|article|rule) )({_NUMBER})|(?<![\w)])((?:{_PART}){{1,6}})",
    re.MULTILINE | re.IGNORECASE,
)


class Subsections:
    def __init__(self, documents: Iterable[str]) -> None:
        self._cited: set[tuple[str, ...]] = set()
        self._listed: dict[str, set[str]] = defaultdict(set)
        for text in documents:
            for found in _REFERENCE.finditer(text):
                path = _path(found)
                self._cited.update(path[:n] for n in range(2, len(path) + 1))
            section = ""
            for number, parts in _OUTLINE.findall(text) if re.search(_PART, text) else ():
                section = number.lower() or section
                self._listed[section].update(_parts(parts))

    def violations(self, text: str, since: int = 0) -> Iterator[Violation]:
        for found in _REFERENCE.finditer(text, since):
            path = _path(found)
            listed = self._listed.get(path[0], set())
            if not all(
                path[: n + 1] in self._cited or path[n] in listed for n in range(1, len(path))
            ):
                yield Violation(*found.span(), "identifier")


def _path(reference: re.Match[str]) -> tuple[str, ...]:
    return reference[1].lower(), *_parts(reference[2])


def _parts(written: str) -> list[str]:
    return re.findall(r"\w+", written.lower())
