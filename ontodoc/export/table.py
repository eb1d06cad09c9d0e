"""The formats for correcting many papers at once: a table, as CSV or a workbook, and JSON lines."""

import codecs
import csv
from collections.abc import Iterable, Iterator
from datetime import datetime
from hashlib import blake2b
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import msgspec

from harvest.bibliography.tables.cells import guarded, joined
from ontodoc.errors import InputError
from ontodoc.export.sparse_rows import dense_rows
from ontodoc.normalize.names import inverted_name, parse_name
from ontodoc.record import FIELDS, Author, Paper, Record, Subject, Value

COLUMNS = (
    "title", "authors", "year", "date", "kind", "venue", "volume", "issue", "pages", "doi", "abstract", "keywords",
    "subjects", "editors", "advisors", "degree", "number", "publisher", "isbn", "issn", "language", "license", "arxiv",
    "url", "pdf_url",
)  # fmt: skip
AS_EXPORTED = "as_exported"  # fingerprints, which tell the cells that were edited from those that are out of date
CITATIONS = ("references", "isReferencedBy")
TOO_LONG = "(too long for a spreadsheet)"
_MAX_CELL, _MAX_ROWS = 32_000, 1_048_576  # Excel's
_WIDTHS = {"title": 60, "authors": 40, "venue": 30, "doi": 28, "abstract": 40, "keywords": 30, "kind": 16}


def write_csv(papers: Iterable[Paper], out: BinaryIO) -> None:
    """Without a byte order mark, Excel would not take it for UTF-8."""
    csv.writer(codecs.getwriter("utf-8-sig")(out)).writerows(list(map(guarded, row)) for row in _rows(papers))


def write_xlsx(papers: Iterable[Paper], out: BinaryIO) -> None:
    """Every cell is formatted as text, so what is typed into it stays as typed."""
    from xlsxwriter import Workbook

    with TemporaryDirectory() as scratch, Workbook(out, {"constant_memory": True, "tmpdir": scratch}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same library gives the same bytes
        sheet, text = book.add_worksheet("Papers"), book.add_format({"num_format": "@"})
        header = next(rows := _rows(papers))
        for column, name in enumerate(header):
            sheet.set_column(column, column, _WIDTHS.get(name, 14), text, {"hidden": name == AS_EXPORTED})
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 2)
        number = 0
        for number, row in enumerate(rows, 1):
            if number == _MAX_ROWS:
                raise InputError(f"a workbook holds fewer than {_MAX_ROWS:,} papers: export CSV instead")
            for column, cell in enumerate(row):
                if cell.startswith("<r>") and cell.endswith("</r>"):  # XlsxWriter would take it for its own markup
                    cell += " "
                if cell:
                    sheet.write_string(number, column, cell, text)
        sheet.autofilter(0, 0, number, len(header) - 1)


def write_jsonl(papers: Iterable[Paper], out: BinaryIO) -> None:
    for paper in papers:
        values = {key: getattr(paper.record, key) for key in (*FIELDS, "terms", "evidence", "doubtful")}
        line = {"id": paper.id, "iri": paper.iri} | values | {AS_EXPORTED: fingerprints(values_of(paper.record))}
        out.write(msgspec.json.encode(line) + b"\n")


def values_of(record: Record) -> dict[str, Any]:
    """By column, and only those that a person can correct: predictions, topics and citations are left out."""
    values = {name: getattr(record, name) for name in COLUMNS}
    values["subjects"] = [subject for subject in record.subjects if subject.origin in ("given", "confirmed")]
    values |= {f"dcterms:{term}": each for term, each in record.terms.items() if term not in CITATIONS}
    return {name: value for name, value in values.items() if value}


def cell_of(value: Any) -> str:
    text = joined(list(map(item_text, value))) if isinstance(value, list) else str(value or "")
    return text if len(text) <= _MAX_CELL else TOO_LONG


def item_text(item: Author | Subject | Value | str) -> str:
    """A name is "Family, Given" where its surname is known, and an organization is in braces if it needs them."""
    if isinstance(item, Author):
        if item.is_organization:
            return item.name if parse_name(item.name).is_organization and "," not in item.name else f"{{{item.name}}}"
        return inverted_name(item) if item.family else item.name
    if isinstance(item, Subject):
        return item.key
    return item if isinstance(item, str) else item.text or item.iri or ""


def fingerprints(values: dict[str, Any]) -> str:
    return " ".join(f"{name}={fingerprint(value)}" for name, value in values.items())


def fingerprint(value: Any) -> str:
    return blake2b(msgspec.json.encode(value), digest_size=4).hexdigest() if value else ""


def _rows(papers: Iterable[Paper]) -> Iterator[list[str]]:
    return dense_rows(map(_row, papers), ("id", *COLUMNS), (AS_EXPORTED,))


def _row(paper: Paper) -> dict[str, str]:
    cells = {"id": paper.id} | {name: cell_of(value) for name, value in values_of(paper.record).items()}
    return cells | {AS_EXPORTED: fingerprints(cells)}
