"""JSON and JSON Lines. Each object is a row, so that its fields stay together."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..blocks import LONGEST_NAME, Block, row
from ..mapped import Mapped
from .characters import visible

_SCALAR = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,:\[\]{}"]++')
_ESCAPES = re.compile(r"(?:\\u[dD][89abAB]\w\w)?\\u\w{4}|\\.")
_OPENS = re.compile(r'\s*(?:\{\s*"|\[\s*[{"])')
_NEXT_VALUE = re.compile(r"[^\s,]")
_Fields = list[tuple[str, Mapped]]


class _Object(list[tuple[str, Any]]):
    """Its pairs in order, a repeated key included."""


def read_json(text: Mapped) -> list[Block] | None:
    if not _OPENS.match(text.text):
        return None
    decoder = json.JSONDecoder(
        object_pairs_hook=_Object, parse_int=str, parse_float=str, strict=False
    )
    # The library gives no places, but it meets the scalars in the order in which they stand.
    scalars = (_decoded(text[slice(*found.span())]) for found in _SCALAR.finditer(text.text))
    blocks, position = list[Block](), 0
    try:
        while start := _NEXT_VALUE.search(text.text, position):
            value, position = decoder.raw_decode(text.text, start.start())
            for record in value if type(value) is list else [value]:
                blocks += _rows(record, "", scalars, 0)
    except (ValueError, RecursionError):
        return None
    return [block for block in blocks if block.content]


def _rows(record: Any, name: str, scalars: Iterator[Mapped], level: int) -> list[Block]:
    """The record's own fields, and after them the records that it lists."""
    fields: _Fields = []
    inner: list[Block] = []

    def take(value: Any, path: str) -> None:
        if type(value) is _Object:
            are_records = _are_records([member for _, member in value])
            for _, member in value:
                key = next(scalars)
                named = f"{path[-LONGEST_NAME:]} {key.text}".strip()
                if _is_empty(member):
                    fields.append((named, Mapped.join([key, "none"])[len(key) :]))
                if are_records and type(member) is _Object:
                    inner.extend(_rows(member, named, scalars, level + 1))
                else:
                    take(member, named)
        elif type(value) is not list:
            fields.append((path, next(scalars)))
        elif any(isinstance(member, list) for member in value):
            for number, member in enumerate(value):
                shown = path[-LONGEST_NAME:] if number else path
                inner.extend(_rows(member, shown, scalars, level + 1))
        else:
            fields.append((path, Mapped.join([next(scalars) for _ in value], ", ")))

    take(record, "")
    own = row([path for path, _ in fields], [value for _, value in fields])
    first = own if own.content else next((block for block in inner if block.content), None)
    if name and first:
        first.content = Mapped.join([name, " " if type(record) is _Object else ": ", first.content])
    own.level = level
    return [own, *inner]


def _are_records(members: list[Any]) -> bool:
    """Objects under their keys, with nothing else beside them or with the same fields."""
    shapes = [tuple(key for key, _ in each) for each in members if type(each) is _Object]
    return len(shapes) == len(members) > 1 or len(set(shapes)) < len(shapes)


def _is_empty(value: Any) -> bool:
    """An empty object is an empty list too."""
    if isinstance(value, list):
        return all(map(_is_empty, value))
    return isinstance(value, str) and not value.strip()


def _decoded(scalar: Mapped) -> Mapped:
    if not scalar.text.startswith('"'):
        return scalar
    return visible(scalar[1:-1].sub(_ESCAPES, _character))


def _character(escape: re.Match[str]) -> str:
    # Half of a pair is no character, and no tokenizer takes it.
    return str(json.loads(f'"{escape[0]}"')).encode(errors="replace").decode()
