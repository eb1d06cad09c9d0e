"""A PDF's first pages as headers, through OCR where they have no usable text."""

import re
from pathlib import Path

from ontodoc.errors import InputError, MissingExtraError
from ontodoc.extraction.header import Header
from ontodoc.extraction.layout import Layout, lay_out
from ontodoc.extraction.model import Model, Sheet, load_model
from ontodoc.extraction.reading import Reading
from ontodoc.normalize.text import fold
from ontodoc.pdf import Document, open_pdf
from ontodoc.pdf.words import NO_PAGES, Page
from ontodoc.record import Record

NO_TEXT = "the PDF has no text, as with a scan"
GARBAGE = "the PDF's text is unreadable, as its fonts do not say which letters they draw"
NO_HEADER = "no title, authors or abstract were found on the first pages"
_NO_LETTER = re.compile(r"[\W\d_]+")
_STAMP = 150  # characters: a scan may carry as much real text, from the library that served it


def extract_pdf(data: bytes, *, reader: str = "pdfium", model: Path | None = None) -> Record:
    """Read a paper's header. `model` is a file made by training, or None for the shipped one."""
    trained = load_model(model)
    with open_pdf(data, reader) as document:
        embedded = document.metadata()
        title = embedded.get("Title", "")
        first, number = _first_page(document, data)

        def overleaf() -> Header | None:
            try:
                page = _usable(document.page(2), document, data) if number == 1 < len(document) else None
            except (InputError, MissingExtraError):
                return None  # page 1 stands without it
            return read_header(lay_out(page), trained, title) if page else None

        header = read_header(lay_out(first), trained, title)
        record = Reading(header, overleaf, trained, " ".join(embedded.values())).record if header else Record()
    if not (record.title or record.authors or record.abstract):
        raise InputError(NO_HEADER)
    return record


def read_header(layout: Layout, model: Model, embedded_title: str = "") -> Header | None:
    return Header(Sheet(layout, model.vocabulary), model, embedded_title) if layout.lines else None


def _first_page(document: Document, data: bytes) -> tuple[Page, int]:
    """Page 1 and its number, or page 2 behind a blank page or a picture."""
    if not len(document):
        raise InputError(NO_PAGES)
    page = document.page(1)
    if not page.words and len(document) > 1 and not _fault(second := document.page(2)) and not document.is_scan(1):
        return second, 2
    return _usable(page, document, data), 1


def _usable(page: Page, document: Document, data: bytes) -> Page:
    fault = _fault(page)
    if fault is None or (fault == NO_TEXT and page.words and not document.is_scan(page.number)):
        return page
    from ontodoc.pdf.ocr import read_page

    try:
        page = read_page(data, page.number)
    except MissingExtraError as error:
        raise InputError(f"{fault}; {error}") from error
    if not page.words:
        raise InputError(f"{fault}, and OCR found none")
    return page


def _fault(page: Page) -> str | None:
    """Judged on a sample: most of a readable page is letters, and over a quarter of Latin letters are vowels."""
    texts = [word.text for word in page.words if word.text != "."]  # a table of contents is mostly dots
    text = "".join([text[:30] for text in texts[:: len(texts) // 30 + 1]]).replace(" ", "").replace("..", "")
    letters = fold(_NO_LETTER.sub("", text))
    if 3 * len(letters) < len(text):
        return GARBAGE if sum(map(len, texts)) >= _STAMP else NO_TEXT
    if len(text) < _STAMP and sum(map(len, texts)) < _STAMP:
        return NO_TEXT
    latin = letters.encode("ascii", "ignore")
    is_latin = len(latin) > max(100, 0.8 * len(letters))
    return GARBAGE if is_latin and len(latin.translate(None, b"aeiouy")) > 0.73 * len(latin) else None
