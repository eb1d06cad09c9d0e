"""What each paper's claims add up to, and whole papers read from all the tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import json

from ontodoc.batches import batched
from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.hashes import handles
from ontodoc.ledger.tables.table import Table
from ontodoc.public import public, public_record
from ontodoc.record import Agent, Paper, Record, Source, with_inferred

PAGE = 500

decode_record = json.Decoder(Record).decode
decode_sources = json.Decoder(list[Source]).decode


class Derived(NamedTuple):
    """What a paper's claims add up to. Its state is what they make it, unless it is merged or a person removed it."""

    record: Record
    sources: list[Source]
    state: str
    is_disputed: bool = False  # a draft that joined it disagrees


class Change(NamedTuple):
    """A paper whose record has just been derived. One that is merged or empty has an empty record."""

    number: int
    id: str
    state: str
    record: Record
    before: Record | None  # None for a new paper
    state_before: str
    is_disputed: bool


class Records(Table):
    def store(self, derived: dict[int, Derived]) -> list[Change]:
        rows = self.rows(
            "SELECT number, id, state, merged_into, is_removed, record, sources"
            f" FROM papers LEFT JOIN records ON paper = number WHERE number {AMONG} ORDER BY number",
            among(derived),
        )
        changes, records, stale, fresh, by_state = [], [], [], [], defaultdict(list)
        for number, id_, state_before, survivor, is_removed, old_record, old_sources in rows:
            record, sources, state, is_disputed = derived[number]
            state = "merged" if survivor else "removed" if is_removed and state != "empty" else state
            before = decode_record(old_record) if old_record else None
            if before is not None:
                stale += [(handle, number) for handle in handles(before, decode_sources(old_sources))]
            fresh += [(handle, number) for handle in handles(record, sources)]
            records.append((number, json.encode(record), json.encode(sources)))
            by_state[state].append(number)
            changes.append(Change(number, id_, state, record, before, state_before, is_disputed))
        self.db.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", records)
        self.db.executemany("DELETE FROM handles WHERE handle = ? AND paper = ?", stale)
        self.db.executemany("INSERT OR IGNORE INTO handles VALUES (?, ?)", sorted(fresh))
        self.db.executemany(
            "UPDATE papers SET state = ?1, published = published OR ?1 = 'live', revision = revision + 1"
            f" WHERE number {AMONG}",
            [(state, among(numbers)) for state, numbers in by_state.items()],
        )
        self.ledger.invalidate_graph(derived)
        return changes

    def stated(self, papers: Iterable[int]) -> dict[int, Record]:
        """Without inferred subjects and links: cheaper than whole papers."""
        rows = self.db.execute(f"SELECT paper, record FROM records WHERE paper {AMONG}", [among(papers)])
        records = {paper: decode_record(record) for paper, record in rows}
        return {paper: public_record(record) for paper, record in records.items()} if self.ledger.is_public else records

    def paper(self, number: int) -> Paper:
        return self.by_number([number])[number]

    def papers(self, numbers: Iterable[int]) -> Iterator[Paper]:
        """In this order, a page at a time."""
        for page in batched(numbers, PAGE):
            papers = self.by_number(page)
            yield from (papers[number] for number in page)

    def public(self, numbers: Iterable[int] | None = None) -> Iterator[Paper]:
        """These papers or all live ones, as anyone may see them."""
        return map(public, self.papers(self.ledger.papers.numbers() if numbers is None else numbers))

    def by_number(self, numbers: Iterable[int]) -> dict[int, Paper]:
        """A paper that is merged or empty comes as a removed one with an empty record."""
        wanted = among(numbers)
        with self.ledger.snapshot():
            papers = {
                number: Paper(
                    id=id_,
                    iri=iri,
                    state=state if state in ("live", "draft") else "removed",
                    revision=revision,
                    datestamp=datestamp,
                    record=decode_record(record or b"{}"),
                    sources=decode_sources(sources or b"[]"),
                )
                for number, id_, iri, state, revision, datestamp, record, sources in self.db.execute(
                    "SELECT number, id, iri, state, revision, datestamp, record, sources"
                    f" FROM papers LEFT JOIN records ON paper = number WHERE number {AMONG}",
                    [wanted],
                )
            }
            for number, iri in self.rows(
                f"SELECT merged_into, iri FROM papers WHERE merged_into {AMONG} AND is_alias", wanted
            ):
                papers[number].aliases.append(iri)
            self._add_agents(papers, wanted)
            self._add_inferences(papers)
            self.ledger.links.add_to(papers)
        return {number: public(paper) for number, paper in papers.items()} if self.ledger.is_public else papers

    def _add_agents(self, papers: dict[int, Paper], wanted: str) -> None:
        mentions = self.rows(
            "SELECT paper, position, printed, agent, iri, name, orcid, is_organization"
            f" FROM mentions JOIN agents ON number = agent WHERE paper {AMONG} ORDER BY paper, position",
            wanted,
        )
        aliases = self.ledger.agents.aliases({mention[3] for mention in mentions})
        for paper, position, printed, number, iri, name, orcid, is_organization in mentions:
            agent = Agent(iri, name, orcid, bool(is_organization), aliases.get(number, ()))
            if position:
                papers[paper].creators.append(agent)
            else:
                papers[paper].organizations[printed] = agent

    def _add_inferences(self, papers: dict[int, Paper]) -> None:
        for number, subjects in self.ledger.inferences.of(papers):
            paper = papers[number]
            chosen = any(source.method == "correction" and "subjects" in source.fields for source in paper.sources)
            paper.record.subjects = with_inferred(paper.record.subjects, subjects, chosen=chosen)
