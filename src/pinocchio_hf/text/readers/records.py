"""JSON and JSON Lines. Each object is a row, so that its fields stay together."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..blocks import Block, row
from ..mapped import Mapped

_SCALAR = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,:\[\]{}"]++')
_ESCAPES = re.compile(r"(?:\\u[\da-fA-F]{4}){1,2}|\\.")
_OPENS = re.compile(r'\s*(?:\{\s*"|\[\s*[{"])')
_SPACE = re.compile(r"[\s,]*")
_Fields = list[tuple[str, Mapped]]


class _Object(list[tuple[str, Any]]):
    """Its pairs in order, a repeated key included."""


def read_json(text: Mapped) -> list[Block] | None:
    if not _OPENS.match(text.text):
        return None
    decoder = json.JSONDecoder(object_pairs_hook=_Object, parse_int=str, strict=False)
    # The library gives no places, but it meets the scalars in the order in which they stand.
    scalars = (_decoded(text[slice(*found.span())]) for found in _SCALAR.finditer(text.text))
    blocks, position = list[Block](), 0
    try:
        while (position := _SPACE.match(text.text, position).end()) < len(text):  # type: ignore[union-attr]
            value, position = decoder.raw_decode(text.text, position)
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
            for _, member in value:
                key = next(scalars)
                if isinstance(member, list) and not member:
                    fields.append((f"{path} {key.text}".strip(), key.becomes("none")))
                take(member, f"{path} {key.text}".strip())
        elif type(value) is not list:
            fields.append((path, next(scalars)))
        elif any(isinstance(member, list) for member in value):
            for member in value:
                inner.extend(_rows(member, path, scalars, level + 1))
        elif value:
            members: list[Mapped | str] = [each for _ in value for each in (", ", next(scalars))]
            fields.append((path, Mapped.join(members[1:])))

    take(record, "")
    if name and fields:
        fields[0] = (f"{name} {fields[0][0]}".strip(), fields[0][1])
    own = row([path for path, _ in fields], [value for _, value in fields])
    own.level = level
    return [own, *inner]


def _decoded(scalar: Mapped) -> Mapped:
    if not scalar.text.startswith('"'):
        return scalar
    return scalar[1:-1].sub(_ESCAPES, _character)


def _character(escape: re.Match[str]) -> str:
    # Half of a pair is no character, and no tokenizer takes it.
    return str(json.loads(f'"{escape[0]}"')).encode(errors="replace").decode()
