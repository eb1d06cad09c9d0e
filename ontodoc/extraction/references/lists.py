"""Where a reference list starts and ends, and where each of its entries does."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from ontodoc.extraction.references.cues import (
    CAPTION,
    CLOSED,
    DATED,
    DITTO,
    FIRST_NAME,
    KEY,
    NEXT_PART,
    NUMBER,
    PROSE,
    is_heading,
)
from ontodoc.extraction.references.rows import Row
from ontodoc.pdf.lines import Line

_LONGEST_ENTRY = 40  # lines
_LONGEST_BREAK = 400  # lines of figures and tables between two entries


class _Style(NamedTuple):
    """The font size of a list, and the distance between the lines of an entry."""

    size: float
    leading: float

    def fits(self, row: Row) -> bool:
        return abs(row.size - self.size) < 0.12 * self.size


def list_at(rows: list[Row], start: int) -> tuple[list[list[str]], int]:
    """The lines of each entry of a list that starts at a row, if one does, and the row to go on from."""
    has_heading = start > 0 and is_heading(rows[start - 1].line)
    number = NUMBER.match(rows[start].line.text)
    if number and (has_heading or int(number[number.lastindex or 0]) == 1):
        blocks, end = _numbered(rows, start, number)
        entries = [[NUMBER.sub("", first.line.text), *(row.line.text for row in rest)] for first, *rest in blocks]
        # Physics journals print no heading. Nor do numbered steps and footnotes, but those start with no names.
        cited = sum(bool(DATED.search(t) and (has_heading or FIRST_NAME.match(t))) for t in map(" ".join, entries))
        if cited >= (max(1, 0.4 * len(entries)) if has_heading else max(3, 0.6 * len(entries))):
            return entries, end
    elif has_heading:
        blocks, end = _unnumbered(rows, start)
        return [[row.line.text for row in block] for block in blocks], end
    return [], start + 1


def _style_of(rows: list[Row]) -> _Style:
    size = median_low(row.size for row in rows[:5])
    return _Style(size, min((row.drop for row in rows[1:] if row.drop > 0.9 * size), default=1.2 * size))


def _numbered(rows: list[Row], start: int, first: re.Match[str]) -> tuple[list[list[Row]], int]:
    """An entry starts with the next number in the first one's form. Figures and footnotes may come between."""
    numbering = first.lastindex or 0
    expected, skips = int(first[numbering]), 2 if first[0].startswith("[") else 0
    style = _style_of(rows[start : start + 12])
    entries: list[list[Row]] = []
    end = start
    for index in range(start, len(rows)):
        row = rows[index]
        if index - end > _LONGEST_BREAK or is_heading(row.line):
            break
        label = NUMBER.match(row.line.text)
        if label and label[numbering] and style.fits(row) and 0 <= int(label[numbering]) - expected <= skips:
            entries.append([row])
            expected, end = int(label[numbering]) + 1, index + 1
        elif entries and _goes_on(entries[-1], row, index == end, style):
            entries[-1].append(row)
            end = index + 1
    return entries, max(end, start + 1)


def _goes_on(entry: list[Row], row: Row, is_next: bool, style: _Style) -> bool:
    """Whether a line is more of an entry: close below it, or the first text of its kind in a later column."""
    last, text = entry[-1], row.line.text
    is_open = not last.line.text.endswith(".")
    if len(entry) == _LONGEST_ENTRY or row.column == last.column:
        return len(entry) < _LONGEST_ENTRY and is_next and row.drop < (1.6 if is_open else 1.25) * style.leading
    is_first = is_next or (is_open and row.column < last.column + 30 and not row.drop)
    is_other = CAPTION.match(text) or NEXT_PART.match(text) or (row.line.font.bold and len(text) > 8)
    return is_first and abs(row.size - style.size) < 0.06 * style.size and not is_other


def _unnumbered(rows: list[Row], start: int) -> tuple[list[list[Row]], int]:
    heading, style = rows[start - 1].line, _style_of(rows[start : start + 12])
    end = next((at for at in range(start, len(rows)) if _ends_list(rows[at].line, heading, style)), len(rows))
    listed = list(filter(style.fits, rows[start:end]))
    margins = _margins(listed, style)
    blocks = [[row] for row in listed[:1]]
    for above, row in pairwise(listed):
        starts = margins.get(round(row.line.left))
        if starts or (starts is None and _reads_as_start(above, row, style)):
            blocks.append([row])
        elif _goes_on(blocks[-1], row, blocks[-1][-1] is above, style):
            blocks[-1].append(row)
    if not any(map(_is_citation, blocks[:2])):
        return [], start + 1  # the word was a table's heading, or a line of the contents
    return list(filter(_is_citation, blocks)), end


def _ends_list(line: Line, heading: Line, style: _Style) -> bool:
    is_like_heading = line.font == heading.font and abs(line.size - heading.size) < 0.2
    stands_out = line.font.bold or line.size > 1.1 * style.size
    is_title = 5 < len(line.text) < 80 and not line.text.endswith((".", ","))
    return is_heading(line) or (is_title and ((is_like_heading and stands_out) or bool(NEXT_PART.match(line.text))))


def _margins(rows: list[Row], style: _Style) -> dict[int, bool]:
    """For each left edge of a list that indents, whether entries start there. Each column has its own two."""
    steps = [round(row.line.left - above.line.left) for above, row in pairwise(rows[:60]) if row.drop]
    indents = Counter(abs(step) for step in steps if 0.3 * style.size < abs(step) < 12 * style.size)
    if not indents:
        return {}
    indent = indents.most_common(1)[0][0]
    is_hanging = next(step for step in steps if abs(abs(step) - indent) <= 1) > 0
    votes: Counter[int] = Counter()  # for being the outer edge
    for above, row in pairwise(rows):
        outer, inner = sorted((round(above.line.left), round(row.line.left)))
        if row.drop and abs(inner - outer - indent) <= 1:
            votes.update({outer + slack: 1 for slack in (-1, 0, 1)})
            votes.subtract({inner + slack: 1 for slack in (-1, 0, 1)})
    return {left: (count > 0) == is_hanging for left, count in votes.items() if count}


def _reads_as_start(above: Row, row: Row, style: _Style) -> bool:
    """Where indentation does not tell: a gap, or names after a line that could end an entry."""
    text = row.line.text
    is_closed = CLOSED.search(above.line.text)
    has_gap = row.drop > style.leading + 0.2 * style.size
    return has_gap or bool(is_closed and (FIRST_NAME.match(text) or KEY.match(text) or DITTO.match(text)))


def _is_citation(rows: list[Row]) -> bool:
    text = " ".join(row.line.text for row in rows)
    has_words = sum(map(str.isalpha, text)) > max(8, len(text) / 4)
    return has_words and bool(DATED.search(text)) and not (PROSE.match(text) or CAPTION.match(text))
