"""Two types that every part uses."""

#: A range of characters, its end excluded.
Span = tuple[int, int]
Tokens = tuple[int, ...]
