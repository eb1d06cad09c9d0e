"""What a library's pages and its OAI-PMH feed read. Only live papers show, unless a function says otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct

from ontodoc.errors import NotFoundError
from ontodoc.ledger import Ledger
from ontodoc.public import public_record
from ontodoc.record import Agent, Paper, Record, Work
from ontodoc.subjects.schemes import codes_with_ancestors

_FEED_PAGE = 101


class Profile(NamedTuple):
    """A person or an organization, and one page of its papers out of `total`."""

    agent: Agent
    total: int
    papers: list[Paper]

    def affiliations(self) -> list[Agent]:
        """Those that a person gives on these papers, most recent first."""
        found = (
            paper.organizations.get(name)
            for paper in sorted(self.papers, key=lambda paper: paper.record.year or 0, reverse=True)
            for author, creator in zip(paper.record.authors, paper.creators, strict=True)
            if creator == self.agent
            for name in author.affiliations
        )
        return list(dict.fromkeys(filter(None, found)))


class Coauthors(NamedTuple):
    """How many papers each person has, and each pair has together. Pairs go by position in `people`."""

    people: list[tuple[Agent, int]]
    pairs: dict[tuple[int, int], int]


class Reference(Struct):
    """An entry of a paper's reference list, with its fields, and the library's paper or the work that it cites."""

    text: str
    paper: Paper | None
    record: Record
    work: Work | None


class CitedWork(NamedTuple):
    """A work, the library's paper if that has arrived since, and one page of the `total` papers that cite it."""

    work: Work
    paper: Paper | None
    total: int
    citing: list[Paper]


def lookup(ledger: Ledger, id_or_iri: str, *, private: bool) -> Paper:
    number = ledger.papers.by_iri(id_or_iri)
    if number is None or ((paper := ledger.records.paper(number)).state != "live" and not private):
        raise NotFoundError("there is no such paper in this library")
    return paper


def lookup_all(ledger: Ledger, iris: Iterable[str]) -> dict[str, Paper]:
    numbers = {iri: number for iri in iris if (number := ledger.papers.by_iri(iri)) is not None}
    papers = ledger.records.by_number(numbers.values())
    return {iri: papers[number] for iri, number in numbers.items() if papers[number].state == "live"}


def references(ledger: Ledger, number: int) -> list[Reference]:
    with ledger.snapshot():
        entries = ledger.citations.of_paper(number)
        if ledger.is_public and ledger.papers.state(number) != "live":
            return []
        papers = ledger.records.by_number(entry.paper for entry in entries if entry.paper)
        works = ledger.works.by_number(entry.work for entry in entries if entry.work)
    shown = [(public_record(entry.record), entry.paper or 0, entry.work or 0) for entry in entries]
    return [Reference(record.text or "", papers.get(paper), record, works.get(work)) for record, paper, work in shown]


def cited_work(ledger: Ledger, id_or_iri: str, limit: int, offset: int) -> CitedWork:
    with ledger.snapshot():
        if not (found := ledger.works.find(id_or_iri.rpartition("/")[2])):
            raise NotFoundError("no paper of this library cites such a work")
        number, paper = found
        citing = ledger.works.citing(number)
        page = list(ledger.records.papers(citing[offset : offset + limit]))
        own = ledger.records.paper(paper) if paper else None
        return CitedWork(ledger.works.by_number([number])[number], own, len(citing), page)


def profile(ledger: Ledger, id_or_iri: str, limit: int, offset: int) -> Profile:
    number = ledger.agents.by_iri(id_or_iri)
    if number is None or not (numbers := ledger.mentions.papers_of(number, live=True)):
        raise NotFoundError("there is no such person or organization in this library")
    return Profile(
        ledger.agents.get(number), len(numbers), list(ledger.records.papers(numbers[offset : offset + limit]))
    )


def coauthors(ledger: Ledger, people: Iterable[str]) -> Coauthors:
    numbers = dict.fromkeys(filter(None, map(ledger.agents.by_iri, people)))
    positions = {number: position for position, number in enumerate(numbers)}
    bylines = defaultdict(set)
    for mention in ledger.mentions.in_live_bylines(positions):
        bylines[mention.paper].add(positions[mention.agent])
    counts = Counter(position for byline in bylines.values() for position in byline)
    pairs = Counter(pair for byline in bylines.values() for pair in combinations(sorted(byline), 2))
    return Coauthors([(ledger.agents.get(number), counts[at]) for number, at in positions.items()], pairs)


def feed(ledger: Ledger, after: int, since: str, until: str, area: str) -> Iterator[tuple[int, Paper]]:
    while numbers := ledger.papers.published(after, since, until, area, _FEED_PAGE):
        for number, paper in zip(numbers, ledger.records.public(numbers), strict=True):
            if not area or area in codes_with_ancestors(paper.record.subjects):
                yield number, paper
        after = numbers[-1]


def feed_item(ledger: Ledger, iri: str) -> Paper | None:
    return next(ledger.records.public(filter(None, [ledger.papers.published_as(iri)])), None)
