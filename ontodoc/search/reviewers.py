"""Who in a library could review a paper: those who wrote the papers most like it, less those with a conflict."""

from collections import defaultdict
from itertools import starmap, zip_longest

from tantivy import Query, Searcher

from ontodoc.ledger import Ledger
from ontodoc.record import Agent, Author, Record
from ontodoc.resolve.agents.institutions import Institution, institution
from ontodoc.resolve.agents.personal_names import COMMON, Name, compatible, parse
from ontodoc.search import queries
from ontodoc.search.documents import byline_terms
from ontodoc.search.finding import ranked
from ontodoc.search.results import Hit, Reviewer

NEIGHBOURS = 400  # similar papers that vote for their authors
SHARPNESS = 2.5  # one close paper counts for more than several distant ones
HALF_LIFE = 8  # years
FURTHER_PAPER = 0.8  # of a person counts for this much of the one before
TEAM = 0.2  # of the score of a person's strongest co-author on these papers, or of their own
SHOWN = 3
HISTORY = 2000  # of the authors' latest papers, searched for conflicts


def experts(neighbours: list[Hit], year: int | None) -> list[Reviewer]:
    """Each paper votes for its authors: more if it is alike and from about the same years, less if they are many."""
    votes, best = [], max((hit.score for hit in neighbours), default=0) or 1
    for hit in neighbours:
        age = abs(year - hit.paper.record.year) if year and hit.paper.record.year else 0
        votes.append(((hit.score / best) ** SHARPNESS / (1 + age / HALF_LIFE), hit.paper))
    found: dict[Agent, Reviewer] = {}
    for vote, paper in sorted(votes, key=lambda entry: -entry[0]):
        for person in paper.creators:
            if not person.is_organization:
                reviewer = found.setdefault(person, Reviewer(person, 0.0, []))
                reviewer.score += vote / len(paper.creators) ** 0.25 * FURTHER_PAPER ** len(reviewer.papers)
                reviewer.papers.append(paper)
    own = {person: reviewer.score for person, reviewer in found.items()}
    for reviewer in found.values():
        reviewer.score += TEAM * max(own.get(person, 0) for paper in reviewer.papers for person in paper.creators[:20])
    ranking = sorted(found.values(), key=lambda reviewer: -reviewer.score)
    return [Reviewer(each.person, round(each.score, 4), each.papers[:SHOWN]) for each in ranking]


def institutions_of(ledger: Ledger, person: Agent, years: int) -> list[Institution]:
    """Where a person has been in the last years for which the library knows, latest first."""
    papers = ledger.mentions.affiliated(ledger.agents.by_iri(person.iri) or 0, HISTORY)
    dated = [(record.year, place) for at, record in papers for place in _institutions(record.authors[at - 1])]
    dated.sort(key=lambda entry: -(entry[0] or 0))
    return [place for year, place in dated if _is_recent(year, dated[0][0], years)]


class Conflicts:
    """A paper's authors, their recent co-authors and their institutions.

    People go by name here. One who has two nodes is then still left out, at the price of the odd namesake.
    """

    def __init__(self, ledger: Ledger, searcher: Searcher, record: Record, creators: list[Agent], years: int) -> None:
        authors, self._people = _Names(record.authors), _Names(record.authors)
        self._places = {place.key for author in record.authors for place in _institutions(author)}
        by_any = queries.any_of(starmap(_written_by, zip_longest(record.authors, creators)))
        history = ledger.records.stated(ranked(searcher, by_any, HISTORY, newest=True)[0]).values()
        latest = record.year or max((earlier.year or 0 for earlier in history), default=0)
        for earlier in history:
            own = [author for author in earlier.authors if author.name in authors]
            if own and _is_recent(earlier.year, latest, years):
                self._people.update(earlier.authors)
                self._places.update(place.key for author in own for place in _institutions(author))

    def bars_person(self, person: Agent) -> bool:
        return person.name in self._people

    def bars_colleague(self, places: list[Institution]) -> bool:
        return any(place.key in self._places for place in places)


class _Names:
    """A set that holds every spelling of its names."""

    def __init__(self, authors: list[Author]) -> None:
        self._by_block: dict[int, set[Name]] = defaultdict(set)
        self.update(authors)

    def update(self, authors: list[Author]) -> None:
        for name in (parse(author.name) for author in authors):
            self._by_block[name.block].add(name)

    def __contains__(self, printed: str) -> bool:
        name = parse(printed)
        return any(compatible(name, other) for other in self._by_block.get(name.block, ()))


def _written_by(author: Author, person: Agent | None) -> Query:
    """The papers that an author may have written. Those of every Wei Wang are taken only if the person is unknown."""
    if person and parse(author.name).commonness >= COMMON:
        return queries.term("author", person.iri)
    _, initial, whole = byline_terms(author.name)
    spellings = [initial] if whole.endswith(".") else [whole, f"{initial}."]
    return queries.any_of(queries.term("byline", spelling) for spelling in spellings)


def _institutions(author: Author) -> list[Institution]:
    return [place for place in map(institution, author.affiliations) if place.is_named]


def _is_recent(year: int | None, latest: int | None, years: int) -> bool:
    return not year or not latest or year >= latest - years
