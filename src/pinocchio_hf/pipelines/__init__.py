"""The text-to-text pipelines of transformers 4, with supported output."""
