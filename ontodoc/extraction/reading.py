"""From a PDF to its Record: which pages to read, and what to take from each."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from ontodoc.errors import InputError
from ontodoc.extraction import abstracts, keywords
from ontodoc.extraction.affiliations import add_contacts
from ontodoc.extraction.header import Header
from ontodoc.extraction.imprint import read_imprint
from ontodoc.extraction.layout import lay_out
from ontodoc.extraction.model import Model, Sheet, load_model
from ontodoc.extraction.titles import split_languages, title_text
from ontodoc.normalize.detect import detect_language
from ontodoc.pdf import open_pdf
from ontodoc.pdf.words import Page
from ontodoc.record import Evidence, Record, Value


def extract_pdf(data: bytes, *, reader: str = "pdfium", model: Path | None = None) -> Record:
    """Read a paper's header. `model` is a file made by training, or None for the shipped one."""
    trained = load_model(model)
    with open_pdf(data, reader) as document:
        return Reading(lambda n: document.page(n) if n <= len(document) else None, trained).record()


class Reading:
    def __init__(self, page: Callable[[int], Page | None], model: Model, embedded: dict[str, str] | None = None) -> None:
        self._page, self._model, self._embedded = page, model, embedded or {}
        first = self._read(1)
        if first is None:
            raise InputError("no text")
        self.first = first

    def _read(self, number: int) -> Header | None:
        page = self._page(number)
        layout = lay_out(page) if page else None
        if not (layout and layout.lines):
            return None
        return Header(Sheet(layout, self._model.vocabulary), self._model, self._embedded.get("Title", ""))

    @cached_property
    def second(self) -> Header | None:
        return self._read(2)

    def record(self) -> Record:
        first = header = body = self.first
        words = self._model.vocabulary
        overleaf = None
        if not first.abstracts:
            if "introduction" not in first.sheet.cues and (overleaf := self.second):
                if overleaf.abstracts:
                    body = overleaf
                if overleaf.title.score > min(1, first.title.score) and overleaf.byline:
                    header = overleaf
        elif abstracts.ends_page(first.sheet, first.abstracts[0].lines):
            overleaf = self.second
        record = Record()
        sheet = header.sheet
        taken = {*header.creator.lines, *header.title.lines}
        if header.title.lines:
            own, other = split_languages(sheet, header.title.lines, taken)
            record.title = title_text([sheet.lines[i] for i in own], words)
        record.authors = [a for a, _ in header.byline]
        found = []
        for passage in body.abstracts:
            lines = [body.sheet.lines[i] for i in passage.lines]
            if overleaf and body is first and passage is max(body.abstracts, key=lambda p: p.lines[-1]) and not any(c == "keywords" for c in first.sheet.cues[passage.lines[-1]:]):
                lines += abstracts.rest_overleaf(lines, overleaf.sheet)
            text = abstracts.abstract_text(lines, words)
            found.append((text, detect_language(text)))
        language = detect_language(record.title or "")
        if found:
            record.abstract, record.language = next((f for f in found if f[1] == language), found[0])
        if body is header and body.abstracts:
            taken.update(body.abstracts[0].lines)
        add_contacts(header.byline, sheet, taken)
        lists = keywords.listings(body.sheet, "keywords") or keywords.inline_keywords(body.sheet, body.abstracts[0].lines if body.abstracts else []) or (keywords.listings(overleaf.sheet, "keywords") if overleaf else [])
        if lists:
            record.keywords = keywords.split_keywords(lists[0], words)
        imprint = read_imprint(sheet, taken, header.title.lines, "")
        for name, value in imprint._asdict().items():
            if value:
                setattr(record, name, value[0])
        self.header, self.body = header, body
        return record
