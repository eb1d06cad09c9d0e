"""From a PDF to its record."""

from pathlib import Path

from ontodoc.errors import InputError, MissingExtraError, NoHeaderError
from ontodoc.extraction.header.fields import Header, read_header
from ontodoc.extraction.model import load_model
from ontodoc.extraction.record_builder import RecordBuilder
from ontodoc.pdf import Document
from ontodoc.pdf.legibility import fault_of
from ontodoc.record import Record


def extract_pdf(data: bytes, *, reader: str = "pdfium", model: Path | None = None) -> Record:
    """Read a paper's header. `model` is a file made by training, or None for the shipped one.

    A sound PDF in which no header can be read raises NoTextError, or MissingExtraError if OCR might read one.
    """
    trained = load_model(model)
    with Document(data, reader) as document:
        number = _first_page(document)

        def header_on(number: int) -> Header | None:
            return read_header(document.layout(number), trained, document.metadata.get("Title", ""))

        def overleaf() -> Header | None:
            try:
                return header_on(2) if number == 1 < len(document) else None
            except (InputError, MissingExtraError):
                return None  # page 1 stands without it

        header, embedded = header_on(number), " ".join(document.metadata.values())
        record = RecordBuilder(header, overleaf, trained, embedded).record if header else Record()
    if not (record.title or record.authors or record.abstract):
        raise NoHeaderError("no title, authors or abstract were found on the first pages")
    return record


def _first_page(document: Document) -> int:
    """Page 1, or page 2 behind a blank page or a picture."""
    is_empty = len(document) > 1 and not document.page(1).words
    return 2 if is_empty and not fault_of(document.page(2)) and not document.is_scan(1) else 1
