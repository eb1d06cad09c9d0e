"""What a library's pages and its OAI-PMH feed read. Only live papers show, unless a method says otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from ontodoc.errors import NotFoundError
from ontodoc.ledger import AMONG, among
from ontodoc.library.core import LibraryCore
from ontodoc.record import Agent, Paper
from ontodoc.resolve.agents import roster
from ontodoc.subjects.schemes import codes_with_ancestors

_LIVE = "CROSS JOIN papers ON papers.number = paper AND state = 'live'"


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


class Browsing(LibraryCore):
    def lookup(self, id_or_iri: str, *, private: bool = False) -> Paper:
        """The paper at an address, also after a merge. With `private`, it may be a draft or a removed one."""
        number = self.ledger.by_iri(id_or_iri)
        if number is None or ((paper := self.ledger.paper(number)).state != "live" and not private):
            raise NotFoundError("there is no such paper in this library")
        return paper

    def lookup_all(self, iris: Iterable[str]) -> dict[str, Paper]:
        """Those of these IRIs that are live papers."""
        numbers = {iri: number for iri in iris if (number := self.ledger.by_iri(iri)) is not None}
        papers = self.ledger.papers_by_number(numbers.values())
        return {iri: papers[number] for iri, number in numbers.items() if papers[number].state == "live"}

    def profile(self, id_or_iri: str, limit: int = 20, offset: int = 0) -> Profile:
        """A person or an organization, also after a merge, with a page of its papers, latest additions first."""
        number = roster.agent_number(self.ledger, id_or_iri)
        sql = f"SELECT DISTINCT paper FROM mentions {_LIVE} WHERE agent = ? ORDER BY paper DESC"
        if number is None or not (numbers := self.ledger.column(sql, number)):
            raise NotFoundError("there is no such person or organization in this library")
        page = list(self.ledger.papers(numbers[offset : offset + limit]))
        return Profile(roster.agent(self.ledger, number), len(numbers), page)

    def coauthors(self, people: Iterable[str]) -> Coauthors:
        """Who among these people, named by IRI, wrote with whom."""
        numbers = dict.fromkeys(filter(None, (roster.agent_number(self.ledger, iri) for iri in people)))
        positions = {number: position for position, number in enumerate(numbers)}
        bylines = defaultdict(set)
        sql = f"SELECT paper, agent FROM mentions {_LIVE} WHERE agent {AMONG} AND position"
        for paper, agent in self.ledger.db.execute(sql, [among(positions)]):
            bylines[paper].add(positions[agent])
        counts = Counter(position for byline in bylines.values() for position in byline)
        pairs = Counter(pair for byline in bylines.values() for pair in combinations(sorted(byline), 2))
        return Coauthors([(roster.agent(self.ledger, number), counts[at]) for number, at in positions.items()], pairs)

    def feed(self, after: int = 0, since: str = "", until: str = "9", area: str = "") -> Iterator[tuple[int, Paper]]:
        """Papers that are or once were live, changed between two datestamps, each with the `after` that resumes it."""
        sql = "SELECT number FROM papers WHERE number > ?1 AND published AND datestamp BETWEEN ?2 AND ?3"
        if area:  # a quick sieve on the stored JSON, which the loop makes exact
            sql += (
                " AND (EXISTS (SELECT 1 FROM inferences WHERE paper = number AND instr(subjects, ?4))"
                " OR EXISTS (SELECT 1 FROM records WHERE paper = number AND instr(record, ?4)))"
            )
        sieve = [f'"code":"{area}'.encode()] if area else []
        while numbers := self.ledger.column(f"{sql} ORDER BY number LIMIT 101", after, since, until, *sieve):
            for number, paper in zip(numbers, self.ledger.papers(numbers), strict=True):
                if not area or area in codes_with_ancestors(paper.record.subjects):
                    yield number, paper
            after = numbers[-1]

    def count_feed(self, since: str = "", until: str = "9") -> int:
        sql = "SELECT count(*) FROM papers WHERE published AND datestamp BETWEEN ? AND ?"
        return int(self.ledger.value(sql, since, until))

    def feed_item(self, iri: str) -> Paper | None:
        """The paper that was published under this very IRI. One that was merged away comes as removed."""
        sql = "SELECT number FROM papers WHERE iri = ?1 AND published AND ?2 IN (number, merged_into)"
        number = self.ledger.value(sql, iri, self.ledger.by_iri(iri))
        return None if number is None else self.ledger.paper(number)

    def earliest_datestamp(self) -> str | None:
        stamp: str | None = self.ledger.value("SELECT min(datestamp) FROM papers WHERE published")
        return stamp
