"""The rows of an Excel workbook (.xlsx)."""

import gc
import json
import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from itertools import chain, groupby, islice
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from harvest.bibliography.tables import LINES_ABOVE_HEADER, HeaderTest, Row, Table
from harvest.entry import HarvestError
from harvest.text_file import MAX_BYTES, TextFile

MAX_RATIO = 100  # of unpacked to packed size; real workbooks reach about 20
MAX_ROWS = 1_048_576  # Excel's own
MAX_CELLS = 50_000_000
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_UNCALCULATED = re.compile(rb'<c r="\w+"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>|</c>)')
_SMALL = 10_000_000  # bytes unpacked, below which the ratio does not matter


def tables_in(file: TextFile, fit: HeaderTest) -> Iterator[Table]:
    """One for each sheet that has a header. The rows wait on disk, as a workbook holds all its texts in memory."""
    with TemporaryFile("w+", encoding="utf-8") as spool:
        try:
            spool.writelines(json.dumps(row) + "\n" for row in _all_rows(file))
        except (HarvestError, OSError):
            raise
        except Exception as error:  # openpyxl passes on whatever a damaged part makes it run into
            raise HarvestError(f"the workbook is damaged ({error})") from error
        gc.collect()
        spool.seek(0)
        for sheet, numbered in groupby(map(json.loads, spool), lambda row: row[0]):
            rows = (Row(f"sheet {sheet}, row {number}", cells) for _, number, cells in numbered)
            top = list(islice(rows, LINES_ABOVE_HEADER))
            header = max(top, key=lambda row: fit(row.cells))
            if fit(header.cells):
                below = chain(top[top.index(header) + 1 :], rows)
                yield Table(header.cells, (row for row in below if row.cells != header.cells))
            else:
                file.notify(f"the sheet {sheet} was passed over, as it has no header that OntoDoc knows")


def _all_rows(file: TextFile) -> Iterator[tuple[str, int, list[str]]]:
    with file.path.open("rb") as stream, warnings.catch_warnings(action="ignore"):  # of styles that it does not know
        archive = ZipFile(stream)
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > min(MAX_BYTES, max(_SMALL, MAX_RATIO * file.path.stat().st_size)):
            raise HarvestError(
                f"it unpacks past the limit of {MAX_BYTES // 10**6} MB, or of {MAX_RATIO} times its size"
            )
        count, has_results = 0, not _has_uncalculated_formulas(archive)
        for sheet in load_workbook(stream, read_only=True, data_only=has_results, keep_links=False).worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            for number, row in enumerate(sheet.iter_rows(), 1):
                if number > MAX_ROWS or (count := count + len(row)) > MAX_CELLS:
                    raise HarvestError(f"more than the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells")
                if any(cells := [_text(cell) if cell.value is not None else "" for cell in row]):
                    yield sheet.title, number, cells


def _has_uncalculated_formulas(archive: ZipFile) -> bool:
    """Scripts save a text that starts with "=" so. Its result would read as an empty cell."""
    for name in filter(_SHEET.fullmatch, archive.namelist()):
        with archive.open(name) as sheet:
            while block := sheet.read(1 << 20):
                if b"<f" in block and _UNCALCULATED.search(block):
                    return True
    return False


def _text(cell: Any) -> str:
    """A date has the precision at which it is shown."""
    value = cell.value
    if isinstance(value, datetime):
        shown = cell.number_format.lower()
        return value.date().isoformat()[: 10 if "d" in shown else 7 if "m" in shown else 4]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(unescape(str(value))).strip()
