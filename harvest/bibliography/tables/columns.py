"""Entries from the rows of a table, by the headings of its columns."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import zip_longest

from harvest.bibliography.tables import HeaderTest, Row, Table, column_name, delimited
from harvest.bibliography.tables.cells import parted, plain_number, serial_date, was_made_a_date
from harvest.bibliography.tables.dialects import refine
from harvest.bibliography.tables.headings import HEADINGS, READ_APART
from harvest.bibliography.tagged import wos
from harvest.dublin_core import TERMS, Statement, entry_from
from harvest.entry import Entry, HarvestError, Term
from harvest.fields import ROLES
from harvest.text_file import TextFile

_DUBLIN_CORE = re.compile(r"(?:dc|dcterms|oaire|thesis)[.:](\w+)(?:\.(\w+))?(?:\[(.*)\])?", re.IGNORECASE)
_AUTHORITY = re.compile(r"::(?:virtual::\d+|[^:\s]*|(?:https?|will be \w+):\S*)::-?\d+$")
_KNOWN = HEADINGS.tags() | READ_APART
_WOS = wos.TAGS.tags() | {"c1", "oi"}
_LISTS = {tag for part in (*ROLES, "keywords", "isbn", "issn") for tag in HEADINGS.parts[part]}
_NUMBERS = {
    tag
    for part in ("year", "date", "volume", "issue", "first_page", "last_page")
    for tag in HEADINGS.parts[part] + wos.TAGS.parts.get(part, [])
}
_YEAR = re.compile(r"\d{4}|^$")


def read_table(file: TextFile) -> Iterator[Entry]:
    return _entries(file, delimited.tables_in)


def read_workbook(file: TextFile) -> Iterator[Entry]:
    from harvest.bibliography.tables import workbook

    return _entries(file, workbook.tables_in)


def _entries(file: TextFile, tables_in: Callable[[TextFile, HeaderTest], Iterable[Table]]) -> Iterator[Entry]:
    mapped = {column_name(heading): f"={field}" if field else f"({heading})" for heading, field in file.columns.items()}
    headings: set[str] = set()
    for table in tables_in(file, partial(_fit, mapped)):
        headings.update(map(column_name, table.header))
        columns = _Columns(table.header, mapped)
        yield from map(columns.entry, table.rows)
        columns.report(file)
    if not headings:
        raise HarvestError(
            "not a bibliography that OntoDoc knows, and no table with a Title column"
            " (if the column has another name, give it: --column 'NAME=title')"
        )
    if missing := [heading for heading in file.columns if column_name(heading) not in headings]:
        file.notify(f"it has no column {', '.join(missing)}")


def _names(header: list[str], mapped: Mapping[str, str]) -> list[str]:
    return [mapped.get(name, name) for name in map(column_name, header)]


def _fit(mapped: Mapping[str, str], cells: list[str]) -> int:
    """How many of the cells are known headings, if a title is among them."""
    names = _names(cells, mapped)
    if not any(name in HEADINGS.parts["title"] or name == "ti" or _is_dspace_title(name) for name in names):
        return 0
    return sum(name in _KNOWN or name in _WOS or name.startswith("dc") for name in names)


def _is_dspace_title(name: str) -> bool:
    return name.startswith(("dctitle", "dctermstitle"))


class _Columns:
    """The reader of one table's rows."""

    def __init__(self, header: list[str], mapped: Mapping[str, str]) -> None:
        self._header, self._names = header, _names(header, mapped)
        self._terms = [_DUBLIN_CORE.fullmatch(heading.replace(" ", "")) for heading in header]
        self._filled: set[int] = set()
        self._made_dates: list[str] = []
        if not set(self._names).isdisjoint(HEADINGS.parts["title"]):
            self._read, known = self._general, _KNOWN
        elif "ti" in self._names:
            self._read, known = self._wos, _WOS
        else:
            self._read, known = self._dspace, {"id", "collection"}
        self._unknown = [
            index
            for index, name in enumerate(self._names)
            if name not in known and not name.startswith("(") and not self._terms[index]
        ]

    def entry(self, row: Row) -> Entry:
        if row.error:
            return Entry(error=f"{row.place}: {row.error}")
        fields: dict[str, list[str]] = {}
        for name, cell in zip_longest(self._names, row.cells, fillvalue=""):
            if cell:
                fields.setdefault(name or "unnamed", []).append(cell)
        for name in () if "asexported" in fields else fields.keys() & _NUMBERS:
            fields[name] = [plain_number(fields[name][0])]
        for name in fields.keys() & HEADINGS.parts["date"]:
            fields[name] = [serial_date(fields[name][0], HEADINGS.first(fields, "year"))]
        if row.cells[len(self._names) :] and not _YEAR.search(HEADINGS.first(fields, "year")):
            return Entry(error=f"{row.place}: it has more cells than the header, and they have shifted")
        self._filled.update(index for index in self._unknown if index < len(row.cells) and row.cells[index])
        entry = self._read(row, fields)
        entry.place = row.place
        for part in () if "asexported" in fields else ("pages", "issue", "volume"):
            if was_made_a_date(text := getattr(entry, part)):
                self._made_dates.append(f"{row.place}: the {part} {text}")
                entry.extra[part] = text
                setattr(entry, part, "")
        return entry

    def report(self, file: TextFile) -> None:
        if unknown := [self._header[index] or f"number {index + 1}" for index in sorted(self._filled)]:
            file.notify(
                f"columns that were not understood, and are kept only in the papers' history: {', '.join(unknown)}."
                f" To read one, say what it holds: --column '{unknown[0]}=FIELD'"
            )
        if dates := self._made_dates:
            file.notify(f"numbers that a spreadsheet has turned into dates were left out: {len(dates):,} ({dates[0]})")

    def _general(self, row: Row, fields: dict[str, list[str]]) -> Entry:
        lists = {name: items for name in fields.keys() & _LISTS if (items := _python_list(fields[name][0])) is not None}
        fields |= {name: ["; ".join(items) + ";"] if items else [] for name, items in lists.items()}
        entry = HEADINGS.whole_entry(fields)
        refine(entry, fields, self._names)
        for column, cell in zip(self._terms, row.cells, strict=False):
            if column and (term := TERMS.get((column[2] or column[1]).lower())):
                entry.terms += [Term(term, text) for text in parted(cell)]
                entry.extra.pop(column_name(column[0]), None)
        return entry

    def _wos(self, row: Row, fields: dict[str, list[str]]) -> Entry:
        for tag in (fields.keys() & wos.LISTING) - {"c1"}:
            fields[tag] = fields[tag][0].split("; ")
        return wos.wos_entry(fields, row.place)

    def _dspace(self, row: Row, fields: dict[str, list[str]]) -> Entry:
        entry = entry_from(
            Statement(column[1].lower(), (column[2] or "").lower(), _AUTHORITY.sub("", value), column[3] or "")
            for column, cell in zip(self._terms, row.cells, strict=False)
            if column and cell
            for value in cell.split("||")
        )
        entry.identifier = fields.get("id", [""])[0]
        entry.extra |= {name: fields[name][0] for index in self._unknown if (name := self._names[index]) in fields}
        return entry


def _python_list(cell: str) -> list[str] | None:
    """As pandas saves a list."""
    if re.match(r"""\[(?:['"].*['"])?\]$""", cell, re.DOTALL):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return [str(item) for item in ast.literal_eval(cell)]
    return None
