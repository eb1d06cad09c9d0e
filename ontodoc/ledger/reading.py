"""Reading papers, claims and statements out of the ledger."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import json

from ontodoc.batches import batched
from ontodoc.errors import InputError, NotFoundError
from ontodoc.ledger.database import AMONG, Database, among
from ontodoc.ledger.hashes import digest, mint
from ontodoc.normalize.identifiers import find_arxiv, find_doi
from ontodoc.normalize.text import clean, fold
from ontodoc.record import Agent, Claim, Paper, Record, Source, State, Subject, Value

INVERSES = {"references": "isReferencedBy", "isVersionOf": "hasVersion", "isPartOf": "hasPart"}
PAGE = 500

decode_claim = json.Decoder(Claim).decode
decode_record = json.Decoder(Record).decode
decode_sources = json.Decoder(list[Source]).decode
decode_subjects = json.Decoder(list[Subject]).decode


class Reader(Database):
    """Inside the ledger a paper goes by its number, which means nothing outside it."""

    def find(self, reference: str, *, live: bool = False) -> int:
        """The paper with this id, IRI, DOI, arXiv id, URL, PDF file name or title. Merged papers lead on.

        With `live`, the answer tells nothing of drafts and removed papers.
        """
        reference = clean(reference)
        names = (reference, find_doi(reference), find_arxiv(reference), fold(reference))
        hashes = among(digest(name) for name in names if name)
        number = self.by_iri(reference)
        numbers = [number] if number else self.column(f"SELECT paper FROM handles WHERE handle {AMONG}", hashes)
        sql = f"SELECT number, id FROM papers WHERE number {AMONG} AND (+state = 'live' OR NOT ?)"
        found = self.db.execute(sql, (among(numbers), live)).fetchall()
        if len(found) > 1:
            ids = ", ".join(id_ for _, id_ in found[:5])
            raise InputError(f"'{reference}' fits {len(found)} papers; name one by its id ({ids})")
        if not found:
            raise NotFoundError(f"no paper has the id, DOI, URL, file name or title '{reference}'")
        return int(found[0][0])

    def by_iri(self, iri: str) -> int | None:
        """The paper that answers to an IRI or an id, now or before a merge."""
        number: int | None = self.value(
            "SELECT coalesce(merged_into, number) FROM papers WHERE id IN (?, ?) AND ? IN (id, iri)",
            iri.rpartition("/")[2], mint(iri), iri,
        )  # fmt: skip
        return number

    def paper_of(self, claim_key: str) -> int | None:
        number: int | None = self.value("SELECT paper FROM claims WHERE key = ?", claim_key)
        return number

    def claims(self, paper: int) -> list[Claim]:
        """The claims that count, oldest first: withdrawn ones only when no other source is left."""
        rows = self.db.execute("SELECT withdrawn, claim FROM claims WHERE paper = ? ORDER BY number", [paper])
        claims = [(withdrawn, decode_claim(claim)) for withdrawn, claim in rows]
        standing = any(not withdrawn and claim.method != "correction" for withdrawn, claim in claims)
        return [claim for withdrawn, claim in claims if not (withdrawn and standing)]

    def records(self, papers: Iterable[int]) -> dict[int, Record]:
        """What the claims add up to, without inferred subjects and links: cheaper than whole papers."""
        rows = self.db.execute(f"SELECT paper, record FROM records WHERE paper {AMONG}", [among(papers)])
        return {paper: decode_record(record) for paper, record in rows}

    def numbers(self, state: State = "live") -> list[int]:
        return self.column("SELECT number FROM papers WHERE state = ? ORDER BY number", state)

    def count(self, state: State = "live") -> int:
        return int(self.value("SELECT count(*) FROM papers WHERE state = ?", state))

    def changed_since(self, sequence: int) -> list[int]:
        """The papers, in any state, that later transactions changed."""
        return sorted(self.column("SELECT number FROM papers WHERE sequence > ?", sequence))

    def paper(self, number: int) -> Paper:
        return self.papers_by_number([number])[number]

    def papers(self, numbers: Iterable[int] | None = None) -> Iterator[Paper]:
        """These papers in this order, or all live ones, a page at a time."""
        for page in batched(self.numbers() if numbers is None else numbers, PAGE):
            papers = self.papers_by_number(page)
            yield from (papers[number] for number in page)

    def papers_by_number(self, numbers: Iterable[int]) -> dict[int, Paper]:
        """A paper that was merged away comes as a removed one with an empty record."""
        wanted = among(numbers)
        with self.snapshot():
            papers = {
                number: Paper(
                    id=id_,
                    iri=iri,
                    state="removed" if state == "merged" else state,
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
            for add in (self._add_aliases, self._add_agents, self._add_inferences, self._add_links):
                add(papers, wanted)
        return papers

    def statements(self, subjects: Iterable[str] | None = None) -> Iterator[str]:
        """N-Triples lines: all of them, or those about some IRIs."""
        where, parameters = ("", []) if subjects is None else (f"WHERE subject {AMONG}", [among(subjects)])
        rows = self.db.execute(f"SELECT DISTINCT subject, triple FROM statements {where}", parameters)
        return (triple for _, triple in rows)

    def statements_changed_since(self, sequence: int) -> list[str]:
        """The IRIs whose statements later transactions changed."""
        return self.column("SELECT subject FROM statement_changes WHERE sequence > ?", sequence)

    def _add_aliases(self, papers: dict[int, Paper], wanted: str) -> None:
        for number, iri in self.db.execute(f"SELECT merged_into, iri FROM papers WHERE merged_into {AMONG}", [wanted]):
            papers[number].aliases.append(iri)

    def _add_agents(self, papers: dict[int, Paper], wanted: str) -> None:
        mentions = self.db.execute(
            "SELECT paper, position, printed, agent, iri, name, orcid, is_organization"
            f" FROM mentions JOIN agents ON number = agent WHERE paper {AMONG} ORDER BY paper, position",
            [wanted],
        ).fetchall()
        aliases: dict[int, tuple[str, ...]] = defaultdict(tuple)
        named = among({mention[3] for mention in mentions})
        for agent, iri in self.db.execute(f"SELECT merged_into, iri FROM agents WHERE merged_into {AMONG}", [named]):
            aliases[agent] += (iri,)
        for paper, position, printed, number, iri, name, orcid, is_organization in mentions:
            agent = Agent(iri, name, orcid, bool(is_organization), aliases.get(number, ()))
            if position:
                papers[paper].creators.append(agent)
            else:
                papers[paper].organizations[printed] = agent

    def _add_inferences(self, papers: dict[int, Paper], wanted: str) -> None:
        rows = self.db.execute(f"SELECT paper, subjects FROM inferences WHERE paper {AMONG}", [wanted])
        for number, subjects in rows:
            paper = papers[number]
            chosen = any(source.method == "correction" and "subjects" in source.fields for source in paper.sources)
            paper.record.subjects = with_inferred(paper.record.subjects, decode_subjects(subjects), chosen=chosen)

    def _add_links(self, papers: dict[int, Paper], wanted: str) -> None:
        linked: dict[tuple[int, str], dict[str, bool]] = defaultdict(dict)
        for near, far in (("paper", "target"), ("target", "paper")):
            for number, term, iri, state in self.db.execute(
                f"SELECT {near}, term, iri, state FROM links CROSS JOIN papers ON number = {far} WHERE {near} {AMONG}",
                [wanted],
            ):
                linked[number, term if near == "paper" else INVERSES[term]][iri] = state == "live"
        for (number, term), is_live in linked.items():
            terms = papers[number].record.terms
            stated = terms.pop(term, [])
            values = [v if is_live.get(v.iri or "", True) else Value(v.text, v.language) for v in stated]
            found = sorted(is_live.keys() - {value.iri for value in stated})
            values += [Value(iri=iri) for iri in found if is_live[iri]]
            if values := [value for value in values if value.text or value.iri]:
                terms[term] = values


def with_inferred(stated: list[Subject], inferred: list[Subject], *, chosen: bool = False) -> list[Subject]:
    """Predictions give way to a person's choice, and predicted ACM codes to given ones. Topics always show."""
    coded = any(subject.code and not subject.iri and subject.origin != "predicted" for subject in stated)
    concepts = {subject.iri for subject in stated}
    return stated + [
        subject
        for subject in inferred
        if subject.origin == "topic" or not (chosen or (subject.iri in concepts if subject.iri else coded))
    ]
