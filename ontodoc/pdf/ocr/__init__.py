"""Scanned pages, read by OCR into the same words that the other readers give. Needs the `ocr` extra."""

from importlib.util import find_spec

from ontodoc.errors import MissingExtraError

DPI = 200  # of the pictures that it reads


def require_extra() -> None:
    if not (find_spec("rapidocr") and find_spec("onnxruntime")):
        raise MissingExtraError("Reading a scanned page", "ocr")
