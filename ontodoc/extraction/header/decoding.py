"""From each line's margins to whole fields, by reading the page as a sequence."""

import re
from typing import NamedTuple

import numpy as np

from ontodoc.extraction.features import Floats
from ontodoc.extraction.page_features import (
    ABSTRACT,
    ABSTRACT_FIRST,
    ABSTRACT_LAST,
    CREATOR,
    REJECTED,
    TITLE,
    TITLE_FIRST,
    TITLE_LAST,
    PageFeatures,
)

_MAX_TITLE_LINES = 9
_INTERRUPTION = 2.0  # the price of stepping over a footnote or a figure inside an abstract
_MID_SENTENCE = 1.5  # the price of starting or ending there
_MID_TITLE = 1.0  # likewise, for a title that would cut a paragraph or a phrase
_HOPELESS = -4.0
_OPEN_END = re.compile(
    r"(?:[:,–-]| (?:of|for|and|in|on|with|the|an?|to|by|from|de|em|la|para|und|der|alla))$", re.IGNORECASE
)
_EDGES = 1.5  # the weight of the first and last lines' own margins

_Path = tuple[float, tuple[int, ...]]
_NO_PATH: _Path = (-99.0, ())


class Passage(NamedTuple):
    lines: list[int]
    score: float
    lead: float  # over the best other passage


NOTHING = Passage([], -9.0, 0.0)


def title_candidates(page: PageFeatures, margins: Floats) -> list[Passage]:
    """Runs of lines, each straight below the last or next in reading order, best first."""
    inside, first, last = margins[:, [TITLE, TITLE_FIRST, TITLE_LAST]].T.tolist()
    below, paragraph = page.layout.below, [*page.layout.paragraph, -1]
    likely = np.argsort(-margins[:, TITLE] - margins[:, TITLE_FIRST])[:3].tolist()
    passages = []
    for index in {*likely, paragraph.index(paragraph[likely[0]])}:
        opening = page.lines[index].text[0]
        score = first[index] - _MID_TITLE * (
            (paragraph[index - 1] == paragraph[index]) + (opening in "–—-" or opening.islower())
        )
        lines: list[int] = []
        while index >= 0 and len(lines) < _MAX_TITLE_LINES and index not in lines and score > _HOPELESS:
            lines, score = [*lines, index], score + inside[index] - 2 * (page.cues[index] == "kind")
            is_cut = (paragraph[index + 1] == paragraph[index] or _runs_on(page, margins, index)) + bool(
                _OPEN_END.search(page.lines[index].text[-6:])
            )
            passages.append(Passage(lines, score + last[index] - _MID_TITLE * is_cut, 0.0))
            follows = index + 1 < len(inside) and inside[index + 1] > max(0, inside[below[index]])
            index = index + 1 if follows else below[index]
    return sorted(passages, key=lambda passage: -passage.score)


def _runs_on(page: PageFeatures, margins: Floats, index: int) -> bool:
    """Whether the line below is as large and no byline, as when a title ends in italics."""
    line, below = page.lines[index], page.layout.below[index]
    return (
        below >= 0
        and page.lines[below].size == line.size > 12
        and page.lines[below].baseline - line.baseline < 1.5 * line.size
        and margins.item(below, CREATOR) < 0
    )


def best_abstract(page: PageFeatures, margins: Floats, taken: list[int]) -> Passage:
    """The best path through the states before, inside, interrupted and after (Viterbi)."""
    inside, first, last = margins[:, [ABSTRACT, ABSTRACT_FIRST, ABSTRACT_LAST]].clip(REJECTED, 1.5).T.tolist()
    paragraph, ends_sentence = [*page.layout.paragraph, -1], page.measures[:, -1].tolist()
    endings: list[_Path] = []
    running = paused = _NO_PATH
    is_caption = False
    for index, (margin, heading) in enumerate(zip(inside, page.headings, strict=True)):
        if len(page.lines[index].text) < 5 and margin < 0 and not heading:
            continue  # a stray part of a formula
        if running[1]:
            paused = max(paused, (running[0] - _INTERRUPTION * (1 + ends_sentence[running[1][-1]]), running[1]))
        is_caption = is_caption if paragraph[index - 1] == paragraph[index] else page.cues[index] == "caption"
        if heading and not (heading == "introduction" and margin > 0):
            running = paused = _NO_PATH
        if margin <= REJECTED or is_caption or index in taken or heading in ("keywords", "categories", "box"):
            running = _NO_PATH
            continue
        is_inner = paragraph[index - 1] == paragraph[index] and not (heading or page.headings[index - 1])
        start = _EDGES * first[index] - _MID_SENTENCE * (is_inner and not ends_sentence[index - 1])
        resumes = paused[1] and abs(page.lines[paused[1][-1]].size - page.lines[index].size) < 0.3
        resumed = (paused[0] - _EDGES * max(0, first[index]), paused[1]) if resumes else _NO_PATH
        score, lines = max(running, resumed, (start, ()))
        running = (score + margin, (*lines, index))
        is_cut = paragraph[index + 1] == paragraph[index] and not (ends_sentence[index] or page.headings[index + 1])
        endings.append((running[0] + _EDGES * last[index] - _MID_SENTENCE * is_cut, running[1]))
    (score, lines), (second, _) = sorted([*endings, _NO_PATH, _NO_PATH], reverse=True)[:2]
    return Passage(list(lines), score, score - second) if lines else NOTHING
