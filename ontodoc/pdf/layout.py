"""A page's lines in reading order, with their paragraphs and neighbours."""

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

    def boxes(self, lines: list[Line]) -> list[Box]:
        """One box for each run of lines that follow one another down the page."""
        runs: list[list[Line]] = []
        for line in lines:
            if not (
                runs and 0 < line.baseline - runs[-1][-1].baseline < 2.5 * line.size and line.left < runs[-1][-1].right
            ):
                runs.append([])
            runs[-1].append(line)
        return [self._box(run) for run in runs]

    def _box(self, lines: list[Line]) -> Box:
        width, height = self.page.width, self.page.height
        left, right = min([line.left for line in lines]), max([line.right for line in lines])
        edges = left / width, lines[0].top / height, right / width, lines[-1].bottom / height
        return Box(self.page.number, *[round(min(1.0, max(0.0, edge)), 4) for edge in edges])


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
