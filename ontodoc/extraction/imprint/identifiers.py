"""The identifiers and the licence that a page prints, which have forms of their own and need no model."""

import re
from collections.abc import Iterator
from typing import Any

from ontodoc.extraction.front.pages import FrontPage
from ontodoc.extraction.imprint.doi import read_doi
from ontodoc.extraction.imprint.licence import read_licence
from ontodoc.extraction.imprint.passages import Passage
from ontodoc.normalize.identifiers import find_arxiv, find_isbns, find_issns
from ontodoc.pdf.lines import Line
from ontodoc.record import Evidence, Record

# About how often each is right on the training papers. An ISBN or ISSN has its label and a check digit.
_CONFIDENCE = {"doi": 0.99, "arxiv": 0.99, "license": 0.95, "isbn": 0.95, "issn": 0.95}
_PRICE_CODE = re.compile(r"\d{4}[-–]\d{3}[\dX](?=/)")  # a journal's foot: "0304-3975/$ - see front matter"


def read_identifiers(record: Record, page: FrontPage, fields: set[int], passages: list[Passage], embedded: str) -> None:
    """Fill in those that the record lacks. `fields` are the title's and abstract's lines."""
    for name, found in _found(page, fields, passages, embedded):
        if found and found[0] and not getattr(record, name):
            setattr(record, name, found[0])
            record.evidence[name] = Evidence(_CONFIDENCE[name], page.layout.boxes([found[1]] if found[1] else []))


def _found(
    page: FrontPage, fields: set[int], passages: list[Passage], embedded: str
) -> Iterator[tuple[str, tuple[Any, Line | None] | None]]:
    if page.rank < 2 or page.is_sparse:
        yield "doi", read_doi(page.header.page, fields, embedded)
    yield "license", read_licence(page.header.page)
    if "arXiv" in (stamps := page.layout.page.stamps):
        yield "arxiv", (find_arxiv(stamps), None)
    for passage in passages:
        line = page.lines[passage.indexes[0]]
        if "arXiv" in passage.text and passage.zone != "inside" and not page.rank:
            yield "arxiv", (find_arxiv(passage.text), line)
        if code := _PRICE_CODE.match(passage.text):
            yield "issn", (find_issns(code[0]), line)
    for name, label, find in (("isbn", "ISBN", find_isbns), ("issn", "ISSN", find_issns)):
        if lines := [line for line in page.lines if label in line.text]:
            codes = [code for line in lines for code in find(line.text.partition(label)[2])]
            yield name, (list(dict.fromkeys(codes)), lines[0])
