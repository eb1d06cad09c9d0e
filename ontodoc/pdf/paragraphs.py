"""Lines to paragraphs, and paragraphs to reading order."""

from bisect import bisect
from itertools import pairwise
from typing import NamedTuple

from ontodoc.pdf.lines import Line

_LOOK_BACK = 40  # lines
_MAX_DEPTH = 12  # of columns within bands within columns


class _Block(NamedTuple):
    top: float
    bottom: float
    left: float
    right: float
    lines: list[Line]


def lines_above(lines: list[Line]) -> list[int]:
    """For lines from top to bottom, the index of the nearest line straight above each, or -1."""
    above = []
    for index, line in enumerate(lines):
        left, right, ceiling = line.left, line.right, line.baseline - 0.5 * line.size
        for nearest in range(index - 1, max(-1, index - _LOOK_BACK), -1):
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
    blocks = [
        _Block(p[0].top + 0.2 * p[0].size, p[-1].baseline, min([x.left for x in p]), max([x.right for x in p]), p)
        for p in paragraphs
    ]
    return [block.lines for block in _reading_order(blocks)]


def _continues(paragraph: list[Line], line: Line) -> bool:
    last = paragraph[-1]
    if abs(last.size - line.size) > 0.06 * line.size:
        return False
    leading = line.baseline - last.baseline
    if len(paragraph) > 1 and abs(leading - (last.baseline - paragraph[-2].baseline)) > 0.25 * line.size:
        return False
    mid_sentence = line.text[0].islower() and len(last.text) > 30
    same_font = last.font == line.font or last.words[-1].font == line.words[0].font
    return (same_font or mid_sentence) and leading < (2.7 if mid_sentence or len(paragraph) > 1 else 1.6) * line.size


def _reading_order(blocks: list[_Block], depth: int = 0) -> list[_Block]:
    """Cut the page into bands and the bands into columns, again and again."""
    if len(blocks) < 2 or depth > _MAX_DEPTH:
        return sorted(blocks, key=lambda block: (block.top, block.left))
    if gutters := _gutters(blocks):
        parts: list[list[_Block]] = [[] for _ in range(len(gutters) + 1)]
        for block in blocks:
            parts[bisect(gutters, block.left)].append(block)
    elif len(parts := _bands(blocks)) == 1:
        return _reading_order(blocks, _MAX_DEPTH + 1)
    return [block for part in parts for block in _reading_order(part, depth + 1)]


def _gutters(blocks: list[_Block]) -> list[float]:
    """The left edge of each column but the first."""
    spans = sorted([(block.left, block.right) for block in blocks])
    gutters, reach = [], spans[0][1]
    for left, right in spans:
        if left > reach:
            gutters.append(left)
        if right > reach:
            reach = right
    return gutters


def _bands(blocks: list[_Block]) -> list[list[_Block]]:
    """Horizontal strips. Those that share a gutter stay together, so a column is read to its end."""
    strips: list[list[_Block]] = []
    reach = float("-inf")
    for block in sorted(blocks, key=lambda block: block.top):
        if block.top > reach:
            strips.append([])
        strips[-1].append(block)
        reach = max(reach, block.bottom)
    bands = strips[:1]
    for _, strip in pairwise(strips):
        if len(bands[-1]) < 200 and (len(strip) > 1 or len(bands[-1]) > 1) and _gutters(bands[-1] + strip):
            bands[-1] = bands[-1] + strip
        else:
            bands.append(strip)
    return bands
