"""Reports as HTML."""

from .page import html_page

__all__ = ["html_page"]
