"""PDF bytes to words, lines, paragraphs and pictures."""

from ontodoc.pdf.document import READERS, Document, page_png

__all__ = ["READERS", "Document", "page_png"]
