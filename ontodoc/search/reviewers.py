"""Who in a library could review a paper: those who wrote the papers most like it, less those with a conflict."""

from collections import defaultdict
from collections.abc import Iterator

from tantivy import Searcher

from ontodoc.ledger import Ledger
from ontodoc.record import Agent, Author, Paper, Record
from ontodoc.resolve.institutions import Institution, institution
from ontodoc.resolve.personal_names import COMMON, Name, compatible, parse
from ontodoc.search import queries
from ontodoc.search.documents import byline_terms
from ontodoc.search.finding import hits, ranked
from ontodoc.search.results import Hit, Reviewer

NEIGHBOURS = 300  # similar papers that vote for their authors
SHARPNESS = 2  # one close paper counts for more than several distant ones
SHOWN = 3
HISTORY = 1000  # of an author's latest papers, searched for conflicts


def experts(neighbours: list[Hit]) -> list[Reviewer]:
    """Each paper votes for its authors by its likeness, and shares the vote out among them."""
    scores: dict[Agent, float] = defaultdict(float)
    papers: dict[Agent, list[Paper]] = defaultdict(list)
    for hit in neighbours:
        for person in dict.fromkeys(hit.paper.creators):
            if not person.is_organization:
                scores[person] += (hit.score / neighbours[0].score) ** SHARPNESS / len(hit.paper.creators) ** 0.25
                papers[person].append(hit.paper)
    ranking = sorted(scores, key=lambda person: -scores[person])
    return [Reviewer(person, round(scores[person], 4), papers[person][:SHOWN]) for person in ranking]


def institutions_of(ledger: Ledger, searcher: Searcher, person: Agent, years: int) -> list[Institution]:
    """Where a person has been in the last years for which the library knows, latest first."""
    latest = hits(ledger, ranked(searcher, queries.term("author", person.iri), 20, newest=True))
    dated = [
        (hit.paper.record.year, place)
        for hit in latest
        for author, creator in zip(hit.paper.record.authors, hit.paper.creators, strict=True)
        if creator == person
        for place in _institutions(author)
    ]
    return [place for year, place in dated if _is_recent(year, dated[0][0], years)]


class Conflicts:
    """A paper's authors, their recent co-authors and their institutions.

    People go by name here. One who has two nodes is then still left out, at the price of the odd namesake.
    """

    def __init__(self, ledger: Ledger, searcher: Searcher, record: Record, creators: list[Agent], years: int) -> None:
        self._ledger, self._searcher = ledger, searcher
        self._names: dict[int, set[Name]] = defaultdict(set)
        self._places = {place.key for author in record.authors for place in _institutions(author)}
        self._exclude(record.authors)
        for position, author in enumerate(record.authors):
            history = list(self._history(author, creators[position] if creators else None))
            latest = record.year or max((earlier.year or 0 for earlier, _ in history), default=0)
            for earlier, namesake in history:
                if _is_recent(earlier.year, latest, years):
                    self._exclude(earlier.authors)
                    self._places.update(place.key for place in _institutions(namesake))

    def bars(self, person: Agent, places: list[Institution]) -> bool:
        name = parse(person.name)
        is_named = any(compatible(name, other) for other in self._names.get(name.block, ()))
        return is_named or any(place.key in self._places for place in places)

    def _exclude(self, authors: list[Author]) -> None:
        for name in (parse(author.name) for author in authors):
            self._names[name.block].add(name)

    def _history(self, author: Author, person: Agent | None) -> Iterator[tuple[Record, Author]]:
        """The papers that an author may have written, each with the name that stands for the author in it."""
        name, (_, initial, whole) = parse(author.name), byline_terms(author.name)
        if person and name.commonness >= COMMON:
            query = queries.term("author", person.iri)
        else:
            query = queries.any_of(
                queries.term("byline", term) for term in (initial if whole.endswith(".") else whole, f"{initial}.")
            )
        for earlier in self._ledger.records(ranked(self._searcher, query, HISTORY, newest=True)).values():
            for namesake in earlier.authors:
                if compatible(name, parse(namesake.name)):
                    yield earlier, namesake


def _institutions(author: Author) -> list[Institution]:
    return [place for place in map(institution, author.affiliations) if place.is_named]


def _is_recent(year: int | None, latest: int | None, years: int) -> bool:
    return not year or not latest or year >= latest - years
