"""A whole PDF as one run of lines, column after column, without running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ontodoc.errors import NoTextError
from ontodoc.extraction.references.cues import (
    NUMBER,
    is_heading,
)
from ontodoc.pdf import Document
from ontodoc.pdf.lines import Line, make_line
from ontodoc.pdf.words import Page


class Row(NamedTuple):
    """A printed line. `column` counts the runs of lines down a page, and `drop` is from the one above, if any."""

    line: Line
    column: int
    drop: float

    @property
    def size(self) -> float:
        """That of its largest letters, since names may be in small capitals."""
        return max(word.size for word in self.line.words)


def read_rows(document: Document) -> list[Row]:
    pages = [_as_drawn(document.lines(number), document.page(number)) for number in document.page_numbers]
    if not any(pages):
        raise NoTextError("the PDF has no text, and references are not read from scans")
    return list(_rows(_without_furniture(pages)))


def _as_drawn(downwards: list[Line], page: Page) -> list[Line]:
    """Lines in the order drawn, which follows a list from column to column more surely than geometry does."""
    order = {id(word): index for index, word in enumerate(page.words)}
    lines: list[Line] = []
    for line in sorted(downwards, key=lambda line: order.get(id(line.words[0]), 0)):
        last = lines[-1] if lines else None
        if last and abs(line.baseline - last.baseline) < 0.5 * line.size and _is_same_column(last, line, page):
            lines[-1] = make_line(last.words + line.words)
        else:
            lines.append(line)
    return lines


def _is_same_column(before: Line, after: Line, page: Page) -> bool:
    is_over_gutter = before.right < page.width / 2 < after.left < 0.56 * page.width
    return before.right - 1 < after.left and not (is_over_gutter and NUMBER.match(after.text))


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop page numbers, and running heads and feet: outermost lines that recur or stand well apart."""

    def look(line: Line) -> tuple[int, str]:
        return round(line.baseline), re.sub(r"[\d\s]", "", line.text)

    looks = Counter(key for lines in pages for key in set(map(look, lines)))
    kept = []
    for lines in pages:
        levels = sorted({round(line.baseline) for line in lines})
        gaps = {levels[0]: levels[1] - levels[0], levels[-1]: levels[-1] - levels[-2]} if len(levels) > 1 else {}
        edges = {*levels[:2], *levels[-2:]}
        kept.append(
            [
                line
                for line in lines
                if round(line.baseline) not in edges
                or is_heading(line)
                or not (looks[look(line)] > 2 or gaps.get(round(line.baseline), 0) > 2.4 * line.size)
            ]
        )
    return kept


def _rows(pages: list[list[Line]]) -> Iterator[Row]:
    column = 0
    for lines in pages:
        for above, line in zip([None, *lines], lines, strict=False):
            is_below = above and above.baseline < line.baseline and line.left < above.right + 3 * line.size
            drop = line.baseline - above.baseline if above and is_below else 0
            column += not drop
            yield Row(line, column, drop)
