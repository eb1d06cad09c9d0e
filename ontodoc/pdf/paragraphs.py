"""Lines to paragraphs, and paragraphs to reading order."""

from bisect import bisect
from typing import NamedTuple

from ontodoc.pdf.lines import Line

_LOOK_BACK = 40  # lines
_MAX_DEPTH = 12  # of columns within bands within columns

_Gutter = tuple[float, float]


class _Block(NamedTuple):
    top: float
    bottom: float
    left: float
    right: float
    number: int


def lines_above(lines: list[Line]) -> list[int]:
    """For lines from top to bottom, the index of the nearest line straight above each, or -1."""
    above = []
    for index, line in enumerate(lines):
        left, right, ceiling = line.left, line.right, line.baseline - 0.5 * line.size
        for nearest in range(index - 1, index - _LOOK_BACK if index >= _LOOK_BACK else -1, -1):
            other = lines[nearest]
            if other.left < right and other.right > left and other.baseline < ceiling:
                above.append(nearest)
                break
        else:
            above.append(-1)
    return above


def build_paragraphs(lines: list[Line], above: list[int] | None = None) -> list[list[Line]]:
    """Runs of evenly spaced lines in one font, in reading order, from lines sorted from top to bottom."""
    paragraphs: list[list[Line]] = []
    open_at: dict[int, list[Line]] = {}
    for index, (line, upper) in enumerate(zip(lines, above or lines_above(lines), strict=True)):
        paragraph = open_at.pop(upper, None)
        if not (paragraph and _continues(paragraph, line)):
            paragraphs.append(paragraph := [])
        paragraph.append(line)
        open_at[index] = paragraph
    return _ordered(paragraphs)


def in_reading_order(paragraphs: list[list[Line]]) -> list[Line]:
    return [line for paragraph in _ordered(paragraphs) for line in paragraph]


def _ordered(paragraphs: list[list[Line]]) -> list[list[Line]]:
    blocks = [
        _Block(p[0].top + 0.2 * p[0].size, p[-1].baseline, min([x.left for x in p]), max([x.right for x in p]), n)
        for n, p in enumerate(paragraphs)
    ]
    return [paragraphs[block.number] for block in _reading_order(blocks)]


def _continues(paragraph: list[Line], line: Line) -> bool:
    last = paragraph[-1]
    if last.size > line.size and _is_small_capitals(last, line):
        line.size = last.size
    if abs(last.size - line.size) > 0.06 * line.size:
        return False
    leading = line.baseline - last.baseline
    if len(paragraph) > 1 and abs(leading - (last.baseline - paragraph[-2].baseline)) > 0.25 * line.size:
        return False
    mid_sentence = line.text[0].islower() and len(last.text) > 30
    same_font = last.font == line.font or last.words[-1].font == line.words[0].font
    return (same_font or mid_sentence) and leading < (2.7 if mid_sentence or len(paragraph) > 1 else 1.6) * line.size


def _is_small_capitals(last: Line, line: Line) -> bool:
    """Whether a line only seems smaller than the last, since none of its small capitals is an initial."""
    return (
        abs(line.size - 0.8 * last.size) < 0.15
        and len(last.words) > 1
        and line.font == last.font
        and (last.text + line.text).isupper()
    )


def _reading_order(blocks: list[_Block], depth: int = 0) -> list[_Block]:
    """Cut the page into bands and the bands into columns, again and again."""
    if len(blocks) < 2 or depth > _MAX_DEPTH:
        return sorted(blocks)
    if gutters := _gutters(blocks):
        edges = [right for _, right in gutters]
        parts: list[list[_Block]] = [[] for _ in range(len(gutters) + 1)]
        for block in blocks:
            parts[bisect(edges, block.left)].append(block)
    elif len(parts := _bands(blocks)) == 1:
        return _reading_order(blocks, _MAX_DEPTH + 1)
    return [block for part in parts for block in _reading_order(part, depth + 1)]


def _gutters(blocks: list[_Block]) -> list[_Gutter]:
    spans = sorted([(block.left, block.right) for block in blocks])
    gutters, reach = [], spans[0][1]
    for left, right in spans:
        if left > reach:
            gutters.append((reach, left))
        if right > reach:
            reach = right
    return gutters


def _bands(blocks: list[_Block]) -> list[list[_Block]]:
    """Horizontal strips. The tallest one with columns takes in its neighbours for as far as its gutter runs."""
    strips: list[list[_Block]] = []
    reach = float("-inf")
    for block in sorted(blocks):
        if block.top > reach:
            strips.append([])
        strips[-1].append(block)
        reach = max(reach, block.bottom)
    columned = [(max(b.bottom for b in s) - s[0].top, i) for i, s in enumerate(strips) if len(s) > 1 and _gutters(s)]
    if not columned:
        return strips
    start = end = max(columned)[1]
    gutters = _gutters(strips[start])
    while end + 1 < len(strips) and (narrower := _narrow(gutters, strips[end + 1])):
        end, gutters = end + 1, narrower
    while start and (narrower := _narrow(gutters, strips[start - 1])):
        start, gutters = start - 1, narrower
    parts = strips[:start], strips[start : end + 1], strips[end + 1 :]
    return [[block for strip in part for block in strip] for part in parts if part]


def _narrow(gutters: list[_Gutter], blocks: list[_Block]) -> list[_Gutter]:
    """What the blocks leave free of the gutters."""
    for block in blocks:
        halves = [half for a, b in gutters for half in ((a, min(b, block.left)), (max(a, block.right), b))]
        gutters = [(a, b) for a, b in halves if a < b]
    return gutters
