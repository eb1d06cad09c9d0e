"""Finds the reference lists of a PDF and splits them into entries."""

from ontodoc.errors import InputError
from ontodoc.extraction.references.cues import BYLINE, DITTO, KEY
from ontodoc.extraction.references.lists import list_at
from ontodoc.extraction.references.rows import read_rows
from ontodoc.pdf import Document
from ontodoc.pdf.prose import join_lines

MAX_PAGES = 2000


def read_references(data: bytes) -> list[str]:
    """The entries of every reference list in a PDF, in order, without their numbers."""
    with Document(data) as document:
        if len(document) > MAX_PAGES:
            raise InputError(f"the PDF has {len(document):,} pages, and references are read from up to {MAX_PAGES:,}")
        rows = read_rows(document)
    words = {word for row in rows for word in row.line.text.lower().split()}
    entries: list[str] = []
    start = 0
    while start < len(rows):
        found, start = list_at(rows, start)
        for lines in found:
            entries.append(_tidy(join_lines(lines, words), entries[-1] if entries else ""))
    return list(dict.fromkeys(entries))


def _tidy(entry: str, previous: str) -> str:
    """Drop a key such as [Knu84], and spell out the authors for whom a dash stands."""
    entry = KEY.sub("", entry)
    byline = BYLINE.match(previous)
    return f"{byline[0]} {DITTO.sub('', entry)}" if byline and DITTO.match(entry) else entry
