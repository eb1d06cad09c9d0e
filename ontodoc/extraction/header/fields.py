"""The three fields that the SVMs find on one page, with the features by which to trust them."""

import math
import re
from functools import cached_property

from ontodoc.extraction.cues import ends_sentence
from ontodoc.extraction.features import Floats
from ontodoc.extraction.header.abstracts import by_language, completed, under_heading
from ontodoc.extraction.header.authors import Candidate, candidates, to_authors
from ontodoc.extraction.header.decoding import NOTHING, Passage, best_abstract, title_candidates
from ontodoc.extraction.header.name_spans import NameSpan
from ontodoc.extraction.header.titles import largest_heading, title_text, whole_title
from ontodoc.extraction.model import Model
from ontodoc.extraction.page_features import ABSTRACT, ABSTRACT_FIRST, ABSTRACT_LAST, CREATOR, TITLE, PageFeatures
from ontodoc.extraction.svm import FeatureValues
from ontodoc.normalize.text import fold
from ontodoc.pdf.layout import Layout
from ontodoc.record import Author

_LEAST_TITLE, _LEAST_ABSTRACT = -2.5, -1.0
_ALSO_IN_A_CV = re.compile(r"summary|r[eé]sum[eé]$", re.IGNORECASE)
_LEAST_PAPER = 0.0
_EMBEDDED_BONUS = 1.0


class Header:
    """Each part is worked out when it is first asked for. Training brings its own, held-out `margins`."""

    def __init__(
        self, page: PageFeatures, model: Model, embedded_title: str = "", margins: Floats | None = None
    ) -> None:
        self.page, self._model, self._embedded, self._given = page, model, embedded_title, margins

    @cached_property
    def margins(self) -> Floats:
        return self._model.margins(self.page) if self._given is None else self._given

    @cached_property
    def title(self) -> Passage:
        """The file's embedded title counts only as a vote for lines that spell it."""
        passages = title_candidates(self.page, self.margins)[:5]
        if self._embedded and len(passages) > 1 and passages[1].score > passages[0].score - _EMBEDDED_BONUS:
            passages = [p._replace(score=p.score + _EMBEDDED_BONUS * self._is_embedded(p)) for p in passages]
            passages.sort(key=lambda passage: -passage.score)
        best, second = [*passages, NOTHING, NOTHING][:2]
        if best.score > _LEAST_TITLE:
            return Passage(whole_title(self.page, self.margins, best.lines), best.score, best.score - second.score)
        return Passage(largest_heading(self.page), _LEAST_TITLE, 0.0)

    @cached_property
    def is_paper(self) -> bool:
        """Any page has lines that look a little like a byline or an abstract. A paper has more to show."""
        for line, heading in zip(self.page.lines, self.page.headings, strict=True):
            if heading in ("abstract", "keywords", "introduction") and not _ALSO_IN_A_CV.match(line.text):
                return True
        evidence = min(self.title.score, 1) / 2 + float(self.margins[:, CREATOR].max()) + (len(self.byline) > 1)
        return bool(self.byline) and evidence > _LEAST_PAPER

    def _is_embedded(self, passage: Passage) -> bool:
        return fold(title_text([self.page.lines[index] for index in passage.lines], ())) == fold(self._embedded)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return candidates(self.page, self.margins, self.title.lines, self._model.vocabulary)

    @cached_property
    def name_margins(self) -> list[float]:
        return [self._model.names.margin(candidate.features) for candidate in self.candidates]

    @cached_property
    def byline(self) -> list[tuple[Author, NameSpan]]:
        return to_authors([candidate.span for candidate in self.candidates], [m > 0 for m in self.name_margins])

    @cached_property
    def byline_lines(self) -> list[int]:
        printed = {id(span.line) for _, span in self.byline}
        return [index for index, line in enumerate(self.page.lines) if id(line) in printed]

    @cached_property
    def abstracts(self) -> list[Passage]:
        """The likeliest abstract, then any others that a heading announces."""
        taken = self.title.lines + self.byline_lines
        best = best_abstract(self.page, self.margins, taken)
        parts = by_language(self.page, completed(self.page, best.lines)) if best.score > _LEAST_ABSTRACT else []
        passages = [best._replace(lines=lines) for lines in parts]
        for index, heading in enumerate(self.page.headings):
            lines = under_heading(self.page, index) if heading == "abstract" and index not in taken else []
            if lines and not any(set(lines) & set(passage.lines) for passage in passages):
                passages += [Passage(part, 0.0, 0.0) for part in by_language(self.page, lines)]
        return passages

    def title_features(self) -> FeatureValues:
        lines = self.title.lines
        return self._margin_features(lines, TITLE) | {
            "score": min(self.title.score, 4) / 2,
            "lead": min(self.title.lead, 4) / 2,
            "paragraphs": len({self.page.layout.paragraph[index] for index in lines}) > 1,
            "byline next": self.page.layout.below[lines[-1]] in self.byline_lines,
        }

    def author_features(self) -> FeatureValues:
        lengths = [len(span.words) for _, span in self.byline]
        return self._margin_features(self.byline_lines, CREATOR) | {
            "weakest name": min([1.5, *(margin for margin in self.name_margins if margin > 0)]),
            "likeliest other": max([-1.5, *(margin for margin in self.name_margins if margin <= 0)]),
            "odd length": min(lengths) < 2 or max(lengths) > 4,
            "group": any(author.is_organization for author, _ in self.byline),
            "doubts": min(3, sum(abs(margin) < 0.6 for margin in self.name_margins)),
            "dangling": self.byline[-1][1].line.text.endswith((",", " and", " AND", "&")),
            "unmarked": 0 < sum(not span.markers for _, span in self.byline) < len(lengths) / 2,
            "asides": any(span.asides for _, span in self.byline),
            "styles": len({span.style for _, span in self.byline}) > 1,
            "count": math.log(len(lengths)),
        }

    def abstract_features(self, passage: Passage) -> FeatureValues:
        lines, page = passage.lines, self.page
        after = page.headings[lines[-1] + 1 : lines[-1] + 3]
        return self._margin_features(lines, ABSTRACT) | {
            "lead": min(passage.lead, 4) / 2,
            "first": min(self.margins.item(lines[0], ABSTRACT_FIRST), 1.5),
            "last": min(self.margins.item(lines[-1], ABSTRACT_LAST), 1.5),
            "headed": "abstract" in page.headings[max(0, lines[0] - 1) : lines[0] + 1],
            "closed": any(after),
            "finished": ends_sentence(page.lines[lines[-1]].text),
            "paragraphs": page.layout.paragraph[lines[0]] != page.layout.paragraph[lines[-1]],
            "interrupted": lines[-1] - lines[0] >= len(lines),
            "short": len(lines) < 4,
            "fonts": len({(page.lines[index].font, page.lines[index].size) for index in lines}) > 1,
            "parts": any(page.cues[index] == "part" for index in lines),
            "notice": any(page.cues[index] == "notice" or "http" in page.lines[index].text for index in lines[-3:]),
            "rivals": len(self.abstracts) > 1,
        }

    def _margin_features(self, lines: list[int], label: int) -> FeatureValues:
        margins = self.margins[:, label].clip(-1.5, 1.5).tolist()
        inside = [margins[index] for index in lines]
        for index in lines:
            margins[index] = -1.5
        return {"bias": 1, "mean": sum(inside) / len(inside), "least": min(inside), "best outside": max(margins)}


def read_header(layout: Layout, model: Model, embedded_title: str = "") -> Header | None:
    return Header(PageFeatures(layout, model.vocabulary), model, embedded_title) if layout.lines else None
