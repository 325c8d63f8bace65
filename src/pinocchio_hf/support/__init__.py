"""What counts as supported. Nothing here knows of `generate()`."""
