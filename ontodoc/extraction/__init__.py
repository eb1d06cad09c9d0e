"""Reading a paper's header off its first page."""

from ontodoc.extraction.pages import extract_pdf

__all__ = ["extract_pdf"]
