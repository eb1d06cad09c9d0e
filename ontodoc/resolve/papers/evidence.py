"""The evidence for and against two records being one paper, in points. No one field settles it."""

from functools import cached_property
from typing import NamedTuple

from ontodoc.normalize.detect import detect_language
from ontodoc.resolve.papers import agreement
from ontodoc.resolve.papers.agreement import agree, number
from ontodoc.resolve.papers.sketches import Sketch
from ontodoc.resolve.titles import Likeness, is_recurring, likeness
from ontodoc.resolve.venues import same_venue

_TITLE_BY_LENGTH = (0, 4, 4, 5.5, 7, 8)  # in words that tell
_SURE_TITLE = 0.8  # the extractor's confidence
_IDENTIFIER = 9
_MOST_FOR_CONTENT = 10  # a paper and its journal version share title and authors, so these must leave room for doubt
_MOST_AGAINST_IMPRINT = -9  # its fields go wrong together, as in an early-access record
_CONFLICT = -4
_COLUMN_PAGES = 3  # a column may have the same few pages in every issue
_WEEKS = 53  # a higher issue may be a reference manager's record number
_WHOLE_WORKS = {"thesis", "book", "report", "dataset", "software", "patent", "speech", "standard"}


class Clue(NamedTuple):
    points: float
    text: str


class Evidence:
    """`content` tells which work a record is of, and `imprint` which publication of that work."""

    def __init__(self, one: Sketch, other: Sketch, is_identified: bool) -> None:
        self._one, self._other, a, b = one, other, one.record, other.record
        self._is_read = one.is_extracted or other.is_extracted  # a PDF's year, venue and kind may be misread
        self._has_abstract = agreement.same_abstract(a.abstract, b.abstract)
        self._fewer, self._more = agreement.shared_authors(one, other)
        self._is_identified = is_identified
        self.title = likeness(a.title, b.title) if a.title and b.title else None
        self._has_pages = agreement.same_page_range(a, b)
        self.is_related = bool(self.title or is_identified or ((self._has_abstract or self._has_pages) and self._fewer))

    @cached_property
    def content(self) -> list[Clue]:
        return list(filter(None, (self._title(), self._byline(), self._abstract())))

    @cached_property
    def imprint(self) -> list[Clue]:
        imprint = [self._kind(), self._column()]
        if self._one.is_preprint == self._other.is_preprint:  # or their dates and venues are bound to differ
            imprint += self._year(), self._venue(), self._volume(), self._issue(), self._pages()
        return list(filter(None, imprint))

    @property
    def has_conflict(self) -> bool:
        """Whether something tells the two apart, so that a third record which matches both must not join them."""
        is_short = min(len(self._one.words), len(self._other.words)) < 4 and not (self._is_read or self._has_abstract)
        return self._against_imprint <= _CONFLICT or (is_short and self._fewer is not None and self._fewer <= 0.5)

    @property
    def _against_imprint(self) -> float:
        return max(sum(clue.points for clue in self.imprint if clue.points < 0), _MOST_AGAINST_IMPRINT)

    @cached_property
    def points(self) -> float:
        content = min(sum(clue.points for clue in self.content), _MOST_FOR_CONTENT + 2 * self._has_abstract)
        imprint = sum(clue.points for clue in self.imprint if clue.points > 0)
        return content + max(imprint, self._identifier()) + self._against_imprint

    @property
    def fit(self) -> float:
        """Finer than the points, to decide between rivals such as a paper and its namesake at another venue."""
        has_address = bool(agree(self._one.record.url, self._other.record.url))
        return sum(clue.points for clue in self.content + self.imprint) + 2 * (self._more or 0) + 2 * has_address

    def _identifier(self) -> float:
        """A book's chapters and a supplement's abstracts may all carry its DOI, and then only their titles tell."""
        records = self._one.record, self._other.record
        is_part = any(record.kind == "chapter" or agreement.is_in_supplement(record) for record in records)
        is_shared = is_part and self.title is not None and self.title < Likeness.SUBTITLED
        return _IDENTIFIER * (self._is_identified and not is_shared)

    def _title(self) -> Clue | None:
        one, other = self._one, self._other
        whole = _TITLE_BY_LENGTH[min(len(one.words), len(other.words), 5)]
        if self.title is None:
            return None
        if self.title and (is_recurring(one.words) or is_recurring(other.words)):
            return Clue(0, "a title that recurs")
        if self.title is Likeness.EQUAL:
            return Clue(whole, "same title" if whole > 6 else "same short title")
        if self.title is Likeness.MISSPELT:
            return Clue(whole - 1, "same title but for a misprint")
        if self.title is Likeness.SUBTITLED:
            return Clue(4, "only one title has a subtitle")
        if _may_be_misread(one) or _may_be_misread(other):
            return Clue(1 if self._has_abstract or self.title else -2, "a title that may be misread")
        if self.title is Likeness.EXTENDED:
            return Clue(whole - 6, "one title has more words")
        is_placed = self._has_pages and len(agreement.pages(one.record)) > _COLUMN_PAGES and self._volume()
        if self.title is Likeness.REWORDED or is_placed:  # each database translates a title in its own way
            return Clue(-2.5, "the titles differ in some words")
        if self.is_related and agree(*(detect_language(each.record.title or "") for each in (one, other))) is False:
            return Clue(0, "titles in two languages")
        return Clue(-7, "other titles")

    def _byline(self) -> Clue | None:
        if self._fewer is None:
            is_same = agreement.same_corporate_author(self._one.record, self._other.record)
            return _either(is_same, Clue(1, "same organization"), Clue(-6, "another organization"))
        if not self._fewer:
            return Clue(-6 if self._is_read else -9.5, "other authors")  # letters to a journal share all else
        return Clue(4 * self._fewer**2, "same authors" if self._fewer == 1 else "some of the same authors")

    def _abstract(self) -> Clue | None:
        return Clue(4, "same abstract") if self._has_abstract else None

    def _kind(self) -> Clue | None:
        kinds = {self._one.record.kind, self._other.record.kind}
        telling = {"thesis"} if self._is_read else _WHOLE_WORKS
        return Clue(-6, "another kind of work") if len(kinds - {None}) > 1 and kinds & telling else None

    def _year(self) -> Clue | None:
        years = self._one.record.year, self._other.record.year
        if not (years[0] and years[1]):
            return None
        if (apart := abs(years[0] - years[1])) > 1:
            return Clue(-3 if self._is_read else -8, "years apart")
        return Clue(0 if self._is_read else -1.5, "a year apart") if apart else Clue(1, "same year")

    def _venue(self) -> Clue | None:
        one, other = self._one.record.venue, self._other.record.venue
        if not (one and other):
            return None
        if is_same := same_venue(one, other):
            return Clue(1, "same venue")
        if self._is_read or (is_same is None and self._one.record.year == self._other.record.year):
            return None
        return Clue(-1, "venues named differently") if is_same is None else Clue(-4.5, "another venue")

    def _volume(self) -> Clue | None:
        is_same = agreement.same_volume(self._one.record, self._other.record)
        return _either(is_same, Clue(1, "same volume"), Clue(-6, "another volume"))

    def _issue(self) -> Clue | None:
        issues = [number(each.record.issue) or 0 for each in (self._one, self._other)]
        against = Clue(-5.5 if max(issues) <= _WEEKS else -1, "another issue")
        return _either(agree(*issues), Clue(0.5, "same issue"), against)

    def _pages(self) -> Clue | None:
        if self._has_pages:
            return Clue(5, "same pages")
        is_same = agreement.same_first_page(self._one.record, self._other.record)
        return _either(is_same, Clue(2.5, "same first page"), Clue(-6, "other pages"))

    def _column(self) -> Clue | None:
        one, other = self._one, self._other
        is_listed_twice = one.source == other.source and agree(one.record.venue, other.record.venue)
        is_brief = min(len(one.words), len(other.words)) < 4 and min(len(one.surnames), len(other.surnames)) < 2
        return Clue(-4.5, "listed twice by one source, as a column is") if is_listed_twice and is_brief else None


def _either(is_same: bool | None, same: Clue, different: Clue) -> Clue | None:
    return None if is_same is None else same if is_same else different


def _may_be_misread(paper: Sketch) -> bool:
    found = paper.record.evidence.get("title")
    return paper.is_extracted and not (found and found.confidence >= _SURE_TITLE)
