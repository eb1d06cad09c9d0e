"""The three fields that the SVMs find on one page, with the signs by which to trust them."""

from functools import cached_property

import numpy as np

from ontodoc.extraction.abstracts import by_language, completed, under_heading
from ontodoc.extraction.authors import Candidate, candidates, to_authors
from ontodoc.extraction.byline import Stretch
from ontodoc.extraction.cues import SENTENCE_END
from ontodoc.extraction.decoding import NOTHING, Passage, best_abstract, title_readings
from ontodoc.extraction.features import Floats
from ontodoc.extraction.model import ABSTRACT, ABSTRACT_FIRST, ABSTRACT_LAST, CREATOR, TITLE, Model, Sheet
from ontodoc.extraction.svm import Signs
from ontodoc.extraction.titles import title_text
from ontodoc.normalize.text import fold
from ontodoc.record import Author

_LEAST_TITLE, _LEAST_ABSTRACT = -2.5, -1.0
_EMBEDDED_BONUS = 1.0


class Header:
    def __init__(self, sheet: Sheet, margins: Floats, model: Model, embedded_title: str = "") -> None:
        self.sheet, self.margins, self._model, self._embedded = sheet, margins, model, embedded_title

    @cached_property
    def title(self) -> Passage:
        """The file's embedded title counts only as a vote for lines that spell it."""
        readings = title_readings(self.sheet, self.margins)[:5]
        if self._embedded and len(readings) > 1 and readings[1].score > readings[0].score - _EMBEDDED_BONUS:
            readings = [r._replace(score=r.score + _EMBEDDED_BONUS * self._is_embedded(r)) for r in readings]
            readings.sort(key=lambda reading: -reading.score)
        best, second = [*readings, NOTHING][:2]
        return best._replace(lead=best.score - second.score) if best.score > _LEAST_TITLE else NOTHING

    def _is_embedded(self, reading: Passage) -> bool:
        return fold(title_text([self.sheet.lines[index] for index in reading.lines], ())) == fold(self._embedded)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return candidates(self.sheet, self.margins, self.title.lines, self._model.vocabulary)

    @cached_property
    def name_margins(self) -> list[float]:
        return [self._model.names.margin(candidate.signs) for candidate in self.candidates]

    @cached_property
    def byline(self) -> list[tuple[Author, Stretch]]:
        return to_authors([candidate.stretch for candidate in self.candidates], [m > 0 for m in self.name_margins])

    @cached_property
    def byline_lines(self) -> list[int]:
        printed = {id(stretch.line) for _, stretch in self.byline}
        return [index for index, line in enumerate(self.sheet.lines) if id(line) in printed]

    @cached_property
    def abstracts(self) -> list[Passage]:
        """The likeliest abstract, then any others that a heading announces."""
        taken = self.title.lines + self.byline_lines
        best = best_abstract(self.sheet, self.margins, taken)
        parts = by_language(self.sheet, completed(self.sheet, best.lines)) if best.score > _LEAST_ABSTRACT else []
        passages = [best._replace(lines=lines) for lines in parts]
        for index, heading in enumerate(self.sheet.headings):
            lines = under_heading(self.sheet, index) if heading == "abstract" and index not in taken else []
            if lines and not any(set(lines) & set(passage.lines) for passage in passages):
                passages += [Passage(part, 0.0, 0.0) for part in by_language(self.sheet, lines)]
        return passages

    def title_signs(self) -> Signs:
        lines = self.title.lines
        return self._margin_signs(lines, TITLE) | {
            "score": min(self.title.score, 4) / 2,
            "lead": min(self.title.lead, 4) / 2,
            "paragraphs": len({self.sheet.layout.paragraph[index] for index in lines}) > 1,
            "byline next": self.sheet.layout.below[lines[-1]] in self.byline_lines,
        }

    def author_signs(self) -> Signs:
        lengths = [len(stretch.words) for _, stretch in self.byline]
        return self._margin_signs(self.byline_lines, CREATOR) | {
            "weakest name": min([1.5, *(margin for margin in self.name_margins if margin > 0)]),
            "likeliest other": max([-1.5, *(margin for margin in self.name_margins if margin <= 0)]),
            "odd length": min(lengths) < 2 or max(lengths) > 4,
            "group": any(author.is_organization for author, _ in self.byline),
            "count": float(np.log(len(lengths))),
        }

    def abstract_signs(self, passage: Passage) -> Signs:
        lines, sheet = passage.lines, self.sheet
        after = sheet.headings[lines[-1] + 1 : lines[-1] + 3]
        return self._margin_signs(lines, ABSTRACT) | {
            "lead": min(passage.lead, 4) / 2,
            "first": float(self.margins[lines[0], ABSTRACT_FIRST].clip(-1.5, 1.5)),
            "last": float(self.margins[lines[-1], ABSTRACT_LAST].clip(-1.5, 1.5)),
            "headed": "abstract" in sheet.headings[max(0, lines[0] - 1) : lines[0] + 1],
            "closed": any(after),
            "finished": SENTENCE_END.search(sheet.lines[lines[-1]].text) is not None,
            "paragraphs": sheet.layout.paragraph[lines[0]] != sheet.layout.paragraph[lines[-1]],
            "rivals": len(self.abstracts) > 1,
        }

    def _margin_signs(self, lines: list[int], label: int) -> Signs:
        margins = self.margins[:, label].clip(-1.5, 1.5).tolist()
        inside = [margins[index] for index in lines]
        for index in lines:
            margins[index] = -1.5
        return {"bias": 1, "mean": sum(inside) / len(inside), "least": min(inside), "best outside": max(margins)}
