"""A whole PDF as one run of lines in reading order, without running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, starmap
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from ontodoc.extraction.body.cues import CAPTION, ENTRY_NUMBER, part_named
from ontodoc.pdf.lines import Line, make_line
from ontodoc.pdf.paragraphs import in_reading_order
from ontodoc.pdf.words import Font, Page, Word

_AUTHORS = re.compile(r" [A-Z]{1,3},|, [A-Z]\.|et al|(?:19|20)\d\d")
_FIGURE = re.compile(r"Figure \d+")
_NOT_WORDING = re.compile(r"[\d\s]")

Style = tuple[Font, float]


class Row(Struct, gc=False):
    """A printed line, or either half of one that opens with words in a font of their own."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    font: Font
    cells: int = 1  # stretches of text with wide gaps between them
    is_lead: bool = False
    is_mixed: bool = False  # it opens in another font than it ends in
    height: float = 0.5  # of its place on the page, from the top

    @property
    def style(self) -> Style:
        return self.font, round(2 * self.size) / 2


def rows_of(pages: list[tuple[Page, list[Line]]]) -> list[Row]:
    """From each page with its lines."""
    kept = _without_furniture([lines for _, lines in pages])
    fonts: Counter[Font] = Counter()
    for lines in kept:
        fonts.update([line.font for line in lines if len(line.text) > 40])
    usual = max(fonts, key=fonts.__getitem__, default=Font())
    rows: list[Row] = []
    for (page, _), lines in zip(pages, kept, strict=True):
        whole, cells = _whole_lines(lines, page)
        blocks = _blocks(whole)
        for line in whole if all(starmap(_reads_on, pairwise(blocks))) else in_reading_order(blocks):
            rows += _rows(line, page, cells.get(id(line), 1), usual)
    for row, below in pairwise(rows):  # as in `_without_overprint`, where the reader took the line for plain prose
        if " Figure " in row.text and row.text[:12] == below.text[:12] and (label := _FIGURE.search(row.text)):
            row.text = label[0]
    return rows


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop page numbers, and running heads and feet: outermost lines that recur, but for their digits."""

    def look(line: Line) -> tuple[int, str]:
        return round(line.baseline / 2), _NOT_WORDING.sub("", line.text)

    outermost, numbers = [], set[int]()
    for lines in pages:
        levels = sorted({round(line.baseline) for line in lines})
        edges = {*levels[:3], *levels[-3:]}
        for line in (
            line for line in lines[:9] if CAPTION.match(line.text)
        ):  # captions may start alike, page after page
            edges -= {level for level in levels[:3] if level >= round(line.baseline)}
        outermost.append({id(line): look(line) for line in lines if round(line.baseline) in edges})
        apart = [edge for edge, next_ in (levels[:2], levels[:-3:-1]) if abs(edge - next_) > 22] if levels[1:] else []
        numbers.update(id(line) for line in lines if line.text.isdigit() and round(line.baseline) in apart)
    looks = Counter(key for page in outermost for key in set(page.values()))
    often = 2 if len(pages) < 7 else 3
    dropped = numbers | {line for page in outermost for line, key in page.items() if looks[key] >= often}
    return [[line for line in lines if id(line) not in dropped or _is_title(line, lines)] for lines in pages]


def _is_title(line: Line, lines: list[Line]) -> bool:
    """Each chapter's references may start at the top of a page, under a heading larger than any running head."""
    return line.size > 1.1 * lines[len(lines) // 2].size and part_named(line.text) == "references"


def _whole_lines(downwards: list[Line], page: Page) -> tuple[list[Line], dict[int, int]]:
    """Lines in the order drawn, with a number joined to its entry and a table's cells to their row."""
    order = {id(word): index for index, word in enumerate(page.words)}
    lines: list[Line] = []
    cells: dict[int, int] = {}
    for line in sorted(downwards, key=lambda line: order.get(id(line.words[0]), 0)):
        if lines and abs(line.baseline - (last := lines[-1]).baseline) < 0.5 * line.size and _is_one(last, line, page):
            lines[-1] = make_line(last.words + line.words)
            cells[id(lines[-1])] = cells.pop(id(last), 1) + (len(last.text) > 6)
        else:
            lines.append(line)
    return lines, cells


def _is_one(before: Line, after: Line, page: Page) -> bool:
    """Two columns may be drawn across."""
    is_over_gutter = before.right < page.width / 2 < after.left < 0.56 * page.width
    is_column = is_over_gutter and (max(len(before.text), len(after.text)) > 35 or ENTRY_NUMBER.match(after.text))
    return before.right - 1 < after.left and not is_column


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """Lines that were drawn one below the other."""
    blocks: list[list[Line]] = []
    last = None
    for line in lines:
        if not (
            last
            and -0.5 * line.size < line.baseline - last.baseline < 1.7 * max(line.size, last.size)
            and line.left < last.right + 3 * line.size
            and line.right > last.left - 3 * line.size
        ):
            blocks.append([])
        blocks[-1].append(last := line)
    return blocks


def _reads_on(block: list[Line], following: list[Line]) -> bool:
    """Whether the next block drawn is below, or in a later column. If all are, the page is drawn as it is read."""
    last, first = block[-1], following[0]
    if first.baseline > last.baseline:
        return first.right > min(line.left for line in block)
    return first.left > (block[0].left + block[0].right) / 2 + first.size


def _rows(line: Line, page: Page, cells: int, usual: Font) -> Iterator[Row]:
    if "Figure" in line.text and len(line.words) > 2:
        line = _without_overprint(line)
    text, words, font = line.text, line.words, line.font
    size = line.size if len(words) == 1 or not text[:20].isupper() else max(map(attrgetter("size"), words))
    row = Row(text, page.number, line.left, line.right, line.baseline, size, font, cells)
    row.height = line.baseline / page.height
    first = words[len(words) > 2 and words[0].text.replace(".", "").isdigit()]  # a section's number may be plain
    row.is_mixed = first.font != words[-1].font or first.font != font
    length = row.is_mixed and cells == 1 and first.font != usual and _lead_length(text, words, first.font, usual)
    if length:
        edge = line.left + (line.right - line.left) * length / len(text)
        yield replace(row, text=text[:length], right=edge, size=first.size, font=first.font, is_lead=True)
        row.text, row.size = text[length:].strip(), max(word.size for word in words[-3:])
        row.font = usual if any(word.font == usual for word in words) else words[-1].font
    yield row


def _without_overprint(line: Line) -> Line:
    """Some publishers hide a figure's title behind its label, for the bookmarks."""
    label = next((word for word in line.words if word.text.startswith("Figure")), line.words[0])
    others = [word for word in line.words if word.font != label.font]
    is_covered = any(word.left < label.right - label.size and word.right > label.left + label.size for word in others)
    if is_covered or (label is not line.words[0] and label.left < line.left + label.size):
        return make_line([word for word in line.words if word.font == label.font])
    return line


def _lead_length(text: str, words: list[Word], font: Font, usual: Font) -> int:
    """Of a heading that runs into its paragraph. A reference's authors or a caption's label are none."""
    length = 0
    for word in words:
        if length and word.font != font and word.font in (usual, words[-1].font):
            rest = text[length:].lstrip(".:—– ")
            lead = text[: len(text) - len(rest)].rstrip()
            is_other = _AUTHORS.search(lead) or CAPTION.match(text) or lead[0] == "("
            is_parted = lead[-1] in ".:—–" or rest[:2].istitle()
            return (
                len(lead)
                if len(lead) > 4 and len(rest) > 2 and not rest[0].islower() and is_parted and not is_other
                else 0
            )
        length += len(word.text) + (not word.glued and length > 0)
    return 0
