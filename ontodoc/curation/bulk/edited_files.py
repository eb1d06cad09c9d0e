"""The corrections in a table or in JSON lines that were exported and then edited."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from harvest.bibliography.tables import Row, Table, delimited
from harvest.bibliography.tables.cells import parted, was_made_a_date
from harvest.entry import HarvestError
from ontodoc.curation.bulk import Corrections, Request, correct
from ontodoc.curation.typed import field_named
from ontodoc.errors import InputError
from ontodoc.export.table import AS_EXPORTED, CITATIONS, TOO_LONG, cell_of, fingerprint, item_text, values_of
from ontodoc.json_lines import is_json_lines, lines_of, object_on
from ontodoc.ledger import Ledger
from ontodoc.normalize.text import clean
from ontodoc.public import public_record
from ontodoc.record import ROLES, Author, Paper
from ontodoc.sources.containers import is_workbook, refuse_binary
from ontodoc.sources.items import SourceFile
from ontodoc.sources.jsonl import convert

_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL)!)|Err:\d+")
_NOT_TO_EDIT = {
    "id",
    "iri",
    "state",
    "sources",
    "file",
    "error",
    "evidence",
    "doubtful",
    "references",
    "sections",
    "captions",
    AS_EXPORTED,
}


def correct_from(ledger: Ledger, path: Path, *, dry_run: bool) -> Corrections:
    done = Corrections()
    file = _EditedFile(path)
    try:
        correct(ledger, file.requests(done), f"corrected papers from {clean(path.name)}", done, dry_run=dry_run)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except (HarvestError, InputError) as error:
        raise InputError(f"{path}: {error}") from error
    done.notices += [f"{what}: {len(cases):,} ({', '.join(list(cases)[:5])})" for what, cases in file.left.items()]
    return done


class _EditedFile:
    """A value is a correction if it differs both from the paper's and from what was exported."""

    def __init__(self, path: Path) -> None:
        self._file = SourceFile.at(path)
        self._is_unicode = True
        self.left: dict[str, dict[str, None]] = {}  # what was left alone, by the reason

    def requests(self, done: Corrections) -> Iterator[Request]:
        if is_json_lines(self._file.path):
            yield from self._lines(done)
            return
        has_table = False
        for table in self._tables():
            has_table, fields = True, self._fields(table.header)
            for row in table.rows:
                cells = dict(zip(fields, self._cells(row, table), strict=False))
                if row.error or not cells.get("id"):
                    done.failures.append(f"{row.place}: {row.error or 'it has no id'}")
                else:
                    yield Request(row.place, cells["id"], partial(self._changed_cells, cells, row.place))
        if not has_table:
            raise InputError("no table with an id column; 'ontodoc export --format csv', xlsx or jsonl writes one")

    def _leave(self, reason: str, case: str) -> None:
        self.left.setdefault(reason, {})[case] = None

    def _field(self, name: str) -> str:
        if (key := name.strip().lower()) in _NOT_TO_EDIT or not key:
            return key
        try:
            return field_named(key.replace(" ", "_").replace("dcterms:", "terms."))
        except InputError:
            self._leave("columns or keys that are no field, and were left out", name)
            return ""

    def _is_edited(self, column: str, value: Any, exported: str, place: str) -> bool:
        """Of a value that differs from the paper's."""
        prints = dict(pair.rpartition("=")[::2] for pair in exported.split())
        if is_old := bool(prints) and prints.get(column, "") == fingerprint(value):
            self._leave("values that the library has changed since the export, and that stay so", f"{place} {column}")
        return not is_old

    # Tables

    def _tables(self) -> Iterator[Table]:
        if is_workbook(self._file):
            from harvest.bibliography.tables import workbook

            return workbook.tables_in(self._file, _fit)
        refuse_binary(self._file)
        self._is_unicode = self._file.encoding.lower().startswith("utf")
        return delimited.tables_in(self._file, _fit)

    def _fields(self, header: list[str]) -> list[str]:
        if any(name.lower().startswith("dc.title") for name in header):
            raise InputError("this is DSpace's CSV, which has no ids: export with --format csv or to an .xlsx file")
        fields = list(map(self._field, header))
        if repeated := next((field for field in fields if field and fields.count(field) > 1), None):
            raise InputError(f"two columns hold the {repeated.removeprefix('terms.')}")
        return fields

    def _cells(self, row: Row, table: Table) -> list[str]:
        """A workbook leaves out a row's last empty cells. A line of text that ends early may have been cut off."""
        return row.cells if row.place.startswith("line") else row.cells + [""] * len(table.header)

    def _changed_cells(self, cells: dict[str, str], place: str, paper: Paper) -> dict[str, Any]:
        shown, stored = values_of(public_record(paper.record)), values_of(paper.record)
        exported, changes = cells.get(AS_EXPORTED, ""), {}
        if f"id={fingerprint(cells['id'])}" not in exported:  # another row's, after a part of the table was sorted
            exported = ""
        for field, cell in cells.items():
            column = field.replace("terms.", "dcterms:")
            text = cell_of(shown.get(column))
            if not field or field in _NOT_TO_EDIT or clean(cell) in (clean(text), TOO_LONG):
                continue
            if self._is_edited(column, cell, exported, place) and not self._is_damaged(column, cell, text, place):
                is_list = isinstance(stored.get(column), list) or field in (*ROLES, "keywords") or column != field
                known = {item_text(item): item for item in stored.get(column, ())} if is_list else {}
                changes[field] = [known.get(item, item) for item in parted(cell)] if is_list else cell
        return changes

    def _is_damaged(self, column: str, cell: str, text: str, place: str) -> bool:
        """Whether only saving the file has changed a cell. One that was also edited, or made a date, is refused."""
        if column in ("pages", "issue", "volume") and was_made_a_date(cell):
            raise InputError(f"a spreadsheet has made the date '{cell}' of the {column}: type it after an apostrophe")
        if _SPREADSHEET_ERROR.fullmatch(cell):
            raise InputError(f"the {column} is the spreadsheet's error {cell}")
        has_lost = not text.isascii() and cell.count("?") + cell.count("\ufffd") > text.count("?")
        is_alike = len(cell) == len(text) and all(a == b or not b.isascii() for a, b in zip(cell, text, strict=True))
        is_garbled = text.encode().decode("cp1252", "ignore") == cell
        if is_garbled or (is_alike and (has_lost or not (self._is_unicode or _fits(text, self._file.encoding)))):
            self._leave(
                "cells that lost letters as the file was not saved as UTF-8, and were left out", f"{place} {column}"
            )
            return True
        if has_lost and not self._is_unicode:
            raise InputError(f"letters of the {column} were lost: save the file as CSV UTF-8 or .xlsx")
        return False

    # JSON lines

    def _lines(self, done: Corrections) -> Iterator[Request]:
        for number, line in lines_of(self._file.path):
            try:
                values = object_on(line)
                if not (name := values.get("id") or values.get("iri")):
                    raise InputError("it has no id")
            except InputError as error:
                done.failures.append(f"line {number}: {error}")
                continue
            yield Request(f"line {number}", str(name), partial(self._changed_keys, values, f"line {number}"))

    def _changed_keys(self, values: dict[str, Any], place: str, paper: Paper) -> dict[str, Any]:
        """A key that is missing stays as it is. The line may be `export`'s, or `show`'s with its e-mail addresses."""
        shown, stored = values_of(public_record(paper.record)), values_of(paper.record)
        given = {self._field(key): value for key, value in values.items() if key != "terms"}
        if isinstance(terms := values.get("terms", ()) or {}, dict) and "terms" in values:
            given |= {name.replace("dcterms:", "terms."): None for name in shown if ":" in name}
            given |= {f"terms.{term}": value for term, value in terms.items() if term not in CITATIONS}
        changes = {}
        for field, value in given.items():
            if not field or field in _NOT_TO_EDIT:
                continue
            if field == "subjects" and isinstance(value, list):
                value = [each for each in value if not _is_inferred(each)]
            column, read = field.replace("terms.", "dcterms:"), _as_read(field, value)
            if read not in (shown.get(column), stored.get(column)) and self._is_edited(
                column, read, str(values.get(AS_EXPORTED) or ""), place
            ):
                changes[field] = _with_emails(value, stored.get(column, [])) if field in ROLES else value
        return changes


def _fit(cells: list[str]) -> int:
    names = [cell.strip().lower() for cell in cells]
    return sum(map(bool, names)) if "id" in names else 0


def _fits(text: str, encoding: str) -> bool:
    return text.encode(encoding, "replace").decode(encoding) == text


def _is_inferred(subject: Any) -> bool:
    return isinstance(subject, dict) and subject.get("origin") in ("predicted", "topic")


def _as_read(field: str, value: Any) -> Any:
    """As a record holds it. What cannot be read differs, and the correction says why."""
    try:
        record = convert({"terms": {field[6:]: value or []}} if field.startswith("terms.") else {field: value})
    except InputError:
        return value
    return values_of(record).get(field.replace("terms.", "dcterms:")) or (value or None)


def _with_emails(people: Any, stored: list[Author]) -> Any:
    """An export has no e-mail addresses, so a person whose key for one is missing keeps theirs."""
    emails = {person.name: {"email": person.email} for person in stored if person.email}
    if not isinstance(people, list):
        return people
    return [emails.get(str(each.get("name")), {}) | each if isinstance(each, dict) else each for each in people]
