"""CSV and tab-separated exports: Zotero, Scopus, IEEE Xplore, PubMed, Web of Science, Springer, Embase and DSpace."""

import csv
import re
from collections.abc import Iterator

from harvest.bibliography.tagged import WOS
from harvest.dublin_core import Statement, entry_from
from harvest.entry import Entry, HarvestError, Name
from harvest.fields import Synonyms

_COLUMNS = Synonyms(
    identifier="eid pmid key utuniquewosid",
    title="title documenttitle articletitle itemtitle papertitle primarytitle",
    authors="authorfullnames authors author authornames creator creators",
    abstract="abstract abstractnote",
    keywords="authorkeywords keywords manualtags automatictags indexkeywords",
    doi="doi itemdoi", date="date publicationdate issuedate", year="year publicationyear", month="publicationdate",
    venue="sourcetitle publicationtitle journalbook journal venue booktitle conferencename",
    volume="volume journalvolume", issue="issue journalissue", pages="pages", first_page="pagestart startpage",
    last_page="pageend endpage", publisher="publisher", kind="itemtype documenttype contenttype documentidentifier",
    language="language languageoforiginaldocument", url="url link", pdf_url="pdflink", files="fileattachments",
)  # fmt: skip
_DSPACE_COLUMN = re.compile(r"(dc|dcterms|oaire)[.:](\w+)(?:\.(\w+))?(?:\[(.*)\])?", re.IGNORECASE)
_AUTHORITY = re.compile(r"::[^:]*::-?\d+$")
_SPREADSHEET_MARK = re.compile(r"^'(?='*[=+\-@])|^(\d+)[.,]0$")  # a guard against formulas, or 12 as 12.0
_NO_ENTRY = re.compile(r"[\s`-]*|\s*(?:grand )?total:?[\s\d.,]*", re.IGNORECASE)
_RUN_TOGETHER = re.compile(r"(?<=[^\W\dA-Z])(?<!\bMc)(?<!\bMac)(?<!\b[DL][aei])(?=[A-ZÀ-ÞČŁŠŽ])")
_PUBMED_CITATION = re.compile(r"\. (\d{4}[^;:.]*);([^(:.]+)(?:\((.*?)\))?(?::([^.]+))?")
_LINES_ABOVE_HEADER = 100
csv.field_size_limit(2**31 - 1)  # Scopus puts whole reference lists in one cell


def read_table(text: str) -> Iterator[Entry]:
    lines = [line + "\n" for line in text.split("\n")]
    start, delimiter, header = _find_header(lines)
    names = [_column_name(cell) for cell in header]
    dspace = [_DSPACE_COLUMN.fullmatch(cell.strip()) for cell in header]
    for number, row in _rows(lines, start + 1, delimiter):
        if row is None:
            yield Entry(error=f"line {number}: a quotation mark is never closed")
        elif row != header and not _NO_ENTRY.fullmatch(" ".join(row)):
            cells = [_SPREADSHEET_MARK.sub(r"\1", cell.strip()) for cell in _realign(row, len(header))]
            fields = {name: [cell] for name, cell in reversed(list(zip(names, cells, strict=False)))}
            entry = _dspace_entry(dspace, cells, fields) if any(dspace) else _entry(fields)
            yield entry if entry.title or entry.doi else Entry(error=f"line {number}: the row has no title")


def _column_name(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The line and the separator that give the most known columns, a title among them."""
    known = _COLUMNS.tags() | WOS.tags()
    best, found = 0, None
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            columns = {_column_name(cell): [cell] for cell in cells}
            has_title = _COLUMNS.every(columns, "title") or "ti" in columns
            if has_title or any(name.startswith(("dctitle", "dctermstitle")) for name in columns):
                count = sum(name in known or name.startswith("dc") for name in columns)
                if count > best:
                    best, found = count, (number, delimiter, cells)
    if not found:
        raise HarvestError("not a bibliography: no BibTeX or RIS entry, and no table with a Title column")
    return found


def _rows(lines: list[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Rows with their line numbers. A row with a stray quote is confined to its line, and None if that fails."""
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield start + 1, next(reader)
            start += reader.line_num
        except csv.Error:
            row = next(csv.reader([lines[start]], delimiter=delimiter, skipinitialspace=True))
            start += 1
            yield start, None if row[-1].endswith("\n") else row


def _realign(row: list[str], width: int) -> list[str]:
    """Scopus leaves quotes unescaped, which splits a cell and shifts the later ones."""
    split = next((index for index, cell in enumerate(row) if '"' in cell), None) if len(row) > width else None
    return row if split is None else row[: split + 1] + row[split + 1 + len(row) - width :]


def _entry(fields: dict[str, list[str]]) -> Entry:
    entry = (WOS if "ti" in fields else _COLUMNS).entry(fields)
    byline = entry.authors[0].text if entry.authors else ""
    if "itemtitle" in fields:
        byline = _RUN_TOGETHER.sub(";", byline)
    if "pmid" in fields:
        byline = byline.removesuffix(".").replace(",", ";")
        if citation := _PUBMED_CITATION.search(fields.get("citation", [""])[0]):
            entry.date, entry.volume, entry.issue, entry.pages = citation.groups("")
    is_zotero = "abstractnote" in fields  # its names are always "Family, Given; Family, Given"
    names = byline.split(";") if is_zotero else [byline]
    entry.authors = [Name(name.strip(), is_list=not is_zotero) for name in names if not name.startswith("[No author")]
    entry.files = [path.strip() for cell in entry.files for path in cell.split(";")]
    return entry


def _dspace_entry(columns: list[re.Match[str] | None], cells: list[str], fields: dict[str, list[str]]) -> Entry:
    entry = entry_from(
        Statement(column[2].lower(), (column[3] or "").lower(), _AUTHORITY.sub("", value), column[4] or "")
        for column, cell in zip(columns, cells, strict=False)
        if column
        for value in cell.split("||")
    )
    entry.identifier = fields.get("id", [""])[0].strip("+")
    return entry
