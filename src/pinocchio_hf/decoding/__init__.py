"""The search inside `generate()`. Nothing here knows a single check or architecture."""
