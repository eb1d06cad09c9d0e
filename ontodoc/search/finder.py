"""Finding a library's papers and reviewers."""

import hashlib
import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from tantivy import Query, Searcher

from ontodoc.ledger import Ledger
from ontodoc.normalize.text import clean
from ontodoc.record import Agent, Paper, Record
from ontodoc.search import finding, queries
from ontodoc.search.index import Index
from ontodoc.search.likeness import Example
from ontodoc.search.results import Filters, Like, Results, Reviewer
from ontodoc.search.reviewers import NEIGHBOURS, Conflicts, experts, institutions_of


class Finder:
    """Only live papers are ever found. An example is a paper of the library, a Record, or a PDF that is not in it."""

    def __init__(self, ledger: Ledger, read: Callable[[Path], Record]) -> None:
        """`read` gives the record in a file."""
        self.ledger, self._read = ledger, read
        self._index = Index(ledger)

    def reindex(self) -> None:
        self._index = Index(self.ledger, anew=True)
        self._index.catch_up()

    def search(
        self,
        words: str,
        filters: Filters,
        limit: int,
        offset: int,
        newest: bool,
        facets: bool | Collection[str],
    ) -> Results:
        searcher = self._index.searcher()
        query = self._query(words, filters, searcher)
        newest = newest or not (words.strip() or filters.get("like"))
        page, total = finding.ranked(searcher, query, limit, max(offset, 0), newest=newest)
        names = finding.FACETS if facets is True else facets or ()
        counts = finding.facets(self.ledger, searcher, query, names, clean(filters.get("area") or "")) if names else {}
        return Results(total, finding.hits(self.ledger, page, words if self._may_read() else ""), counts)

    def search_all(self, words: str, filters: Filters) -> Iterator[Paper]:
        searcher = self._index.searcher()
        numbers, _ = finding.ranked(searcher, self._query(words, filters, searcher), searcher.num_docs)
        return (paper for paper in self.ledger.records.papers(numbers) if paper.state == "live")

    def reviewers(self, paper: Like, limit: int, conflicts: bool, years: int) -> list[Reviewer]:
        searcher = self._index.searcher()
        record, number, creators = self._example(paper)
        example = Example(record, number, searcher)
        nearest, _ = finding.ranked(searcher, example.query(), NEIGHBOURS)
        neighbours = example.rescored(finding.hits(self.ledger, nearest))
        rule = Conflicts(self.ledger, searcher, record, creators, years) if conflicts else None
        chosen: list[Reviewer] = []
        for reviewer in experts(neighbours, record.year):
            if len(chosen) >= limit:
                break
            if rule and rule.bars_person(reviewer.person):
                continue
            places = institutions_of(self.ledger, reviewer.person, years)
            if not (rule and rule.bars_colleague(places)):
                reviewer.institution = places[0].name if places else None
                chosen.append(reviewer)
        return chosen

    def _may_read(self) -> bool:
        """The text is the PDFs', so the public gets no passage of it, and no match in it either."""
        return not self.ledger.is_public and self.ledger.texts.exist()

    def _query(self, words: str, filters: Filters, searcher: Searcher) -> Query:
        if unknown := filters.keys() - Filters.__optional_keys__:
            raise TypeError(f"a search has no filter '{min(unknown)}'")
        query = queries.words(words, searcher, in_body=self._may_read()) if words.strip() else queries.everything()
        if example := filters.get("like"):
            query = queries.filtered(Example(*self._example(example)[:2], searcher).query(), [query])
        conditions = [finding.year_filter(year)] if (year := filters.get("year")) else []
        for subject in filter(None, (filters.get("area"), filters.get("topic"))):
            conditions.append(
                queries.any_of(queries.term("area", term) for term in finding.area_filter(clean(subject)))
            )
        if author := filters.get("author"):
            conditions.append(finding.author_filter(self.ledger, clean(author)))
        return queries.filtered(query, conditions)

    def _example(self, example: Like) -> tuple[Record, int | None, list[Agent]]:
        """Its record and, if it is in the library, its number and its people."""
        if isinstance(example, Record):
            return example, None, []
        if isinstance(example, Paper) or not os.path.isfile(example):  # noqa: PTH113 (a long title is no error here)
            number: int | None = self.ledger.papers.find(example)
        else:
            with Path(example).open("rb") as file:
                number = self.ledger.claims.paper_of(f"pdf:{hashlib.file_digest(file, 'sha256').hexdigest()}")
        if number is None:
            return self._read(Path(str(example))), None, []
        paper = self.ledger.records.paper(number)
        return paper.record, number, paper.creators
