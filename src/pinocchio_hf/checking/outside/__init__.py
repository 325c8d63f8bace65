"""Checkers that others trained, each called as its makers call it."""

from .loading import load_outside

__all__ = ["load_outside"]
