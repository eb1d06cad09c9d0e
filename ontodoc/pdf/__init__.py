"""PDF bytes to words, lines and paragraphs."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Protocol

from ontodoc.errors import InputError
from ontodoc.pdf.words import NO_PAGES, Page

READERS = ("pdfium", "pdfminer")


class Document(Protocol):
    """An open PDF, whose pages are read on demand and counted from 1."""

    def __len__(self) -> int: ...
    def page(self, number: int) -> Page: ...
    def metadata(self) -> dict[str, str]: ...
    def is_scan(self, number: int) -> bool: ...
    def close(self) -> None: ...


@contextmanager
def open_pdf(data: bytes, reader: str = "pdfium") -> Iterator[Document]:
    if reader not in READERS:
        raise InputError(f"unknown reader '{reader}': choose {' or '.join(READERS)}")
    if not data:
        raise InputError("the file is empty")
    if b"%PDF-" not in data[:1024]:
        raise InputError("not a PDF: the file has no PDF header")
    document: Document = import_module(f"ontodoc.pdf.{reader}").Reader(data)
    try:
        yield document
    finally:
        document.close()


def first_pages(path: Path, count: int = 2) -> list[Page]:
    with open_pdf(path.read_bytes()) as document:
        if not len(document):
            raise InputError(NO_PAGES)
        return [document.page(number) for number in range(1, min(count, len(document)) + 1)]
