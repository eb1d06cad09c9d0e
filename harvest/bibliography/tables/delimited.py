"""The rows of a CSV file, whatever separates its cells."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from harvest.bibliography.tables import LINES_ABOVE_HEADER, HeaderTest, Row, Table
from harvest.bibliography.tables.cells import unguarded
from harvest.text_file import TextFile

_NO_ENTRY = re.compile(r"[\s`\x1a-]*|\s*(?:grand )?total:?[\s\d.,]*", re.IGNORECASE)
csv.field_size_limit(2**31 - 1)  # Scopus puts whole reference lists in one cell


def tables_in(file: TextFile, fit: HeaderTest) -> Iterator[Table]:
    """The file's one table, if it has one. Its header is the line that fits best with any separator."""
    best, found = 0, None
    for number, line in enumerate(islice(file.lines(), LINES_ABOVE_HEADER), 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if (score := fit(cells)) > best:
                best, found = score, (number, delimiter, cells)
    if found:
        yield Table([cell.strip() for cell in found[2]], _rows(file, *found))


def _rows(file: TextFile, header_line: int, delimiter: str, header: list[str]) -> Iterator[Row]:
    # Scopus gives a paper's further funding texts cells of their own, and the header none.
    spilling = max((index for index, name in enumerate(header) if name.startswith("Funding Text")), default=None)
    lines = islice(file.lines(), header_line, None)
    for number, cells in _parsed(lines, header_line + 1, delimiter, len(header)):
        if cells is None:
            yield Row(f"line {number}", [], "a quotation mark is never closed")
        elif cells != header and not _NO_ENTRY.fullmatch(" ".join(cells)):
            cells = _rejoined(cells, len(header), spilling)
            excess = f"it has {len(cells)} cells and the header {len(header)}: a cell with a '{delimiter}' needs quotes"
            is_too_wide = any(map(str.strip, cells[len(header) :]))
            yield Row(f"line {number}", list(map(unguarded, cells)), excess if is_too_wide else "")


def _parsed(lines: Iterator[str], number: int, delimiter: str, width: int) -> Iterator[tuple[int, list[str] | None]]:
    """Rows with their line numbers. A row with a stray quote is confined to its line, and None if that fails."""
    taken: list[str] = []
    put_back: deque[str] = deque()

    def supply() -> Iterator[str]:
        while (line := put_back.popleft() if put_back else next(lines, None)) is not None:
            taken.append(line)
            yield line + "\n"

    while True:
        try:
            for cells in csv.reader(supply(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            cells = next(csv.reader([taken[0] + "\n"], delimiter=delimiter, skipinitialspace=True))
            split = next((index for index, cell in enumerate(cells) if '"' in cell), None)
            yield number, None if cells[-1].endswith("\n") else _rejoined(cells, width, split)
            number += 1
            put_back.extendleft(reversed(taken[1:]))
            taken.clear()


def _rejoined(cells: list[str], width: int, split: int | None) -> list[str]:
    """A row that is too wide, with the excess put back into the cell that was split, if that is known."""
    if split is None or not any(cells[width:]):
        return cells
    end = split + len(cells) - width + 1
    return [*cells[:split], ", ".join(filter(None, cells[split:end])), *cells[end:]]
