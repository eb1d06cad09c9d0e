"""The three fields that the SVMs find on one page, with the signs by which to trust them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ontodoc.extraction.abstracts import under_heading
from ontodoc.extraction.byline import read_byline
from ontodoc.extraction.decoding import NOTHING, Passage, best_abstract, byline_lines, title_readings
from ontodoc.extraction.layout import lay_out
from ontodoc.extraction.model import Model, Sheet
from ontodoc.extraction.titles import title_text
from ontodoc.normalize.text import fold
from ontodoc.pdf.words import Page

_LEAST_TITLE, _LEAST_ABSTRACT = -2.0, -0.5
_EMBEDDED_BONUS = 0.5


class Header:
    """A page's reading. The SVMs run only when a field is asked for."""

    def __init__(self, sheet: Sheet, model: Model, embedded_title: str = "") -> None:
        self.sheet, self._model, self._embedded = sheet, model, embedded_title

    @cached_property
    def margins(self):
        return self._model.margins(self.sheet)

    @cached_property
    def title(self) -> Passage:
        """The file's embedded title counts only as a vote for lines that spell it."""
        readings = title_readings(self.sheet, self.margins)[:5]
        if embedded := len(readings) > 1 and readings[1].score > readings[0].score - _EMBEDDED_BONUS and fold(self._embedded):
            spelled = [r for r in readings if fold(title_text([self.sheet.lines[i] for i in r.lines], ())) == embedded]
            readings = [r._replace(score=r.score + _EMBEDDED_BONUS * (r in spelled)) for r in readings]
            readings.sort(key=lambda reading: -reading.score)
        best, second = [*readings, NOTHING][:2]
        return best._replace(lead=best.score - second.score) if best.score > _LEAST_TITLE else NOTHING

    @cached_property
    def creator(self) -> Passage:
        return byline_lines(self.sheet, self.margins, self.title.lines)

    @cached_property
    def byline(self):
        return read_byline([self.sheet.lines[index] for index in self.creator.lines])

    @cached_property
    def abstracts(self) -> list[Passage]:
        """The likeliest abstract, then any others that a heading announces."""
        taken = self.title.lines + self.creator.lines
        best = best_abstract(self.sheet, self.margins, taken)
        passages = [best] if best.score > _LEAST_ABSTRACT else []
        for index, cue in enumerate(self.sheet.cues):
            if cue == "abstract" and not self.sheet.lines[index].text[0].islower() and index not in taken:
                lines = under_heading(self.sheet, index)
                if len(lines) > 1 and not any(set(lines) & set(passage.lines) for passage in passages):
                    passages.append(Passage(lines, 0.0, 0.0))
        return passages
