"""The one way into a PDF. A hostile file can hang or crash a reader, so open it in a worker."""

import io
from collections.abc import Callable
from functools import cached_property, wraps
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

from ontodoc.errors import InputError, MissingExtraError, NoTextError, NotFoundError
from ontodoc.pdf.layout import Layout, lay_out
from ontodoc.pdf.legibility import Fault, fault_of
from ontodoc.pdf.lines import Line, build_lines
from ontodoc.pdf.ocr import DPI, require_extra
from ontodoc.pdf.words import NO_PAGES, Page

if TYPE_CHECKING:
    from PIL.Image import Image

    from ontodoc.pdf import pdfium

READERS = ("pdfium", "pdfminer")
_PNG_DPI = 130

Result = TypeVar("Result")


class _Reader(Protocol):
    """What each module in READERS provides."""

    def __len__(self) -> int: ...
    def page(self, number: int) -> Page: ...
    def skim(self, number: int) -> Page: ...
    def metadata(self) -> dict[str, str]: ...
    def is_scan(self, number: int) -> bool: ...
    def close(self) -> None: ...


def _once_per_page(read: Callable[["Document", int], Result]) -> Callable[["Document", int], Result]:
    @wraps(read)
    def cached(document: "Document", number: int) -> Result:
        if number not in document.page_numbers:
            raise NotFoundError(f"the PDF has no page {number}")
        if (read, number) not in document._cache:
            document._cache[read, number] = read(document, number)
        result: Result = document._cache[read, number]
        return result

    return cached


class Document:
    """An open PDF, for use in a `with`. Pages count from 1, and each is read when it is first asked for."""

    def __init__(self, data: bytes, reader: str = "pdfium") -> None:
        if reader not in READERS:
            raise InputError(f"unknown reader '{reader}': choose {' or '.join(READERS)}")
        if not data:
            raise InputError("the file is empty")
        if b"%PDF-" not in data[:1024]:
            raise InputError("not a PDF: the file has no PDF header")
        self._data = data
        self._readers: dict[str, Any] = {}
        self._cache: dict[tuple[object, int], Any] = {}
        self._reader: _Reader = self._opened(reader)
        self.page_numbers = range(1, len(self._reader) + 1)
        if not self.page_numbers:
            self.close()
            raise InputError(NO_PAGES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.page_numbers)

    def close(self) -> None:
        for reader in self._readers.values():
            reader.close()

    @cached_property
    def metadata(self) -> dict[str, str]:
        """The embedded title, and the entries in which publishers state the DOI."""
        return self._reader.metadata()

    @_once_per_page
    def page(self, number: int) -> Page:
        """The words that the file itself holds, however few or garbled."""
        return self._reader.page(number)

    def skim(self, number: int) -> Page:
        """Like `page`, for a whole paper: it is not kept, and a line whose ends are in one style may come whole."""
        return self._reader.skim(number)

    @_once_per_page
    def lines(self, number: int) -> list[Line]:
        """The lines of `page`, from top to bottom."""
        return build_lines(self.page(number))

    @_once_per_page
    def is_scan(self, number: int) -> bool:
        """Whether pictures cover most of the page."""
        return self._reader.is_scan(number)

    @_once_per_page
    def ocr(self, number: int) -> Page:
        """The words of the page as it looks. Of the body text after an introduction's heading, just the start."""
        require_extra()
        from ontodoc.pdf.ocr.page import read_scan

        return read_scan(self._renderer.render(number, DPI, 0), number)

    @_once_per_page
    def layout(self, number: int) -> Layout:
        """The lines and paragraphs in reading order: of `page`, or of `ocr` where that has no usable text."""
        page = self.page(number)
        fault = fault_of(page)
        if fault is None or (fault is Fault.NO_TEXT and page.words and not self.is_scan(number)):
            return lay_out(page)
        try:
            page = self.ocr(number)
        except MissingExtraError as error:
            raise MissingExtraError(f"{fault}; reading it by OCR", "ocr") from error
        if not page.words:
            raise NoTextError(f"{fault}, and OCR found none")
        return lay_out(page)

    def image(self, number: int, dpi: float) -> "Image":
        """The page turned so that its text is upright, as boxes are measured. At most 5,000 pixels a side."""
        return self._renderer.render(number, dpi, self.page(number).rotation)

    @property
    def _renderer(self) -> "pdfium.Reader":
        renderer: pdfium.Reader = self._opened("pdfium")
        return renderer

    def _opened(self, reader: str) -> Any:
        if reader not in self._readers:
            self._readers[reader] = import_module(f"ontodoc.pdf.{reader}").Reader(self._data)
        return self._readers[reader]


def page_png(pdf: Path, page: int) -> bytes:
    """A page for a person to check a record against."""
    with Document(pdf.read_bytes()) as document:
        document.image(page, _PNG_DPI).save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()
