"""A document's record, filled in field by field: each is a question, which a network answers."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Container
from functools import cached_property

from msgspec.structs import replace

from ontodoc.doubt import is_doubtful
from ontodoc.extraction.features import Floats
from ontodoc.extraction.front.pages import LAST_PAGE, FrontPage, HeaderOn, front_pages
from ontodoc.extraction.front.people import ROLES, people_options
from ontodoc.extraction.front.titles import title_options
from ontodoc.extraction.header.fields import Header, read_header
from ontodoc.extraction.imprint.identifiers import read_identifiers
from ontodoc.extraction.imprint.names import publisher_options, venue_options
from ontodoc.extraction.imprint.numbers import code_options, year_options
from ontodoc.extraction.imprint.passages import Passage, needs_running_heads, passages_on
from ontodoc.extraction.lexicon import cues_in
from ontodoc.extraction.model import Model
from ontodoc.extraction.network import Network, Option, Question
from ontodoc.extraction.reading import kinds
from ontodoc.extraction.reading.summaries import complete_abstract
from ontodoc.extraction.record_builder import RecordBuilder
from ontodoc.normalize.names import split_names
from ontodoc.normalize.text import squeeze
from ontodoc.pdf.layout import Layout
from ontodoc.record import Box, Evidence, Record

# In the order asked, since each question sees the answers before it.
QUESTIONS = ("title", "people", "venue", "kind", "year", "volume", "issue", "pages", "publisher", "degree", "number")
_IN_A_VENUE = {"article-journal", "paper-conference", "chapter", "article", "manuscript", None}
_KINDS_WITH: dict[str, Container[str | None]] = {
    **dict.fromkeys(["volume", "issue", "pages"], _IN_A_VENUE),
    "degree": {"thesis"},
    "number": {"report", "thesis", "book"},
}
_LEAST_NAME = {"authors": 0.25, "advisors": 0.35, "editors": 0.5}
_LEAST_CLASS = 0.4  # below this chance, no kind or degree is given
# The SVMs' confidence in the title and byline from which they need no second opinion, by the signs of an article.
_PLAIN_ARTICLE = (1, 0.85, 0.25, 0.1)
_NOT_PLAIN = re.compile(r"Thesis|THESIS|[Dd]issertation|DISSERTATION|Supervis|Advis[oe]r|jstor|researchgate")


class Reading:
    """`article` is what the SVMs make of the first page or two. `chances` are those of the answers, uncalibrated."""

    def __init__(
        self, first: Header, header_on: HeaderOn, page_count: int, embedded: dict[str, str], model: Model
    ) -> None:
        self.header_on, self.page_count, self._embedded, self._model = header_on, page_count, embedded, model
        self._first = first
        self._builder = RecordBuilder(first, lambda: header_on(first.page.layout.page.number + 1), model)
        self.article = self._builder.record
        self.record = replace(self.article, evidence=dict(self.article.evidence), terms=dict(self.article.terms))
        self.chances: dict[str, float] = {}
        self._likeliest_author: tuple[float, Option] | None = None

    @classmethod
    def of(
        cls, layout_of: Callable[[int], Layout | None], page_count: int, embedded: dict[str, str], model: Model
    ) -> "Reading | None":
        """None if the first pages have no text."""
        headers: dict[int, Header | None] = {}

        def header_on(number: int) -> Header | None:
            if number not in headers:
                layout = layout_of(number) if number <= page_count else None
                headers[number] = read_header(layout, model, embedded.get("Title", "")) if layout else None
            return headers[number]

        first = next(filter(None, map(header_on, range(1, LAST_PAGE))), None)
        return cls(first, header_on, page_count, embedded, model) if first else None

    def finish(self) -> Record:
        for name in QUESTIONS:
            if question := self.ask(name):
                self.answer(name, question, self._model.networks[name])
        return self.conclude()

    def conclude(self) -> Record:
        """What follows from the answers."""
        record = self.record
        if record.kind == "thesis" and not record.authors and self._likeliest_author:
            chance, option = self._likeliest_author  # every thesis has one
            self._state("authors", [option.value], chance, option.boxes())
        if record.kind == "document":
            self._state("authors", [], 0, [])
        if record.kind not in ("thesis", "speech"):
            self._state("advisors", [], 0, [])
        if record.venue and not record.editors:
            self._read_editors()
        if not self.is_plain_article:
            complete_abstract(record, self.header_on, self._model.vocabulary)
        record.doubtful = is_doubtful(record)
        return record

    def _read_editors(self) -> None:
        """Those of the book or the proceedings, from the passage that names it."""
        for passage in self.passages:
            for span in passage.spans if (self.record.venue or "")[:15] in passage.text else ():
                if span.label == "editors" and "editor" in cues_in(passage.text) and span.probability > 0.6:
                    names = split_names(passage.text[span.start : span.end].replace("\n", " ").removesuffix(" et al."))
                    self._state("editors", names, span.probability, passage.boxes(span.start, span.end))

    @cached_property
    def is_plain_article(self) -> bool:
        """Whether the first page opens an article beyond doubt, so that no other needs reading."""
        article, page = self.article, self._first.page
        if not (article.title and article.authors and self._builder.head is self._first):
            return False
        signs = (
            bool(article.abstract)
            + ("abstract" in page.headings)
            + bool({"introduction", "keywords"} & {*page.headings})
        )
        trust = article.evidence["title"].confidence * article.evidence["authors"].confidence
        opening = " ".join([line.text for line in page.lines[:25]])
        return trust > _PLAIN_ARTICLE[signs] and not _NOT_PLAIN.search(opening)

    @cached_property
    def pages(self) -> list[FrontPage]:
        return [FrontPage(self._first, 0)] if self.is_plain_article else front_pages(self.header_on, self.page_count)

    @cached_property
    def passages(self) -> list[Passage]:
        """Asked for once the title is known. The identifiers are read with them."""
        passages = [passage for page in self.pages for passage in self._passages_on(page)]
        if self.is_plain_article and needs_running_heads(passages, self.record.doi):
            later = front_pages(self.header_on, min(self.page_count, 2 if self.record.doi else 3))[1:]
            passages += [passage for page in later for passage in passages_on(page, set(), 0)]
        return passages

    def _passages_on(self, page: FrontPage) -> list[Passage]:
        title, number = self._boxes("title"), page.layout.page.number
        fields = title + ([] if page.is_sparse else self._boxes("abstract"))
        taken = page.lines_in(fields + (self._boxes("authors") if self.is_plain_article else []))
        top = title[0].top if title and title[0].page == number else 0
        passages = passages_on(page, taken, top, may_be_cover=not self.is_plain_article)
        if not page.rank or page.is_sparse or (title and number <= title[0].page + 1):
            read_identifiers(self.record, page, taken, passages, " ".join(self._embedded.values()))
        return passages

    @cached_property
    def _shared(self) -> list[str]:
        return kinds.document_features(self.pages, self.page_count, self.article)

    def _boxes(self, field: str) -> list[Box]:
        return self.record.evidence[field].boxes if field in self.record.evidence else []

    def ask(self, name: str) -> Question | None:
        """None if the question does not arise."""
        record = self.record
        if name in ("title", "people"):
            return None if self.is_plain_article else self._ask_header(name)
        passages, shared = self.passages, self._shared
        if name in _KINDS_WITH and record.kind not in _KINDS_WITH[name]:
            return None
        if name == "venue":
            return Question(
                venue_options(passages, record, self._embedded.get("Subject", "")),
                shared + self._cover + self._signs,
            )
        if name == "kind":
            return Question([Option(None, "", kinds.kind_features(self.pages, passages, record))], shared, kinds.KINDS)
        if name == "degree":
            return Question([Option(None, "", kinds.degree_features(self.pages))], shared[:4], kinds.DEGREES)
        if name == "year":
            found = year_options(passages, record, self._first.page.layout.page.stamps)
        elif name == "publisher":
            found = publisher_options(passages, record)
        else:
            found = code_options(name, passages, record)
        return Question(
            found, [f"kind {record.kind}", f"venue {bool(record.venue)}", f"volume {bool(record.volume)}", *self._signs]
        )

    @cached_property
    def _signs(self) -> list[str]:
        """That the document was published, so that its imprint must be somewhere."""
        labels = {span.label for p in self.passages if p.zone != "inside" for span in p.spans if span.probability > 0.8}
        signs = {"doi": self.record.doi, "issn": self.record.issn, "isbn": self.record.isbn, "arxiv": self.record.arxiv}
        return [f"document has {name}" for name in [*labels, *filter(signs.get, signs)]]

    @cached_property
    def _cover(self) -> list[str]:
        cues = {cue for page in self.pages[:3] if page.is_sparse for cue in page.all_cues}
        return [
            f"cover has {cue}" for cue in cues & {"thesis", "degree", "advisor", "report", "isbn", "chapter", "form"}
        ]

    def _ask_header(self, name: str) -> Question:
        shared = self._shared + self._cover
        if name == "people":
            return Question(
                people_options(self.pages, self.article, self.record.title or "", self._boxes("title")), shared, ROLES
            )
        embedded = self._embedded.get("Title", "")
        return Question(title_options(self.pages, self.article, embedded, self._model.vocabulary), shared)

    def answer(self, name: str, question: Question, network: Network) -> None:
        chances = network.chances(question)
        if name == "people":
            self._answer_people(question.options, chances, network)
        elif question.classes:
            best = int(chances.argmax())
            self.chances[name] = chances.item(0, best)
            self._state(
                name,
                question.classes[best] if self.chances[name] > _LEAST_CLASS else None,
                network.confidence(self.chances[name]),
                [],
            )
        else:
            self._choose(name, question.options, chances[:, 0].tolist(), network)
        if name == "kind" and self.record.kind not in _IN_A_VENUE:
            self._state("venue", None, 0, [])

    def _choose(self, name: str, found: list[Option], chances: list[float], network: Network) -> None:
        totals: dict[str, float] = defaultdict(float)
        for option, chance in zip(found, chances, strict=True):
            totals[option.key] += chance
        key = max(totals, key=totals.__getitem__, default="")
        nothing = 1 - sum(chances)
        if totals[key] <= (0 if name == "title" and nothing < 0.9 else nothing):
            self.chances[name] = nothing
            self._state(name, None, 0, [])
            return
        self.chances[name] = totals[key]
        best, _ = max(((o, c) for o, c in zip(found, chances, strict=True) if o.key == key), key=lambda pair: pair[1])
        confidence = network.confidence(totals[key])
        if name == "title" and key == squeeze(self.article.title or ""):
            self._state(name, self.article.title, confidence, self._boxes("title"))
        elif name == "year":
            self._state(name, int(key), confidence, best.boxes())
            self._state("date", best.value if best.value != key else None, confidence, best.boxes())
        else:
            self._state(name, best.value, confidence, best.boxes())
            if name == "title":
                self.record.terms.pop("alternative", None)

    def _answer_people(self, found: list[Option], chances: Floats, network: Network) -> None:
        """A list is right if each name is rightly in it or out of it."""
        if found:
            self._likeliest_author = float(chances[:, 0].max()), found[int(chances[:, 0].argmax())]
        for role, column in zip(ROLES, chances.T.tolist(), strict=True):
            least = min(0.5, max([_LEAST_NAME[role], *column]))  # the likeliest name needs less
            chosen = [option for option, chance in zip(found, column, strict=True) if chance >= least]
            if all(option.value in self.article.authors for option in chosen):
                chosen.sort(key=lambda option: self.article.authors.index(option.value))
            self.chances[role] = chance = math.prod(c if c >= least else 1 - c for c in column)
            boxes = list(dict.fromkeys(box for option in chosen for box in option.boxes()))
            self._state(role, [option.value for option in chosen], network.confidence(chance), boxes)

    def _state(self, field: str, value: object, confidence: float, boxes: list[Box]) -> None:
        setattr(self.record, field, value)
        if value:
            self.record.evidence[field] = Evidence(round(confidence, 3), boxes)
        else:
            self.record.evidence.pop(field, None)
