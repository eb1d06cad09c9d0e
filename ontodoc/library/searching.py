"""Finding papers and reviewers."""

import hashlib
import os
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from threading import Thread
from typing import TypedDict, Unpack

from tantivy import Query, Searcher

from ontodoc.errors import InputError
from ontodoc.library.core import LibraryCore
from ontodoc.normalize.text import clean
from ontodoc.record import Agent, Paper, Record
from ontodoc.search import finding, queries
from ontodoc.search.index import Index, catch_up_apart
from ontodoc.search.likeness import Example
from ontodoc.search.results import Results, Reviewer
from ontodoc.search.reviewers import NEIGHBOURS, Conflicts, experts, institutions_of

Like = Paper | Record | str | os.PathLike[str]


class Filters(TypedDict, total=False):
    year: int | str | None  # or a span such as "2005-2010"
    area: str | None  # an ACM code or label, with the areas below it, or any subject's IRI
    topic: str | None  # an IRI
    author: str | None  # a name, a surname, or a person's id or IRI
    like: Like | None  # ranks by likeness to it


class Searching(LibraryCore):
    """Only live papers are ever found. An example is a paper of the library, a Record, or a PDF that is not in it."""

    _indexing: Thread | None = None

    def search(
        self,
        words: str = "",
        *,
        limit: int = 10,
        offset: int = 0,
        newest: bool = False,
        facets: bool | Collection[str] = False,
        **filters: Unpack[Filters],
    ) -> Results:
        """The papers with these words, best first; with neither words nor an example, the `newest` first."""
        searcher = self._index.searcher()
        query = self._query(words, filters, searcher)
        newest = newest or not (words.strip() or filters.get("like"))
        page, total = finding.ranked(searcher, query, limit, max(offset, 0), newest=newest)
        names = finding.FACETS if facets is True else facets or ()
        counts = finding.facets(self.ledger, searcher, query, names, clean(filters.get("area") or "")) if names else {}
        return Results(total, finding.hits(self.ledger, page), counts)

    def search_all(self, words: str = "", **filters: Unpack[Filters]) -> Iterator[Paper]:
        """Every paper that a search finds, read a page at a time."""
        searcher = self._index.searcher()
        numbers, _ = finding.ranked(searcher, self._query(words, filters, searcher), searcher.num_docs)
        return (paper for paper in self.ledger.papers(numbers) if paper.state == "live")

    def reviewers(self, paper: Like, *, limit: int = 10, conflicts: bool = True, years: int = 5) -> list[Reviewer]:
        """The people whose papers are most like this one, by its text and areas.

        With `conflicts` on, its authors are left out, and their co-authors and colleagues of the last `years`.
        """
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

    def reindex(self) -> None:
        """Make the search index anew from the library's records."""
        self._index = Index(self.ledger, anew=True)
        self._index.catch_up()

    @cached_property
    def _index(self) -> Index:
        return Index(self.ledger)

    def _while_adding(self) -> None:
        if not (self._indexing and self._indexing.is_alive()):
            self._indexing = Thread(target=catch_up_apart, args=[self.path], daemon=True)
            self._indexing.start()
        super()._while_adding()

    def _after_adding(self) -> None:
        if self._indexing:
            self._indexing.join()
        self._index.catch_up()
        super()._after_adding()

    def _query(self, words: str, filters: Filters, searcher: Searcher) -> Query:
        if unknown := filters.keys() - Filters.__optional_keys__:
            raise TypeError(f"a search has no filter '{min(unknown)}'")
        query = queries.words(words, searcher) if words.strip() else queries.everything()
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
            number: int | None = self._number(example)
        else:
            with Path(example).open("rb") as file:
                number = self.ledger.paper_of(f"pdf:{hashlib.file_digest(file, 'sha256').hexdigest()}")
        if number is None:
            return self._read(Path(str(example))), None, []
        paper = self.ledger.paper(number)
        return paper.record, number, paper.creators

    def _read(self, path: Path) -> Record:
        from ontodoc.sources.extracting import extract_each

        records = list(extract_each(path, jobs=1, models=self.models))
        if len(records) != 1 or records[0].error:
            raise InputError(f"{path}: {records[0].error if len(records) == 1 else 'it must hold exactly one paper'}")
        return records[0]
