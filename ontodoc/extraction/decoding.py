"""From each line's margins to whole fields, by reading the page as a sequence."""

from typing import NamedTuple

import numpy as np

from ontodoc.extraction.features import Floats
from ontodoc.extraction.model import ABSTRACT, ABSTRACT_FIRST, ABSTRACT_LAST, CREATOR, REJECTED, TITLE, TITLE_FIRST, TITLE_LAST, Sheet

_MAX_TITLE_LINES = 7
_INTERRUPTION = 2.0  # the price of stepping over a footnote or a figure inside an abstract
_LEAST_BYLINE = -0.7
_EDGES = 1.5  # the weight of the first and last lines' own margins


class Passage(NamedTuple):
    lines: list[int]
    score: float
    lead: float  # over the best other reading


NOTHING = Passage([], -9.0, 0.0)


def title_readings(sheet: Sheet, margins: Floats) -> list[Passage]:
    """Runs of lines, each straight below the last or next in reading order, best first."""
    inside, first, last = margins[:, [TITLE, TITLE_FIRST, TITLE_LAST]].T.tolist()
    below, readings = sheet.layout.below, []
    for start in np.argsort(-margins[:, TITLE] - margins[:, TITLE_FIRST])[:4].tolist():
        lines, score, index = [], first[start], start
        while 0 <= index < len(inside) and len(lines) < _MAX_TITLE_LINES and index not in lines:
            lines = [*lines, index]
            score += inside[index]
            readings.append(Passage(lines, score + last[index], 0.0))
            follows = index + 1 < len(inside) and inside[index + 1] > max(0, inside[below[index]])
            index = index + 1 if follows else below[index]
    return sorted(readings, key=lambda reading: -reading.score)


def byline_lines(sheet: Sheet, margins: Floats, title: list[int]) -> Passage:
    """The likely lines, and the doubtful ones that are set like the best and stand near it."""
    scores = margins[:, CREATOR].copy()
    scores[title] = REJECTED
    best = int(scores.argmax())
    if scores[best] < _LEAST_BYLINE:
        return NOTHING
    alike = sheet.near.style == sheet.near.style[best]
    scores += np.where(alike, 0.2, -0.2)
    scores[best] = max(scores[best], 0.01)
    return Passage(np.flatnonzero(scores > 0).tolist(), float(scores[best]), float(np.abs(scores).min()))


def best_abstract(sheet: Sheet, margins: Floats, taken: list[int]) -> Passage:
    """The best path through the states before, inside, interrupted and after (Viterbi)."""
    inside, first, last = margins[:, [ABSTRACT, ABSTRACT_FIRST, ABSTRACT_LAST]].clip(REJECTED, 1.5).T.tolist()
    for index in taken:
        inside[index] = -9.0
    for index, cue in enumerate(sheet.cues):
        if cue in ("keywords", "categories") and not sheet.lines[index].text[0].islower():
            inside[index] = -9.0
    endings: list[tuple[float, tuple[int, ...]]] = []
    running: tuple[float, tuple[int, ...]] = (-99.0, ())
    paused = running
    for index, margin in enumerate(inside):
        if running[0] - _INTERRUPTION > paused[0]:
            paused = (running[0] - _INTERRUPTION, running[1])
        if margin <= REJECTED:
            running = (-99.0, ())
            continue
        score, lines = max(running, (paused[0] - _EDGES * max(0, first[index]), paused[1]), (_EDGES * first[index], ()))
        running = (score + margin, (*lines, index))
        endings.append((running[0] + _EDGES * last[index], running[1]))
    if not endings:
        return NOTHING
    endings.sort(reverse=True)
    score, lines = endings[0]
    return Passage(list(lines), score, score - endings[1][0] if len(endings) > 1 else 0.0)
