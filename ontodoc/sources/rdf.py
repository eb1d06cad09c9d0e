"""Papers that arrive as RDF: they keep their IRIs, and become the claims that they were derived from."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from ontodoc.graph.reading import read_rdf
from ontodoc.ledger import Ledger
from ontodoc.ledger.database import DEFAULT_BASE
from ontodoc.ledger.derive import fields_of, record_of
from ontodoc.ledger.intake import Outcome, Status
from ontodoc.ledger.reading import INVERSES
from ontodoc.ledger.writing import OUR_IRI
from ontodoc.normalize.records import normalize
from ontodoc.normalize.text import clean
from ontodoc.record import Claim, Paper, Record, State
from ontodoc.resolve.papers import adopt, place

_LAYERS = {"predicted": "subjects", "topic": "topics"}


def read_claims(path: Path) -> Iterator[Claim]:
    """For printing: one claim per paper."""
    return (_claim(paper.iri, paper.record, path) for paper in read_rdf(path, DEFAULT_BASE).papers)


class Arrival:
    """The papers of one file, on their way into a ledger."""

    def __init__(self, ledger: Ledger, papers: list[Paper], path: Path) -> None:
        self.ledger, self.path = ledger, path
        self.iris = {paper.iri for paper in papers}
        self.links: list[tuple[str, str, str]] = []
        self.new: dict[int, Paper] = {}
        self._follow_base(papers)

    def store(self, paper: Paper, state: State) -> Outcome:
        record = self._stated(paper)
        status: Status = "added"
        if number := self.ledger.by_iri(paper.iri):
            status = self._update(number, paper.iri, record)
        else:
            number = adopt(self.ledger, paper, self._claims_behind(paper, record), state)
            self.new[number] = paper
        sql = "SELECT id, state FROM papers WHERE number = (SELECT coalesce(merged_into, number) FROM papers WHERE {})"
        id_, now = self.ledger.db.execute(sql.format("number = ?"), [number]).fetchone()
        return Outcome(str(self.path), "removed" if now == "removed" else status, id_)

    def take_new(self) -> dict[int, Paper]:
        new, self.new = self.new, {}
        return new

    def keep_inferences(self, papers: Mapping[int, Paper]) -> None:
        """An export's predictions stand, so that it reads back as it was written."""
        for origin, layer in _LAYERS.items():
            inferred = {
                number: [subject for subject in paper.record.subjects if subject.origin == origin]
                for number, paper in papers.items()
                if paper.sources
            }
            self.ledger.set_inferences(layer, inferred)

    def link(self) -> None:
        """Once all the papers are stored."""
        for iri, term, target_iri in self.links:
            paper, target = self.ledger.by_iri(iri), self.ledger.by_iri(target_iri)
            if paper and target and paper != target:
                self.ledger.state_link(paper, term, target)

    def _follow_base(self, papers: list[Paper]) -> None:
        """A new library that is given another's export goes on minting IRIs as that one did."""
        ours = papers and papers[0].sources and OUR_IRI.fullmatch(papers[0].iri)
        if ours and not self.ledger.setting("base") and not self.ledger.value("SELECT 1 FROM papers"):
            self.ledger.set_setting("base", ours["base"])

    def _stated(self, paper: Paper) -> Record:
        """The record without what the ledger keeps elsewhere: inferred subjects, and links within the file."""
        terms = dict(paper.record.terms)
        for term, inverse in INVERSES.items():
            for name in terms.keys() & {term, inverse}:
                within = [value.iri for value in terms[name] if value.iri in self.iris and value.iri]
                self.links += [(paper.iri, term, iri) if name == term else (iri, term, paper.iri) for iri in within]
                terms[name] = [value for value in terms[name] if value.text or value.iri not in self.iris]
        subjects = [subject for subject in paper.record.subjects if subject.origin not in _LAYERS]
        return normalize(replace(paper.record, terms=terms, subjects=subjects), detect=not paper.sources)

    def _claims_behind(self, paper: Paper, record: Record) -> list[Claim]:
        """One per source, with the fields that it won: a correction stays one, and a PDF finds its paper."""
        fields = fields_of(record)
        claims = [
            Claim(
                key=self._key(paper, source.pdf, rank),
                method=source.method,
                source=source.name,
                record=record_of({name: fields[name] for name in source.fields if name in fields}),
                pdf=source.pdf,
                cleared=[name for name in source.fields if name not in fields and source.method == "correction"],
                time=source.time,
            )
            for rank, source in enumerate(paper.sources)
        ]
        explained = {name for source in paper.sources for name in source.fields}
        rest = {name: value for name, value in fields.items() if name not in explained}
        if rest or not claims:
            claims.append(_claim(paper.iri, record_of(rest), self.path))
        return claims[::-1]  # sources are listed best first, and the newest of equals wins

    def _key(self, paper: Paper, pdf: str | None, rank: int) -> str:
        return f"pdf:{pdf}" if pdf and not self.ledger.paper_of(f"pdf:{pdf}") else f"rdf:{paper.iri} {rank}"

    def _update(self, number: int, iri: str, record: Record) -> Status:
        """Claim what the file says of a known paper and no source has said."""
        held = self.ledger.claims(number)
        records = (*(claim.record for claim in held), *self.ledger.records([number]).values())
        known = [fields_of(_public(said)) for said in records]
        news = {name: value for name, value in fields_of(record).items() if all(k.get(name) != value for k in known)}
        if not news:
            return "unchanged"
        earlier = next((fields_of(claim.record) for claim in held if claim.key == f"rdf:{iri}"), {})
        claim = _claim(iri, record_of(earlier | news), self.path)
        self.ledger.put_claim(claim, number)
        place(self.ledger, [claim], "live")
        return "updated"


def _public(record: Record) -> Record:
    return replace(record, authors=[replace(author, email=None) for author in record.authors])


def _claim(iri: str, record: Record, path: Path) -> Claim:
    return Claim(key=f"rdf:{iri}", method="rdf", source=clean(path.name), path=clean(str(path)), record=record)
