"""Papers that arrive as RDF: they keep their IRIs, and become the claims that they were derived from."""

import secrets
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from ontodoc.ledger import Ledger
from ontodoc.ledger.database import DEFAULT_BASE
from ontodoc.ledger.derive import fields_of, record_of
from ontodoc.ledger.intake import Outcome, Status
from ontodoc.ledger.writing import OUR_IRI, has_links
from ontodoc.normalize.records import normalize
from ontodoc.normalize.text import clean
from ontodoc.record import Claim, Paper, Record, State
from ontodoc.resolve.papers.placing import adopt, place
from ontodoc.sources.rdf.papers import read_rdf

_LAYERS = {"predicted": "subjects", "topic": "topics"}


def read_claims(path: Path) -> Iterator[Claim]:
    """For printing: one claim per paper."""
    return (_claim(paper.iri, paper.record, path) for paper in read_rdf(path, DEFAULT_BASE).papers)


class Arrival:
    """The papers of one file, on their way into a ledger."""

    def __init__(self, ledger: Ledger, path: Path) -> None:
        self.ledger, self.path = ledger, path
        self.origin = secrets.token_hex(8)
        self.linking: list[str] = []
        self.has_news = False
        self.new: dict[int, Paper] = {}

    def store(self, paper: Paper, state: State) -> Status:
        subjects = [subject for subject in paper.record.subjects if subject.origin not in _LAYERS]
        record = normalize(replace(paper.record, subjects=subjects), detect=not paper.sources)
        if has_links(record):
            self.linking.append(paper.iri)
        if number := self.ledger.by_iri(paper.iri):
            return self._update(number, paper.iri, record)
        self._follow_base(paper)
        self.new[adopt(self.ledger, paper, self._claims_behind(paper, record), state, self.origin)] = paper
        return "added"

    def outcome(self, paper: Paper, status: Status) -> Outcome:
        """Once the batch is settled, since the paper may have turned out to be a known one."""
        sql = "SELECT id, iri, state FROM papers WHERE number = ?"
        id_, iri, state = self.ledger.db.execute(sql, [self.ledger.by_iri(paper.iri)]).fetchone()
        status = "joined" if status == "added" and iri != paper.iri else status
        return Outcome(str(self.path), "removed" if state == "removed" else status, id_)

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
        """Once all the papers are stored, since one may name another that came after it."""
        for number in filter(None, map(self.ledger.by_iri, self.linking if self.has_news else ())):
            self.ledger.index_links(number, self.ledger.records([number])[number])

    def _follow_base(self, paper: Paper) -> None:
        """A new library that is given another's export goes on minting IRIs as that one did."""
        ours = paper.sources and not self.has_news and OUR_IRI.fullmatch(paper.iri)
        if ours and not self.ledger.setting("base") and not self.ledger.value("SELECT 1 FROM papers"):
            self.ledger.set_setting("base", ours["base"])
        self.has_news = True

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
        shown = self.ledger.paper(number).record
        records = (*(claim.record for claim in held), *self.ledger.records([number]).values(), shown)
        known = [fields_of(_public(said)) for said in records]
        news = {name: value for name, value in fields_of(record).items() if all(k.get(name) != value for k in known)}
        if not news:
            return "unchanged"
        earlier = next((fields_of(claim.record) for claim in held if claim.key == f"rdf:{iri}"), {})
        claim = _claim(iri, record_of(earlier | news), self.path)
        claim.companion = next(said.key for said in held if said.method != "correction")
        place(self.ledger, [claim], "live")
        return "updated"


def _public(record: Record) -> Record:
    return replace(record, authors=[replace(author, email=None) for author in record.authors])


def _claim(iri: str, record: Record, path: Path) -> Claim:
    return Claim(key=f"rdf:{iri}", method="rdf", source=clean(path.name), path=clean(str(path)), record=record)
