"""A page as the extractor sees it: lines in reading order, with their paragraphs and neighbours."""

from msgspec import Struct

from ontodoc.pdf.lines import Line, build_lines
from ontodoc.pdf.paragraphs import build_paragraphs, lines_above
from ontodoc.pdf.words import Page
from ontodoc.record import Box


class Layout(Struct):
    """`paragraph`, `above` and `below` are in step with `lines`. A missing neighbour is -1."""

    page: Page
    lines: list[Line]
    paragraph: list[int]
    above: list[int]
    below: list[int]

    def box(self, line: Line) -> Box:
        page = self.page
        edges = line.left / page.width, line.top / page.height, line.right / page.width, line.bottom / page.height
        return Box(page.number, *[round(min(1.0, max(0.0, edge)), 4) for edge in edges])


def lay_out(page: Page) -> Layout:
    downwards = build_lines(page)
    uppers = lines_above(downwards)
    paragraphs = build_paragraphs(downwards, uppers)
    lines = [line for paragraph in paragraphs for line in paragraph]
    place = {id(line): index for index, line in enumerate(lines)}
    above, below = [-1] * len(lines), [-1] * len(lines)
    for line, upper in zip(reversed(downwards), reversed(uppers), strict=True):
        if upper >= 0:
            index, upper = place[id(line)], place[id(downwards[upper])]
            above[index], below[upper] = upper, index
    return Layout(page, lines, [number for number, paragraph in enumerate(paragraphs) for _ in paragraph], above, below)
