"""Scanned pages, read by OCR into the same words that the other readers give. Needs the `ocr` extra."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ontodoc.errors import MissingExtraError
from ontodoc.pdf.words import Page

if TYPE_CHECKING:
    from PIL.Image import Image

DPI = 200


def load() -> Callable[["Image", int], Page]:
    """The function from a page's picture, at `DPI`, and its number to its words."""
    if not (find_spec("rapidocr") and find_spec("onnxruntime")):
        raise MissingExtraError("Reading a scanned page", "ocr")
    from ontodoc.pdf.ocr.page import read_scan

    return read_scan
