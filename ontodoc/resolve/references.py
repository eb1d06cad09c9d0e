"""Finds the reference lists of a PDF and splits them into entries."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from ontodoc.errors import InputError
from ontodoc.normalize.text import squeeze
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
_NUMBER = re.compile(r"^(?:\[(\d{1,4})\] ?|\((\d{1,3})\) ?|(\d{1,3})[.)](?!\d) ?|(\d{1,3}) ?(?=[^\W\d]))")
_CLOSED = re.compile(r"(?:\d|[^\sA-Z]{2}\.|\))$")
_KEY = re.compile(r"^\[[^\]]{2,80}\] ?")
_DATED = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)|(?i:in press|forthcoming|to appear|n\.d\.|https?:|arxiv)")
_CAPTION = re.compile(r"(?i)(?:fig\.|figure|table|algorithm|listing) [A-Z]?\.?\d")
_PROSE = re.compile(r"(?:Theorem|Lemma|Proof|We|In|The|This)(?: [a-z]+| \d+|\.)")
_FIRST_NAME = re.compile(
    r"(?:[a-z]{2,3} )*[^\W\d][\w'’ -]{1,30}(?:, [^\W\da-z]| [A-Z]{1,3}[,. ])|[^\W\da-z]\.[ -]?[^\W\da-z]"
)
_DITTO = re.compile(r"^(?:[—–_-]+\s*[.,]?|[.,])\s*")
_BYLINE = re.compile(r"(?:(?:(?:[^\W\da-z]\.-?)+|[^\W\da-z][\w'’-]*|and|&|van|von|der?)[,;]? )*[^\W\da-z][\w'’-]*[.,:]")


class _Row(NamedTuple):
    """A printed line. `column` counts the runs of lines down a page, and `drop` is from the one above, if any."""

    line: Line
    column: int
    drop: float

    @property
    def size(self) -> float:
        """That of its largest letters, since names may be in small capitals."""
        return max(word.size for word in self.line.words)


class _Type(NamedTuple):
    """The font size of a list, and the distance between the lines of an entry."""

    size: float
    leading: float

    def fits(self, row: _Row) -> bool:
        return abs(row.size - self.size) < 0.12 * self.size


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
        for above, line in zip([None, *lines], lines, strict=False):
            is_below = above and above.baseline < line.baseline and line.left < above.right + 3 * line.size
            drop = line.baseline - above.baseline if above and is_below else 0
            column += not drop
            yield _Row(line, column, drop)


def _is_heading(line: Line) -> bool:
    is_short = len(line.text) < 60 and not line.text[0].islower() and not line.text.endswith((",", "s."))
    return is_short and bool(_HEADING.fullmatch(squeeze(line.text)))


def _list_at(rows: list[_Row], start: int) -> tuple[list[list[str]], int]:
    """The lines of each entry of a list that starts at a row, if one does, and the row to go on from."""
    has_heading = start > 0 and _is_heading(rows[start - 1].line)
    number = _NUMBER.match(rows[start].line.text)
    if number and (has_heading or int(number[number.lastindex or 0]) == 1):
        blocks, end = _numbered(rows, start, number)
        entries = [[_NUMBER.sub("", first.line.text), *(row.line.text for row in rest)] for first, *rest in blocks]
        # Physics journals print no heading. Nor do numbered steps and footnotes, but those start with no names.
        cited = sum(bool(_DATED.search(t) and (has_heading or _FIRST_NAME.match(t))) for t in map(" ".join, entries))
        if cited >= (max(1, 0.4 * len(entries)) if has_heading else max(3, 0.6 * len(entries))):
            return entries, end
    elif has_heading:
        blocks, end = _unnumbered(rows, start)
        return [[row.line.text for row in block] for block in blocks], end
    return [], start + 1


def _type_of(rows: list[_Row]) -> _Type:
    size = median_low(row.size for row in rows[:5])
    return _Type(size, min((row.drop for row in rows[1:] if row.drop > 0.9 * size), default=1.2 * size))


def _numbered(rows: list[_Row], start: int, first: re.Match[str]) -> tuple[list[list[_Row]], int]:
    """An entry starts with the next number in the first one's style. Figures and footnotes may come between."""
    style = first.lastindex or 0
    expected, skips = int(first[style]), 2 if first[0].startswith("[") else 0
    type_ = _type_of(rows[start : start + 12])
    entries: list[list[_Row]] = []
    end = start
    for index in range(start, len(rows)):
        row = rows[index]
        if index - end > _LONGEST_BREAK or _is_heading(row.line):
            break
        label = _NUMBER.match(row.line.text)
        if label and label[style] and type_.fits(row) and 0 <= int(label[style]) - expected <= skips:
            entries.append([row])
            expected, end = int(label[style]) + 1, index + 1
        elif entries and _goes_on(entries[-1], row, index == end, type_):
            entries[-1].append(row)
            end = index + 1
    return entries, max(end, start + 1)


def _goes_on(entry: list[_Row], row: _Row, is_next: bool, type_: _Type) -> bool:
    """Whether a line is more of an entry: close below it, or the first text of its kind in a later column."""
    last, text = entry[-1], row.line.text
    is_open = not last.line.text.endswith(".")
    if len(entry) == _LONGEST_ENTRY or row.column == last.column:
        return len(entry) < _LONGEST_ENTRY and is_next and row.drop < (1.6 if is_open else 1.25) * type_.leading
    is_first = is_next or (is_open and row.column < last.column + 30 and not row.drop)
    is_other = _CAPTION.match(text) or _NEXT_PART.match(text) or (row.line.font.bold and len(text) > 8)
    return is_first and abs(row.size - type_.size) < 0.06 * type_.size and not is_other


def _unnumbered(rows: list[_Row], start: int) -> tuple[list[list[_Row]], int]:
    heading, type_ = rows[start - 1].line, _type_of(rows[start : start + 12])
    end = next((at for at in range(start, len(rows)) if _ends_list(rows[at].line, heading, type_)), len(rows))
    listed = list(filter(type_.fits, rows[start:end]))
    margins = _margins(listed, type_)
    blocks = [[row] for row in listed[:1]]
    for above, row in pairwise(listed):
        starts = margins.get(round(row.line.left))
        if starts or (starts is None and _reads_as_start(above, row, type_)):
            blocks.append([row])
        elif _goes_on(blocks[-1], row, blocks[-1][-1] is above, type_):
            blocks[-1].append(row)
    if not any(map(_is_citation, blocks[:2])):
        return [], start + 1  # the word was a table's heading, or a line of the contents
    return list(filter(_is_citation, blocks)), end


def _ends_list(line: Line, heading: Line, type_: _Type) -> bool:
    is_like_heading = line.font == heading.font and abs(line.size - heading.size) < 0.2
    stands_out = line.font.bold or line.size > 1.1 * type_.size
    is_title = 5 < len(line.text) < 80 and not line.text.endswith((".", ","))
    return _is_heading(line) or (is_title and ((is_like_heading and stands_out) or bool(_NEXT_PART.match(line.text))))


def _margins(rows: list[_Row], type_: _Type) -> dict[int, bool]:
    """For each left edge of a list that indents, whether entries start there. Each column has its own two."""
    steps = [round(row.line.left - above.line.left) for above, row in pairwise(rows[:60]) if row.drop]
    indents = Counter(abs(step) for step in steps if 0.3 * type_.size < abs(step) < 12 * type_.size)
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


def _reads_as_start(above: _Row, row: _Row, type_: _Type) -> bool:
    """Where indentation does not tell: a gap, or names after a line that could end an entry."""
    text = row.line.text
    is_closed = _CLOSED.search(above.line.text)
    has_gap = row.drop > type_.leading + 0.2 * type_.size
    return has_gap or bool(is_closed and (_FIRST_NAME.match(text) or _KEY.match(text) or _DITTO.match(text)))


def _is_citation(rows: list[_Row]) -> bool:
    text = " ".join(row.line.text for row in rows)
    has_words = sum(map(str.isalpha, text)) > max(8, len(text) / 4)
    return has_words and bool(_DATED.search(text)) and not (_PROSE.match(text) or _CAPTION.match(text))


def _tidy(entry: str, previous: str) -> str:
    """Drop a key such as [Knu84], and spell out the authors for whom a dash stands."""
    entry = _KEY.sub("", entry)
    byline = _BYLINE.match(previous)
    return f"{byline[0]} {_DITTO.sub('', entry)}" if byline and _DITTO.match(entry) else entry
