"""Whether two records agree on one field. None stands for "one of them does not say"."""

import re

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from ontodoc.normalize.text import fold
from ontodoc.record import Record
from ontodoc.resolve.agents.personal_names import parse
from ontodoc.resolve.papers.sketches import Sketch
from ontodoc.resolve.venues import same_venue

_BYLINE = 30  # names compared; a collaboration has thousands
_NUMBER = re.compile(r"\d{1,9}")
# Ovid's "Suppl-61" has lost its first page, and does not match.
_PAGES = re.compile(r"(?:pp?\.? ?)?[A-Za-z]{0,4}(\d{1,9})[A-Za-z]?(?: ?[-–—]+ ?[A-Za-z]{0,4}(\d{1,9}))?")
_ARTICLE_NUMBER = re.compile(r"[a-eE]\d")
_SUPPLEMENT_PAGE = re.compile(r"(?:[APS]|[ivx]+)\d|\d+[APS]\b")
_REGISTRATION = re.compile(r"\b(?:NCT|ISRCTN|ACTRN|DRKS|UMIN|ChiCTR|CRD)\d{8,}")  # of trials and systematic reviews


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


def same_corporate_author(one: Record, other: Record) -> bool | None:
    """An organization is shortened as a venue is, so "WHO" is the World Health Organization."""
    names, others = ([author.name for author in each.authors[:3] if author.is_organization] for each in (one, other))
    if not names or not others:
        return None
    return any(_is_in(a, b) or _is_in(b, a) or same_venue(a, b) for a in names for b in others)


def _is_in(name: str, other: str) -> bool:
    return fold(name).removeprefix("the ").replace(" ", "") in fold(other).replace(" ", "")


def same_registration(one: Record, other: Record) -> bool | None:
    """Of a register's own entries. A paper that only reports on a trial has its id elsewhere."""
    ids = (_REGISTRATION.search(f"{record.url} {record.number}") for record in (one, other))
    return agree(*(match and match[0] for match in ids))


def same_abstract(one: str | None, other: str | None) -> bool:
    if not one or not other:
        return False
    length = min(len(one), len(other), 1000)  # pages cut abstracts short
    return length > 150 and fuzz.ratio(one[:length], other[:length]) > 95


def same_place(one: Record, other: Record) -> bool | None:
    """Whether volume, issue and first page agree, as far as both give them."""
    numbers = (same_volume(one, other), agree(number(one.issue), number(other.issue)))
    agreed = [each for each in (*numbers, same_first_page(one, other)) if each is not None]
    return False if not all(agreed) else True if len(agreed) > 1 else None


def same_volume(one: Record, other: Record) -> bool | None:
    return agree(number(one.volume), number(other.volume))


def same_first_page(one: Record, other: Record) -> bool | None:
    """Runs of pages that overlap tell nothing, nor do pages against an article number such as e1804."""
    a, b = pages(one), pages(other)
    if not (a and b) or bool(_ARTICLE_NUMBER.match(one.pages or "")) != bool(_ARTICLE_NUMBER.match(other.pages or "")):
        return None
    return True if a.start == b.start else None if a.start in b or b.start in a else False


def same_page_range(one: Record, other: Record) -> bool:
    """Several abstracts may share a page, but no two papers run over the same pages."""
    return len(run := pages(one)) > 1 and run == pages(other)


def is_in_supplement(record: Record) -> bool:
    return bool(_SUPPLEMENT_PAGE.match(record.pages or "")) or "sup" in f"{record.volume} {record.issue}".lower()


def number(text: str | None) -> int | None:
    return int(match[0]) if text and (match := _NUMBER.search(text)) else None


def pages(record: Record) -> range:
    """Empty where the pages do not place a paper: in early access, and wherever else every paper starts at page 1."""
    if not (match := _PAGES.match(record.pages or "")) or int(first := match[1]) == 1:
        return range(0)
    last = first[: -len(match[2])] + match[2] if match[2] else first  # 362-3 ends at 363
    return range(int(first), max(int(first), int(last)) + 1)
