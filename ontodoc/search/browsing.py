"""What a library's pages and its OAI-PMH feed read. Only live papers show, unless a function says otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from ontodoc.errors import NotFoundError
from ontodoc.ledger import Ledger
from ontodoc.normalize.emails import without_emails
from ontodoc.record import Agent, Paper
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


class Reference(NamedTuple):
    """An entry of a paper's reference list, and the library's paper that it cites, if any."""

    text: str
    paper: Paper | None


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
        cited = ledger.records.by_number(number for _, number in entries if number)
    shown = without_emails if ledger.is_public else str
    return [Reference(shown(text), cited[number] if number else None) for text, number in entries]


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
