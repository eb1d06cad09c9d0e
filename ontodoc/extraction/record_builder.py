"""From the headers of a paper's first pages to its title, authors, abstract and keywords."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from ontodoc.extraction.header.abstracts import abstract_text, ends_page, rest_overleaf
from ontodoc.extraction.header.affiliations import add_contacts
from ontodoc.extraction.header.decoding import Passage
from ontodoc.extraction.header.fields import Header
from ontodoc.extraction.header.keywords import Listing, inline_keywords, listings, split_keywords
from ontodoc.extraction.header.titles import split_languages, title_text
from ontodoc.extraction.model import Model
from ontodoc.extraction.svm import FeatureValues
from ontodoc.normalize.detect import detect_language
from ontodoc.pdf.lines import Line
from ontodoc.pdf.prose import join_lines
from ontodoc.record import Evidence, Record, Value
from ontodoc.subjects.schemes import acm_subjects

CORE = ("title", "authors", "abstract")
_LEAST_UNHEADED = 0.45
# Fields that rules read get a fixed confidence: about how often the rule is right on the training papers.
_RULE_CONFIDENCE = {"keywords": 0.92, "subjects": 0.95}
_ENGLISH_HEADING = re.compile(r"key|terms", re.IGNORECASE)


class Abstract(NamedTuple):
    text: str
    passage: Passage
    rest: list[Line]  # on the next page


class RecordBuilder:
    """`overleaf` reads page 2, and is called only if the header may go on there. `features` are by core field."""

    def __init__(self, first: Header, overleaf: Callable[[], Header | None], model: Model) -> None:
        self._first, self._overleaf, self._model = first, overleaf, model
        self.record = Record()
        self.features: dict[str, FeatureValues] = {}
        self.head, self._body = self._choose_pages()
        self._read_title()
        if self.head.is_paper or self._body.is_paper:
            self._read_abstract()
            self._read_authors()
        self.record.language = self.record.language or self._language()
        self._read_lists()

    @cached_property
    def _second(self) -> Header | None:
        first = self._first
        if first.abstracts:
            goes_on = ends_page(first.page, max(passage.lines for passage in first.abstracts))
        else:
            goes_on = "introduction" not in first.page.headings
        return self._overleaf() if goes_on else None

    def _choose_pages(self) -> tuple[Header, Header]:
        """The page for the title and byline, and the page for the abstract. A cover page yields both."""
        first = self._first
        if first.abstracts or not (second := self._second):
            return first, first
        opens_paper = second.title.score > min(1, first.title.score) and bool(second.byline)
        return second if opens_paper else first, second if second.abstracts else first

    def _read_title(self) -> None:
        head, record = self.head, self.record
        if head.title.lines:
            own, other = (
                [head.page.lines[i] for i in part]
                for part in split_languages(head.page, head.title.lines, set(head.byline_lines))
            )
            record.title = title_text(own, self._model.vocabulary)
            self._note("title", head, own, head.title_features())
            if other:
                text = title_text(other, self._model.vocabulary)
                record.terms["alternative"] = [Value(text, detect_language(text))]

    def _read_abstract(self) -> None:
        """Of abstracts in several languages, the main one shares most words with the title."""
        body, record = self._body, self.record
        found = [abstract for abstract in map(self._abstract, body.abstracts) if abstract.text]
        if not found:
            return
        languages = [detect_language(abstract.text) for abstract in found]
        by_language = dict(zip(reversed(languages), reversed(found), strict=True))
        main = found[0]
        if languages[0]:
            by_language.pop(None, None)  # a rival in no clear language is a citation of the paper, not a translation
        if len(by_language) > 1:
            title = set((record.title or "").lower().split())
            main = max(
                by_language.values(), key=lambda a: (len(title & set(a.text.lower().split())), -a.passage.lines[0])
            )
            if others := [Value(a.text, code) for code, a in by_language.items() if code and a is not main]:
                record.terms["abstract"] = others
        features = body.abstract_features(main.passage) | {
            "overleaf": bool(main.rest),
            "page 2": body is not self._first,
        }
        if not features["headed"] and self._model.confidence["abstract"].probability(features) < _LEAST_UNHEADED:
            record.terms.pop("abstract", None)
            return  # likelier to be the start of the text
        record.abstract, record.language = main.text, languages[found.index(main)]
        self._note("abstract", body, [body.page.lines[index] for index in main.passage.lines], features)
        if main.rest and self._second:
            record.evidence["abstract"].boxes += self._second.page.layout.boxes(main.rest)

    def _language(self) -> str | None:
        prose = [line.text for line in self._body.page.lines if len(line.text) > 40]
        return detect_language(self.record.title or "") or detect_language(" ".join(prose[len(prose) // 2 :][:8]))

    def _abstract(self, passage: Passage) -> Abstract:
        page = self._body.page
        lines = [page.lines[index] for index in passage.lines]
        is_last = self._body is self._first and not any(page.headings[passage.lines[-1] + 1 :][:3])
        is_last = is_last and passage.lines == max(other.lines for other in self._body.abstracts)
        rest = rest_overleaf(lines, self._second.page) if is_last and self._second else []
        return Abstract(abstract_text(lines + rest, self._model.vocabulary), passage, rest)

    @cached_property
    def _field_lines(self) -> set[int]:
        head = self.head
        return {
            *head.title.lines,
            *head.byline_lines,
            *(index for passage in head.abstracts for index in passage.lines),
        }

    def _read_authors(self) -> None:
        head = self.head
        if head.byline:
            add_contacts(head.byline, head.page, self._field_lines)
            self.record.authors = [author for author, _ in head.byline]
            self._note("authors", head, [head.page.lines[index] for index in head.byline_lines], head.author_features())

    def _read_lists(self) -> None:
        body, record = self._body, self.record
        lists = listings(body.page, "keywords")
        if not lists and body.abstracts:
            lists = inline_keywords(body.page, body.abstracts[0].lines)
        if not lists and (other := self._second if body is self._first else self._first):
            body, lists = other, listings(other.page, "keywords")
        if lists:
            listing = max(lists, key=self._suits_language)
            record.keywords = split_keywords(listing, self._model.vocabulary)
            self._note("keywords", body, listing.lines)
        for listing in listings(self._body.page, "categories")[:1]:
            record.subjects = acm_subjects(join_lines(listing.texts, self._model.vocabulary).replace("\t", " "))
            self._note("subjects", self._body, listing.lines)

    def _suits_language(self, listing: Listing) -> tuple[bool, bool]:
        is_english = bool(_ENGLISH_HEADING.search(listing.heading.replace(" ", "")))
        return bool(listing.texts), is_english == (self.record.language in ("eng", None))

    def _note(self, field: str, header: Header, lines: list[Line], features: FeatureValues | None = None) -> None:
        if not getattr(self.record, field):
            return
        if features:
            self.features[field] = features
        confidence = self._model.confidence[field].probability(features) if features else _RULE_CONFIDENCE[field]
        self.record.evidence[field] = Evidence(round(confidence, 3), header.page.layout.boxes(lines))
