"""Finds the reference lists of a PDF and splits them into entries."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from ontodoc.errors import InputError
from ontodoc.normalize.text import fold
from ontodoc.pdf import open_pdf
from ontodoc.pdf.lines import Line, build_lines, make_line
from ontodoc.pdf.prose import join_lines
from ontodoc.pdf.words import Page

MAX_PAGES = 2000
_LONGEST_ENTRY = 40  # lines
_LONGEST_BREAK = 400  # lines of figures and tables between two entries

_HEADING = re.compile(
    r"[\divx]{0,5}(?:(?:listof|bibliographic(?:al)?|notesand|selected|supplementary)?(?:references?|bibliography)"
    r"(?:andnotes|cited|list)?|literature(?:cited)?|(?:works|literature)cited|citedliterature|bibliogra(?:phie|fia|fie)"
    r"|referencias(?:bibliograficas)?|referencesbibliographiques|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?"
    r"|referenzen|riferimenti(?:bibliografici)?)"
)
_NEXT_PART = re.compile(r"(?i)(?:appendi[xc]|annex|anexo|anhang|ap[eê]ndice|supplementary (?:mat|inf)|acknowledg)")
_NUMBER = re.compile(r"\[(\d{1,4})\] ?|\((\d{1,3})\) ?|(\d{1,3})[.)](?!\d) ?|(\d{1,3}) ?(?=[^\W\d])")
_KEY = re.compile(r"^\[[^\]]{2,80}\] ?")
_DATED = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)|(?i:in press|forthcoming|to appear|n\.d\.|https?:|arxiv)")
_PROSE = re.compile(
    r"^(?:Fig|Table|Algorithm|Theorem|Lemma|Proof|We|In|The|This)\b.*?(?: [a-z]+){5}|^(?:Figure|Table) \d"
)
_FIRST_NAME = re.compile(
    r"(?:[a-z]{2,3} )*[^\W\d][\w'’ -]{1,30}(?:, [^\W\da-z]| [A-Z]{1,3}[,. ])|[^\W\da-z]\.[ -]?[^\W\da-z]"
)
_DITTO = re.compile(r"^(?:[—–_-]+\s*[.,]?|[.,])\s*")
_BYLINE = re.compile(r"(?:(?:[^\W\da-z][\w'’-]*|and|&|van|von|der?|et al)[.,;]* )*[^\W\da-z][\w'’-]*[.,:]")


class _Row(NamedTuple):
    """A printed line. `column` counts the runs of lines down a page, and `drop` is from the one above, if any."""

    line: Line
    column: int
    drop: float


def read_references(data: bytes) -> list[str]:
    """The entries of every reference list in a PDF, in order, without their numbers."""
    with open_pdf(data) as document:
        if len(document) > MAX_PAGES:
            raise InputError(f"the PDF has {len(document):,} pages, and references are read from up to {MAX_PAGES:,}")
        pages = [_drawn_lines(document.page(number + 1)) for number in range(len(document))]
    if not any(pages):
        raise InputError("the PDF has no text, and references are not read from scans")
    rows = list(_rows(_without_furniture(pages)))
    words = {word for row in rows for word in row.line.text.lower().split()}
    entries: list[str] = []
    start = 0
    while start < len(rows):
        found, start = _list_at(rows, start)
        for lines in found:
            entries.append(_tidy(join_lines(lines, words), entries[-1] if entries else ""))
    return list(dict.fromkeys(entries))


def _drawn_lines(page: Page) -> list[Line]:
    """Lines in the order drawn, which follows a list from column to column more surely than geometry does."""
    order = {id(word): index for index, word in enumerate(page.words)}
    lines: list[Line] = []
    for line in sorted(build_lines(page), key=lambda line: order.get(id(line.words[0]), 0)):
        last = lines[-1] if lines else None
        if last and abs(line.baseline - last.baseline) < 0.5 * line.size and _is_same_column(last, line, page):
            lines[-1] = make_line(last.words + line.words)
        else:
            lines.append(line)
    return lines


def _is_same_column(before: Line, after: Line, page: Page) -> bool:
    is_over_gutter = before.right < page.width / 2 < after.left < 0.56 * page.width
    return before.right - 1 < after.left and not (is_over_gutter and _NUMBER.match(after.text))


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
                or _is_heading(line)
                or not (looks[look(line)] > 2 or gaps.get(round(line.baseline), 0) > 2.4 * line.size)
            ]
        )
    return kept


def _rows(pages: list[list[Line]]) -> Iterator[_Row]:
    column = 0
    for lines in pages:
        for above, line in pairwise([None, *lines]):
            is_below = above and above.baseline < line.baseline and line.left < above.right + 3 * line.size
            drop = line.baseline - above.baseline if above and is_below else 0
            column += not drop
            yield _Row(line, column, drop)


def _is_heading(line: Line) -> bool:
    is_short = len(line.text) < 60 and not line.text[0].islower() and not line.text.endswith((",", "s."))
    return is_short and bool(_HEADING.fullmatch(fold(line.text).replace(" ", "")))


def _list_at(rows: list[_Row], start: int) -> tuple[list[list[str]], int]:
    """The lines of each entry of a list that starts at a row, if one does, and the row to go on from."""
    has_heading = start > 0 and _is_heading(rows[start - 1].line)
    number = _NUMBER.match(rows[start].line.text)
    if number and (has_heading or int(number[number.lastindex or 0]) == 1):
        entries, end = _numbered(rows, start)
        texts = [" ".join(lines) for lines in entries]
        # Physics and some science journals print no heading. Nor do numbered steps and footnotes, which name nobody.
        cited = sum(bool(_DATED.search(text) and (has_heading or _FIRST_NAME.match(text))) for text in texts)
        if cited >= (max(1, 0.4 * len(texts)) if has_heading else max(3, 0.6 * len(texts))):
            return entries, end
    elif has_heading:
        return _unnumbered(rows, start)
    return [], start + 1


def _numbered(rows: list[_Row], start: int) -> tuple[list[list[str]], int]:
    first = _NUMBER.match(rows[start].line.text)
    assert first and first.lastindex
    style, expected = first.lastindex, int(first[first.lastindex])
    size = median_low(row.line.size for row in rows[start : start + 3])
    entries: list[list[str]] = []
    end = start
    for index in range(start, len(rows)):
        row = rows[index]
        if index - end > _LONGEST_BREAK or _is_heading(row.line):
            break
        label = _NUMBER.match(row.line.text)
        is_alike = abs(row.line.size - size) < 0.12 * size
        if label and label[style] and is_alike and 0 <= int(label[style]) - expected <= (2 if style == 1 else 0):
            entries.append([row.line.text[label.end() :]])
            expected, end = int(label[style]) + 1, index + 1
        elif entries and len(entries[-1]) < _LONGEST_ENTRY and _goes_on(rows[end - 1], row, index == end, size):
            entries[-1].append(row.line.text)
            end = index + 1
    return entries, max(end, start + 1)


def _goes_on(last: _Row, row: _Row, is_next: bool, size: float) -> bool:
    """Whether a line is more of the entry whose last line so far is given."""
    if row.column == last.column:
        return is_next and row.drop < (1.7 if last.line.text.endswith(".") else 2.7) * size
    is_first = is_next or (row.column < last.column + 30 and not last.line.text.endswith(".") and not row.drop)
    is_text = abs(row.line.size - size) < 0.06 * size and not (
        _PROSE.match(row.line.text) or _NEXT_PART.match(row.line.text)
    )
    return is_first and is_text and not (row.line.font.bold and len(row.line.text) > 8)


def _unnumbered(rows: list[_Row], start: int) -> tuple[list[list[str]], int]:
    heading = rows[start - 1].line
    size = median_low(row.line.size for row in rows[start : start + 7])
    end = next((index for index in range(start, len(rows)) if _ends_list(rows[index].line, heading, size)), len(rows))
    listed = [row for row in rows[start:end] if abs(row.line.size - size) < 0.12 * size]
    if not listed:
        return [], start + 1
    starts_entry = _entry_starts(listed, size)
    blocks = [[listed[0].line.text]]
    for above, row in pairwise(listed):
        if starts_entry(above, row) or row.drop > 3 * size:
            blocks.append([])
        blocks[-1].append(row.line.text)
    marks = [_is_citation(" ".join(block)) and len(block) <= _LONGEST_ENTRY for block in blocks]
    if sum(marks[:6]) < len(marks[:6]) / 2:
        return [], start + 1  # the word was a table's heading, or a line of the contents
    return [block for block, is_citation in zip(blocks, marks, strict=True) if is_citation], max(end, start + 1)


def _ends_list(line: Line, heading: Line, size: float) -> bool:
    is_like_heading = line.font == heading.font and abs(line.size - heading.size) < 0.2
    stands_out = line.font.bold or line.size > 1.1 * size
    is_title = len(line.text) < 80 and len(line.text) > 5 and not line.text.endswith((".", ","))
    return _is_heading(line) or (is_title and ((is_like_heading and stands_out) or bool(_NEXT_PART.match(line.text))))


def _entry_starts(rows: list[_Row], size: float) -> Callable[[_Row, _Row], bool]:
    """A test of whether a line starts an entry: by indentation where the list has it, else by spacing and wording."""
    lefts: dict[int, Counter[int]] = {}
    for row in rows:
        lefts.setdefault(row.column, Counter())[round(row.line.left)] += 1
    steps = [round(row.line.left - above.line.left) for above, row in pairwise(rows[:60]) if row.drop]
    indents = Counter(step for step in steps if 0.3 * size < abs(step) < 5 * size)
    drops = [row.drop for row in rows if row.drop] or [size]
    leading = min(drop for drop in drops if drop >= 0.9 * min(size, median_low(drops)))

    def by_wording(above: _Row, row: _Row) -> bool:
        if row.drop and max(drops[:20]) > leading + 0.2 * size:
            return row.drop > leading + 0.15 * size
        text = row.line.text
        is_closed = re.search(r"(?:\d|[^\sA-Z]{2}\.|\))$", above.line.text)
        return bool(is_closed and (_FIRST_NAME.match(text) or _KEY.match(text) or _DITTO.match(text)))

    if indents.total() < max(1, 0.15 * len(steps)):
        return by_wording
    indent = abs(indents.most_common(1)[0][0])
    is_hanging = next(step for step in steps if abs(abs(step) - indent) <= 1) > 0
    pairs = {
        (left, other) for seen in lefts.values() for left in seen for other in seen if abs(other - left - indent) <= 1
    }
    weights: Counter[int] = Counter()  # positive for an entry's left margin, negative for its indented lines
    everywhere = sum(lefts.values(), Counter[int]())
    for left, other in pairs:
        weight = min(everywhere[left], everywhere[other])
        weights[left] += weight
        weights[other] -= weight

    def by_indent(above: _Row, row: _Row) -> bool:
        left = round(row.line.left)
        weight = weights[left - 1] + weights[left] + weights[left + 1]
        return (weight > 0) == is_hanging if weight else bool(_DITTO.match(row.line.text)) or by_wording(above, row)

    return by_indent


def _is_citation(text: str) -> bool:
    return len(text) > 20 and bool(_DATED.search(text)) and not _PROSE.match(text)


def _tidy(entry: str, previous: str) -> str:
    """Drop a key such as [Knu84], and spell out the authors for whom a dash stands."""
    entry = _KEY.sub("", entry)
    byline = _BYLINE.match(previous)
    return f"{byline[0]} {_DITTO.sub('', entry)}" if byline and _DITTO.match(entry) else entry
