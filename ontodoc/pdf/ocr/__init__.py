"""Scanned pages, read by OCR into the same words that the other readers give. Needs the `ocr` extra."""

from importlib.util import find_spec

from ontodoc.errors import MissingExtraError
from ontodoc.pdf.words import Page


def read_page(data: bytes, number: int = 1) -> Page:
    """The words of a PDF's page as it looks. Of the body text after an introduction's heading, just the start."""
    if not (find_spec("rapidocr") and find_spec("onnxruntime")):
        raise MissingExtraError("Reading a scanned page", "ocr")
    from ontodoc.pdf.ocr.page import read_scan
    from ontodoc.pdf.pdfium import render_page

    return read_scan(render_page(data, number, dpi=200), number)
