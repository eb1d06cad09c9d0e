"""The three fields that the SVMs find on one page, with the signs by which to trust them."""

import math
import re
from functools import cached_property

from ontodoc.extraction.abstracts import by_language, completed, under_heading
from ontodoc.extraction.authors import Candidate, candidates, to_authors
from ontodoc.extraction.byline import Stretch
from ontodoc.extraction.cues import ends_sentence
from ontodoc.extraction.decoding import NOTHING, Passage, best_abstract, title_readings
from ontodoc.extraction.features import Floats
from ontodoc.extraction.model import ABSTRACT, ABSTRACT_FIRST, ABSTRACT_LAST, CREATOR, TITLE, Model, Sheet
from ontodoc.extraction.svm import Signs
from ontodoc.extraction.titles import largest_heading, title_text, whole_title
from ontodoc.normalize.text import fold
from ontodoc.record import Author

_LEAST_TITLE, _LEAST_ABSTRACT = -2.5, -1.0
_ALSO_IN_A_CV = re.compile(r"summary|r[eé]sum[eé]$", re.IGNORECASE)
_LEAST_PAPER = 0.0
_EMBEDDED_BONUS = 1.0


class Header:
    """Each part is worked out when it is first asked for. Training brings its own, held-out `margins`."""

    def __init__(self, sheet: Sheet, model: Model, embedded_title: str = "", margins: Floats | None = None) -> None:
        self.sheet, self._model, self._embedded, self._given = sheet, model, embedded_title, margins

    @cached_property
    def margins(self) -> Floats:
        return self._model.margins(self.sheet) if self._given is None else self._given

    @cached_property
    def title(self) -> Passage:
        """The file's embedded title counts only as a vote for lines that spell it."""
        readings = title_readings(self.sheet, self.margins)[:5]
        if self._embedded and len(readings) > 1 and readings[1].score > readings[0].score - _EMBEDDED_BONUS:
            readings = [r._replace(score=r.score + _EMBEDDED_BONUS * self._is_embedded(r)) for r in readings]
            readings.sort(key=lambda reading: -reading.score)
        best, second = [*readings, NOTHING, NOTHING][:2]
        if best.score > _LEAST_TITLE:
            return Passage(whole_title(self.sheet, self.margins, best.lines), best.score, best.score - second.score)
        return Passage(largest_heading(self.sheet), _LEAST_TITLE, 0.0)

    @cached_property
    def is_paper(self) -> bool:
        """Any page has lines that look a little like a byline or an abstract. A paper has more to show."""
        for line, heading in zip(self.sheet.lines, self.sheet.headings, strict=True):
            if heading in ("abstract", "keywords", "introduction") and not _ALSO_IN_A_CV.match(line.text):
                return True
        signs = min(self.title.score, 1) / 2 + float(self.margins[:, CREATOR].max()) + (len(self.byline) > 1)
        return bool(self.byline) and signs > _LEAST_PAPER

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
            "doubts": min(3, sum(abs(margin) < 0.6 for margin in self.name_margins)),
            "dangling": self.byline[-1][1].line.text.endswith((",", " and", " AND", "&")),
            "unmarked": 0 < sum(not stretch.markers for _, stretch in self.byline) < len(lengths) / 2,
            "asides": any(stretch.asides for _, stretch in self.byline),
            "styles": len({stretch.style for _, stretch in self.byline}) > 1,
            "count": math.log(len(lengths)),
        }

    def abstract_signs(self, passage: Passage) -> Signs:
        lines, sheet = passage.lines, self.sheet
        after = sheet.headings[lines[-1] + 1 : lines[-1] + 3]
        return self._margin_signs(lines, ABSTRACT) | {
            "lead": min(passage.lead, 4) / 2,
            "first": min(self.margins.item(lines[0], ABSTRACT_FIRST), 1.5),
            "last": min(self.margins.item(lines[-1], ABSTRACT_LAST), 1.5),
            "headed": "abstract" in sheet.headings[max(0, lines[0] - 1) : lines[0] + 1],
            "closed": any(after),
            "finished": ends_sentence(sheet.lines[lines[-1]].text),
            "paragraphs": sheet.layout.paragraph[lines[0]] != sheet.layout.paragraph[lines[-1]],
            "interrupted": lines[-1] - lines[0] >= len(lines),
            "short": len(lines) < 4,
            "fonts": len({(sheet.lines[index].font, sheet.lines[index].size) for index in lines}) > 1,
            "parts": any(sheet.cues[index] == "part" for index in lines),
            "notice": any(sheet.cues[index] == "notice" or "http" in sheet.lines[index].text for index in lines[-3:]),
            "rivals": len(self.abstracts) > 1,
        }

    def _margin_signs(self, lines: list[int], label: int) -> Signs:
        margins = self.margins[:, label].clip(-1.5, 1.5).tolist()
        inside = [margins[index] for index in lines]
        for index in lines:
            margins[index] = -1.5
        return {"bias": 1, "mean": sum(inside) / len(inside), "least": min(inside), "best outside": max(margins)}
