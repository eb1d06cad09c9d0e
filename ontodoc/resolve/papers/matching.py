"""Whether two records are one paper. A wrong merge is worse than a missed one, so doubt keeps them apart."""

import re
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from ontodoc.ledger.tables.matches import Verdict
from ontodoc.normalize.identifiers import find_arxiv
from ontodoc.record import Claim, Record
from ontodoc.resolve.agents.personal_names import parse
from ontodoc.resolve.titles import Likeness, is_recurring, likeness, marks_differ, title_words
from ontodoc.resolve.venues import same_venue

_PREPRINT_DOI = re.compile(r"10\.(?:48550|2139/ssrn|21203|20944|26434|3123[45]|31219|36227|22541|1101/[\d.]+$)")
PREPRINT_SERVER = re.compile(r"rxiv|\bcorr\b|\bssrn\b|preprint|research ?square|eprint\.iacr|eprint archive", re.I)
_FIRST_NUMBER = re.compile(r"\d{1,9}")
_SURE = 0.8  # the extractor's confidence in a title
_BYLINE = 30  # names compared; a collaboration has thousands


class Match(NamedTuple):
    verdict: Verdict
    score: int
    reason: str


IDENTIFIED = 100  # the score of a shared identifier, which outweighs whatever else the records say
MISNUMBERED = "same identifier, but other titles and authors"


class Sketch(Struct, gc=False):
    """A claim with what matching needs of it worked out once."""

    record: Record
    words: tuple[str, ...]
    surnames: list[str]
    doi: str | None  # a publisher's; arXiv's own DOIs count as `arxiv`
    arxiv: str | None
    is_preprint: bool
    is_extracted: bool
    is_harvested: bool
    source: str


def sketch(claim: Claim) -> Sketch:
    record = claim.record
    doi, arxiv, is_extracted = record.doi and record.doi.lower(), record.arxiv, claim.method == "extraction"
    if doi and doi.startswith("10.48550/"):
        doi, arxiv = None, arxiv or find_arxiv(record.doi or "")
    if on_server := bool(record.url and "rxiv" in record.url):
        arxiv = arxiv or find_arxiv(record.url or "")
    if on_server or (arxiv and is_extracted):
        is_preprint = True
    elif doi:
        is_preprint = bool(_PREPRINT_DOI.match(doi))
    else:
        is_preprint = bool(PREPRINT_SERVER.search(record.venue) if record.venue else arxiv)
    surnames = [
        name for author in record.authors if not author.is_organization and (name := parse(author.name).surname)
    ]
    words, is_harvested = title_words(record.title or ""), claim.method == "oai-pmh"
    return Sketch(record, words, surnames, doi, arxiv, is_preprint, is_extracted, is_harvested, claim.source)


def compare(one: Sketch, other: Sketch) -> Match:
    """Judge two records. The result is the same either way round."""
    pair = _Pair(one, other)
    if pair.has_other_marks():
        verdict = Verdict.RIVAL if agree(one.doi, other.doi) else Verdict.APART
        return Match(verdict, 50, "different parts, or a notice and its paper")
    if match := pair.by_identifier():
        return match
    if pair.is_version:
        if agree(one.arxiv, other.arxiv) or pair.by_content().verdict is Verdict.SAME:
            return Match(Verdict.VERSION, pair.score(), "a preprint and its published form")
        return Match(Verdict.APART, 0, "a preprint and another work")
    if agree(one.doi, other.doi) is False or agree(one.arxiv, other.arxiv) is False:
        verdict = Verdict.RIVAL if pair.by_content().verdict is Verdict.SAME else Verdict.APART
        return Match(verdict, pair.score(), "same title and authors, but different identifiers")
    return pair.by_content()


class _Pair:
    """What two records have in common. None stands for "one of them does not say"."""

    def __init__(self, one: Sketch, other: Sketch) -> None:
        self.one, self.other = one, other
        a, b = one.record, other.record
        published = other if one.is_preprint else one  # a PDF that names no venue may be the preprint itself
        self.is_version = one.is_preprint != other.is_preprint and bool(published.doi or published.record.venue)
        self.is_read = one.is_extracted or other.is_extracted  # a PDF's year, venue and byline may be misread
        self.title = likeness(a.title, b.title) if a.title and b.title else None
        self.length = min(len(one.words), len(other.words))
        self.fewer, self.more = shared_authors(one, other)
        self.abstract = same_abstract(a.abstract, b.abstract)
        self.url = agree(a.url, b.url)
        is_dated = one.is_preprint == other.is_preprint
        self.years = abs(a.year - b.year) if a.year and b.year and is_dated else None
        self.venue = same_venue(a.venue, b.venue) if a.venue and b.venue and is_dated else None
        self.place = same_place(a, b) if is_dated else None

    def has_other_marks(self) -> bool:
        if self.title in (None, Likeness.EQUAL) or (agree(self.one.doi, self.other.doi) and not self.is_read):
            return False  # but the PDF of an erratum prints the DOI of the paper that it corrects
        return marks_differ(self.one.record.title or "", self.other.record.title or "")

    def by_identifier(self) -> Match | None:
        doi = agree(self.one.doi, self.other.doi)
        if not doi and not (doi is None and agree(self.one.arxiv, self.other.arxiv) and not self.is_version):
            return None
        is_unsupported = self.fewer == 0 or (self.fewer is None and self.is_read)
        if self.title is Likeness.UNLIKE and is_unsupported and not self.abstract:  # a volume's DOI, or a misread one
            return Match(Verdict.RIVAL, 50, MISNUMBERED)
        return Match(Verdict.SAME, IDENTIFIED, "same DOI" if doi else "same arXiv id")

    def by_content(self) -> Match:
        if not self.title and not (self.abstract and self.fewer):
            return Match(Verdict.UNRELATED, 0, "other titles")
        if conflict := self._conflict():
            return Match(Verdict.APART, 0, conflict)
        if self.one.is_harvested and self.other.is_harvested and self.one.source == self.other.source:
            return Match(Verdict.RIVAL, self.score() // 2, "alike, but one repository holds both")
        if self._is_confirmed():
            return Match(Verdict.SAME, self.score(), "same abstract or pages")
        if self._is_column():
            verdict = Verdict.APART if is_recurring(self.one.words) or is_recurring(self.other.words) else Verdict.RIVAL
            return Match(verdict, 0, "a short title that one source lists twice, as it would a column")
        if doubt := self._doubt():
            return Match(Verdict.DOUBTFUL, self.score() if self.length > 3 else self.score() // 2, doubt)
        return Match(Verdict.SAME, self.score(), "same title and authors")

    def score(self) -> int:
        """Below IDENTIFIED. It decides between rivals, such as a paper and its namesake at another venue."""
        agreements = 8 * bool(self.venue) + 4 * (self.years == 0) + 8 * bool(self.abstract or self.place or self.url)
        return round(10 * (self.title or 0) + 20 * (self.more or 0)) + agreements

    def _conflict(self) -> str | None:
        is_vague = self.length < 4 and not self.abstract
        if self.place is False:
            return "another volume, issue or page"
        if self.years and not self.is_read and (self.years > 1 or is_vague):
            return "another year"
        if self.venue is False and not (self.is_read or self.place or (self.abstract and not self.years)):
            return "another venue"
        if is_vague and self.fewer is not None and self.fewer <= 0.5 and not self.is_read and not self.place:
            return "a short title, and other authors"
        return None

    def _is_confirmed(self) -> bool:
        """Whether something other than the title vouches for the match."""
        if self.abstract:  # sister papers may share an abstract, so it overrules only a title that may be misread
            is_misread = any(side.is_extracted and not _has_sure_title(side.record) for side in (self.one, self.other))
            return self.fewer != 0 and (is_misread or self.title not in (Likeness.UNLIKE, Likeness.REWORDED))
        return bool(self.place and self.one.record.pages and self.other.record.pages) and self.fewer != 0

    def _is_column(self) -> bool:
        one, other = self.one, self.other
        is_listed_twice = one.source == other.source and bool(agree(one.record.venue, other.record.venue))
        return self.length < 4 and is_listed_twice and min(len(one.surnames), len(other.surnames)) < 2

    def _doubt(self) -> str | None:
        one, other, title = self.one, self.other, self.title or Likeness.UNLIKE
        if self.fewer == 0:
            return "like titles, but other authors"
        if is_recurring(one.words) or is_recurring(other.words):
            return "a title that recurs"
        if title <= Likeness.REWORDED:
            return "the titles differ in some words"
        if title is Likeness.EXTENDED and not (self.fewer == 1 and self.years == 0 and self.length > 3):
            return "one title has more words"
        if title is Likeness.SUBTITLED and (self.years or (self.fewer or 0) < 0.5):
            return "only one title has a subtitle"
        if self.fewer is None and self.length < (3 if self.years == 0 and self.venue else 4):
            return "a short title, and no authors to compare"
        if self.years and self.years > 1:
            return "same title and authors, but years apart"
        if self.years and not (self.venue or self.is_read) and one.record.venue and other.record.venue:
            return "same title and authors, but a year apart"
        return None


def _has_sure_title(record: Record) -> bool:
    return "title" in record.evidence and record.evidence["title"].confidence >= _SURE


def agree(one: object, other: object) -> bool | None:
    return one == other if one and other else None


def shared_authors(one: Sketch, other: Sketch) -> tuple[float | None, float | None]:
    """The shares of the shorter and of the longer byline that are in both."""
    if not one.surnames or not other.surnames:
        return None, None
    counts = _count_found(one.surnames, other.record), _count_found(other.surnames, one.record)
    fewer, more = sorted(min(len(paper.surnames), _BYLINE) for paper in (one, other))
    shared = min(max(counts), fewer)
    return shared / fewer, shared / more


def _count_found(surnames: list[str], record: Record) -> int:
    """Any word of a name will do, since sources cut compound surnames short and swap the parts of a name."""
    words = {word for name in (parse(author.name) for author in record.authors) for word in (*name.given, name.surname)}
    return sum(
        name in words or (len(name) > 4 and any(len(word) > 4 and OSA.distance(name, word) < 2 for word in words))
        for name in surnames[:_BYLINE]
    )


def same_abstract(one: str | None, other: str | None) -> bool:
    if not one or not other:
        return False
    length = min(len(one), len(other), 1000)  # pages cut abstracts short
    return length > 150 and fuzz.ratio(one[:length], other[:length]) > 95


def same_place(one: Record, other: Record) -> bool | None:
    """Whether volume, issue and first page agree, as far as both give them. Early access starts at page 1."""
    pairs = [(_number(getattr(one, name)), _number(getattr(other, name))) for name in ("volume", "issue", "pages")]
    if 1 in pairs[2] and not agree(*pairs[2]):
        pairs.pop()
    agreed = [a == b for a, b in pairs if a and b]
    return False if not all(agreed) else True if len(agreed) > 1 else None


def _number(text: str | None) -> int | None:
    return int(match[0]) if text and (match := _FIRST_NUMBER.search(text)) else None
