"""From a PDF to its record."""

from pathlib import Path

from ontodoc.errors import InputError, MissingExtraError, NoHeaderError, NoTextError
from ontodoc.extraction.model import load_model
from ontodoc.extraction.reading.questions import Reading
from ontodoc.pdf import Document
from ontodoc.pdf.layout import Layout
from ontodoc.pdf.legibility import Fault, fault_of
from ontodoc.record import Record

_MAX_SCANNED = 3  # pages
_LONG = 60  # pages


def extract_pdf(data: bytes, *, reader: str = "pdfium", model: Path | None = None) -> Record:
    """Read a document's front matter. `model` is a file made by training, or None for the shipped one.

    A sound PDF in which no header can be read raises NoTextError, or MissingExtraError if OCR might read one.
    """
    trained = load_model(model)
    with Document(data, reader) as document:
        pages = _Pages(document)
        reading = Reading.of(pages.layout, len(document), document.metadata, trained)
        record = reading.finish() if reading else Record()
    if not (record.title or record.authors or record.abstract):
        raise pages.first_fault or NoHeaderError("no title, authors or abstract were found on the first pages")
    return record


class _Pages:
    """A cover may be a picture, or blank. OCR takes seconds, so it reads only until two pages have given text."""

    def __init__(self, document: Document) -> None:
        self._document, self._read, self._scanned = document, 0, 0
        self.first_fault: NoTextError | MissingExtraError | None = None

    def layout(self, number: int) -> Layout | None:
        try:
            if self._needs_ocr(number):
                self._scanned += 1
                if self._read > 1 or self._scanned > _MAX_SCANNED or (self._read and len(self._document) > _LONG):
                    return None
            elif not self._document.page(number).words:
                return None
            layout = self._document.layout(number)
        except (NoTextError, MissingExtraError) as error:
            self.first_fault = self.first_fault or (None if self._read else error)
            return None
        except InputError:
            if not self._read:
                raise
            return None  # the pages before stand without it
        self._read += 1
        return layout

    def _needs_ocr(self, number: int) -> bool:
        """A long document's cover is not worth it, if a title page with text follows."""
        document = self._document
        fault = fault_of(page := document.page(number))
        if fault is not Fault.NO_TEXT:
            return fault is Fault.GARBAGE
        if page.words:
            return document.is_scan(number)
        later = document.page_numbers[number : number + 2]
        if self._read or any(document.page(other).words and not document.is_scan(other) for other in later):
            return document.is_scan(number) and len(document) <= _LONG
        return True
