"""Headings and labels in Title Case, where a capital does not show a name."""

import re

_WORD = r"[A-Z][\w'’]*+"
_SMALL = "a|an|and|as|at|by|for|from|in|of|on|or|the|to|vs|with|&"
_TITLE = re.compile(rf" *{_WORD}(?:(?:,? |[-/])(?:{_WORD}|\d\w*+|(?:{_SMALL}|up)(?![\w'’])))*+")
_MAY_GO_ON = re.compile(r"(?:,? ?|[-/])(?:[a-z]{1,4})?\Z")
_END = re.compile(r":| *(?:\n|\Z)")


def find_headings(text: str, since: int, finished: bool) -> list[range]:
    """The characters of each run of capitalised words that fills a line or ends in a colon."""
    headings, start = [], text.rfind("\n", 0, since) + 1
    for line in text[start:].split("\n"):
        if title := _TITLE.match(text, start):
            growing = not finished and _MAY_GO_ON.match(text, title.end())
            if growing or (_END.match(text, title.end()) and " " in title[0].strip()):
                headings.append(range(start, title.end()))
        start += len(line) + 1
    return headings
