"""Measures of summaries that need no network, and comparisons between systems."""
