"""Model internals. Nothing here knows of language."""
