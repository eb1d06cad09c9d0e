"""From each line's margins to whole fields, by reading the page as a sequence."""

from typing import NamedTuple

import numpy as np

from ontodoc.extraction.features import Floats
from ontodoc.extraction.model import ABSTRACT, ABSTRACT_FIRST, ABSTRACT_LAST, REJECTED, TITLE, TITLE_FIRST, TITLE_LAST, Sheet

_MAX_TITLE_LINES = 9
_INTERRUPTION = 2.0  # the price of stepping over a footnote or a figure inside an abstract
_MID_SENTENCE = 1.5  # the price of starting or ending there
_MID_PARAGRAPH = 0.8  # likewise, for a title
_EDGES = 1.5  # the weight of the first and last lines' own margins

_Path = tuple[float, tuple[int, ...]]
_NO_PATH: _Path = (-99.0, ())


class Passage(NamedTuple):
    lines: list[int]
    score: float
    lead: float  # over the best other reading


NOTHING = Passage([], -9.0, 0.0)


def title_readings(sheet: Sheet, margins: Floats) -> list[Passage]:
    """Runs of lines, each straight below the last or next in reading order, best first."""
    inside, first, last = margins[:, [TITLE, TITLE_FIRST, TITLE_LAST]].T.tolist()
    below, readings = sheet.layout.below, []
    likely = np.argsort(-margins[:, TITLE] - margins[:, TITLE_FIRST])[:3]
    for start in {*likely.tolist(), int(sheet.near.first[likely[0]])}:
        lines, score, index = [], first[start] - _MID_PARAGRAPH * (sheet.near.first[start] != start), start
        while 0 <= index < len(inside) and len(lines) < _MAX_TITLE_LINES and index not in lines:
            lines = [*lines, index]
            score += inside[index]
            readings.append(Passage(lines, float(score + last[index] - _MID_PARAGRAPH * (sheet.near.last[index] != index)), 0.0))
            follows = index + 1 < len(inside) and inside[index + 1] > max(0, inside[below[index]])
            index = index + 1 if follows else below[index]
    return sorted(readings, key=lambda reading: -reading.score)


def best_abstract(sheet: Sheet, margins: Floats, taken: list[int]) -> Passage:
    """The best path through the states before, inside, interrupted and after (Viterbi)."""
    inside, first, last = margins[:, [ABSTRACT, ABSTRACT_FIRST, ABSTRACT_LAST]].clip(REJECTED, 1.5).T.tolist()
    paragraph, ends_sentence = [*sheet.layout.paragraph, -1], sheet.measures[:, -1].tolist()
    endings: list[_Path] = []
    running = paused = _NO_PATH
    for index, (margin, heading) in enumerate(zip(inside, sheet.headings, strict=True)):
        if len(sheet.lines[index].text) < 5 and margin < 0 and not heading:
            continue  # a stray part of a formula
        paused = max(paused, (running[0] - _INTERRUPTION, running[1]))
        if heading and not (heading == "introduction" and margin > 0):
            running = paused = _NO_PATH
        if margin <= REJECTED or index in taken or heading in ("keywords", "categories", "box"):
            running = _NO_PATH
            continue
        is_inner = paragraph[index - 1] == paragraph[index] and not (heading or sheet.headings[index - 1])
        start = _EDGES * first[index] - _MID_SENTENCE * (is_inner and not ends_sentence[index - 1] and running[1] != ())
        score, lines = max(running, (paused[0] - _EDGES * max(0, first[index]), paused[1]), (start, ()))
        running = (score + margin, (*lines, index))
        is_cut = paragraph[index + 1] == paragraph[index] and not (ends_sentence[index] or sheet.headings[index + 1])
        endings.append((running[0] + _EDGES * last[index] - _MID_SENTENCE * is_cut, running[1]))
    (score, lines), (second, _) = sorted([*endings, _NO_PATH, _NO_PATH], reverse=True)[:2]
    return Passage(list(lines), score, score - second) if lines else NOTHING
