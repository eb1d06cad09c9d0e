"""Settling which papers, people and organizations are one."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import get_args

from ontodoc.errors import InputError, NotFoundError, OntoDocError
from ontodoc.extraction.header.byline_region import byline_region
from ontodoc.ledger import mint
from ontodoc.library.core import LibraryCore
from ontodoc.normalize.text import clean
from ontodoc.record import Agent, Claim, Paper, Record
from ontodoc.resolve import decisions
from ontodoc.resolve.advice import Adviser
from ontodoc.resolve.agents import roster
from ontodoc.resolve.decisions import Decision
from ontodoc.resolve.duplicates import Duplicate, Kind, doubtful_agents, doubtful_papers
from ontodoc.resolve.papers.components import source_keys

Thing = Paper | Agent | str | PathLike[str]


class Resolving(LibraryCore):
    """A person or an organization is named by its id, IRI, ORCID or name, and a paper as everywhere."""

    def duplicates(self, kind: Kind | None = None, *, limit: int | None = 50) -> list[Duplicate]:
        """Pairs that may be one, likeliest first, up to `limit` of each kind."""
        found: list[Duplicate] = []
        with self.ledger.snapshot():
            for each in [kind] if kind else get_args(Kind):
                found += islice(
                    doubtful_papers(self.ledger) if each == "paper" else doubtful_agents(self.ledger, each), limit
                )
        return found

    def merge(self, survivor: Thing, *others: Thing) -> Decision:
        """Make papers, people or organizations one. The others' IRIs lead to the survivor from now on."""
        with self.writing():
            are_papers, numbers = self._things([survivor, *others])
            if not are_papers:
                numbers = [roster.survivor(self.ledger, number) for number in numbers]
            if len(numbers := list(dict.fromkeys(numbers))) < 2:
                raise InputError("they are one already")
            return (decisions.merge_papers if are_papers else decisions.merge_agents)(self.ledger, numbers)

    def split(
        self, thing: Thing, other: Thing | None = None, *, sources: Iterable[str] = (), papers: Iterable[Thing] = ()
    ) -> Decision:
        """Say that two things differ, also if they have been merged; or take one apart.

        A paper parts with the `sources` named, or else with all of them. A person or an organization parts with
        the `papers` named.
        """
        sources, papers = list(sources), list(papers)
        if other is not None and (sources or papers):
            raise InputError("name either the other thing or what is to be split off, not both")
        with self.writing():
            are_papers, numbers = self._things([thing] if other is None else [thing, other])
            if are_papers and not papers:
                return self._split_paper(numbers, [thing, other], sources)
            if are_papers or (other is None and not papers):
                raise InputError("a paper is split by its sources, and a person or an organization by naming papers")
            if other is None:
                theirs = self._things(papers)
                if not theirs[0]:
                    raise InputError("only papers can be split off a person or an organization")
                return decisions.take_papers(self.ledger, roster.survivor(self.ledger, numbers[0]), theirs[1])
            if numbers[0] == numbers[1]:
                raise InputError("those are two names for one node; say which of its papers to split off")
            return decisions.part_agents(self.ledger, *numbers)

    def decisions(self) -> list[Decision]:
        """The merges and splits that stand, oldest first."""
        return decisions.history(self.ledger)

    def undo(self, number: int | None = None) -> Decision:
        """Take back the merge or split with this number, or the latest."""
        with self.writing():
            return decisions.undo(self.ledger, number)

    def _advise(self, claims: list[Claim]) -> None:
        for claim in claims:
            if claim.method == "extraction" and claim.pdf:
                Adviser(self.ledger).advise(claim.record, partial(_read_region, self._pdf_file(claim.pdf)))
        super()._advise(claims)

    def _things(self, things: list[Thing]) -> tuple[bool, list[int]]:
        """Whether they are papers, and their numbers."""
        kinds, numbers = zip(*map(self._thing, things), strict=True)
        if len(set(kinds)) > 1:
            raise InputError("name either papers, or people and organizations, not both")
        return kinds[0], list(numbers)

    def _thing(self, thing: Thing) -> tuple[bool, int]:
        if isinstance(thing, Agent):
            return False, roster.find(self.ledger, thing.iri)
        try:
            return True, self._number(thing)
        except NotFoundError:
            return False, roster.find(self.ledger, clean(str(thing)))

    def _split_paper(self, numbers: list[int], things: list[Thing | None], sources: list[str]) -> Decision:
        ledger, paper = self.ledger, self.ledger.paper(numbers[0])
        keys, summary = source_keys(ledger, numbers[0]), f"split {paper.id} ({paper.record.title})"
        if len(set(numbers)) == 2:
            groups = [keys, source_keys(ledger, numbers[1])]
            return decisions.part_claims(ledger, groups, f"{summary} from {ledger.paper(numbers[1]).id}")
        if len(keys) < 2:
            raise InputError(f"{paper.id} has only one source, so there is nothing to split")
        if len(numbers) == 1 and not sources:
            return decisions.part_claims(ledger, [[key] for key in keys], summary)
        leaving = self._named_sources(numbers[0], sources) if sources else self._merged_in(things)
        groups = [[key for key in keys if key not in leaving], [key for key in keys if key in leaving]]
        if not all(groups):
            raise InputError(f"name some of the sources of {paper.id} to split off, but not all")
        return decisions.part_claims(ledger, groups, summary)

    def _named_sources(self, number: int, names: list[str]) -> set[str]:
        """Claims by their key, file name, path or URL."""
        claims = [claim for claim in self.ledger.claims(number) if claim.method != "correction"]
        keys = set()
        for name in names:
            if not (found := {claim.key for claim in claims if name in (claim.key, claim.source, claim.path)}):
                raise NotFoundError(f"'{name}' is not among its sources: {', '.join(c.source for c in claims)}")
            keys |= found
        return keys

    def _merged_in(self, things: list[Thing | None]) -> set[str]:
        """The claims that came from whichever of these was merged away."""
        sql = "SELECT claim FROM homes JOIN papers ON number = paper WHERE id IN (?, ?) AND papers.state = 'merged'"
        iris = [thing.iri if isinstance(thing, Paper) else str(thing) for thing in reversed(things)]
        found = (self.ledger.column(sql, iri.rpartition("/")[2], mint(iri)) for iri in iris)
        return set(next(filter(None, found), []))


def _read_region(pdf: Path, record: Record) -> list[str]:
    from ontodoc import workers

    try:
        return workers.run(byline_region, pdf, record, seconds=10)
    except (OntoDocError, OSError):  # the reading stands as it is
        return []
