"""The claims that a paper in an RDF file stands for."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ontodoc.ingest.superseding import real_path
from ontodoc.ledger import Ledger, mint
from ontodoc.normalize.records import normalize
from ontodoc.normalize.text import clean, clean_paragraphs
from ontodoc.public import public_record
from ontodoc.record import AMENDMENTS, Claim, Paper, Source, fields_of, record_with
from ontodoc.resolve.papers.bylines import is_within
from ontodoc.resolve.papers.revisions import sameness
from ontodoc.resolve.papers.values import moment


def claims_behind(ledger: Ledger, paper: Paper, path: Path, *, draft: bool) -> list[Claim]:
    """One for each source, with the fields that it won: a correction stays one, and a PDF finds its paper."""
    fields = _stated(paper)
    claims = []
    for rank, source in enumerate(paper.sources):
        is_new_pdf = source.pdf and not ledger.claims.known("key", [f"pdf:{source.pdf}"])
        claims.append(_claim_of(source, f"pdf:{source.pdf}" if is_new_pdf else f"rdf:{paper.iri} {rank}", fields))
    explained = {name for source in paper.sources for name in source.fields}
    rest = {name: value for name, value in fields.items() if name not in explained}
    if rest or not any(claim.is_source for claim in claims):
        claims.append(_claim_of_file(f"rdf:{paper.iri}", rest, path))
    return [replace(claim, is_draft=draft) for claim in claims]


def is_same_paper(ledger: Ledger, number: int, paper: Paper) -> bool:
    """Whether the library's paper with this paper's IRI is the same work. Either may have been corrected since."""
    held = [version.claim for version in ledger.claims.versions(number)]
    fields = _stated(paper)
    for source in paper.sources:
        said = {name: fields.get(name) for name in source.fields}
        for claim in held:
            if source.pdf and source.pdf == claim.pdf:
                return True
            if (
                _is_from(source, claim)
                and _agrees(said, claim)
                and ("title" in said or not claim.is_source or _is_retitled(paper))
            ):
                return True
    shown = ledger.records.stated([number])[number]
    arriving = Claim(key="", method="rdf", source="", record=record_with(fields))
    records = (shown, *(claim.record for claim in held if claim.record.title))
    return any(sameness(replace(arriving, record=record), arriving, is_named_alike=True) for record in records)


def news_in(ledger: Ledger, number: int, paper: Paper, path: Path, *, draft: bool) -> list[Claim]:
    """What a file says of a known paper and the library has not heard: later corrections, and other values."""
    versions = [version for version in ledger.claims.versions(number) if version.status != "undone"]
    current = [version.claim for version in versions if version.status == "standing"]
    fields, news = _stated(paper), []
    shown = (*ledger.records.stated([number]).values(), ledger.records.paper(number).record)
    heard = [fields_of(public_record(record)) for record in (*shown, *(version.claim.record for version in versions))]
    unheard = {name: value for name, value in fields.items() if all(said.get(name) != value for said in heard)}
    for source in paper.sources:
        key = f"rdf:{paper.iri} {mint(repr(source))}"
        if source.method in AMENDMENTS:
            said = {name: fields.get(name) for name in source.fields}
            if not any(_is_from(source, version.claim) and _agrees(said, version.claim) for version in versions):
                news.append(_claim_of(source, key, fields))
        elif not unheard.keys().isdisjoint(source.fields):
            older = (
                c for c in current if c.key.startswith("rdf:") and (c.source, c.method) == (source.name, source.method)
            )
            former = next((claim for claim in older if moment(claim.time) <= moment(source.time)), None)
            news.append(_after(former, _claim_of(source, key, fields), draft))
    explained = {name for source in paper.sources for name in source.fields}
    if rest := {name: value for name, value in unheard.items() if name not in explained}:
        claim = _claim_of_file(f"rdf:{paper.iri} {mint(f'{real_path(str(path))} {draft}')}", rest, path)
        former = next((each for each in current if each.method == "rdf" and each.path == claim.path), None)
        news.append(_after(former, claim, draft))
    is_draft = draft or ledger.papers.state(number) == "draft"
    return [replace(claim, is_draft=is_draft) for claim in news]


def _after(former: Claim | None, claim: Claim, draft: bool) -> Claim:
    """The claim as a new version of a former one. It keeps the fields that it is silent on, as an export may be."""
    if not former or (draft and not former.is_draft):
        return claim
    return replace(claim, key=former.key, record=record_with(fields_of(former.record) | fields_of(claim.record)))


def _stated(paper: Paper) -> dict[str, Any]:
    subjects = [subject for subject in paper.record.subjects if subject.origin in ("given", "confirmed")]
    record = normalize(
        replace(paper.record, subjects=subjects), detect=not paper.sources, keep_lines=bool(paper.sources)
    )
    if paper.sources and paper.record.abstract:  # a person may have typed it
        record.abstract = clean_paragraphs(paper.record.abstract)
    return fields_of(record)


def _claim_of(source: Source, key: str, fields: dict[str, Any]) -> Claim:
    record = record_with({name: fields[name] for name in source.fields if name in fields})
    cleared = [name for name in source.fields if name not in fields and source.method in AMENDMENTS]
    return Claim(
        key=key,
        method=source.method,
        source=source.name,
        record=record,
        pdf=source.pdf,
        cleared=cleared,
        time=source.time,
    )


def _claim_of_file(key: str, fields: dict[str, Any], path: Path) -> Claim:
    return Claim(key=key, method="rdf", source=clean(path.name), path=real_path(str(path)), record=record_with(fields))


def _is_from(source: Source, claim: Claim) -> bool:
    return (source.method, moment(source.time)) == (claim.method, moment(claim.time))


def _agrees(said: dict[str, Any], claim: Claim) -> bool:
    """On the first author, and on the fields that no other source adds to."""
    held = fields_of(public_record(claim.record))
    if "authors" in said and "authors" in held and not is_within(held["authors"][:1], said["authors"] or []):
        return False
    return all(held.get(name) == value for name, value in said.items() if not isinstance(value, list))


def _is_retitled(paper: Paper) -> bool:
    return any(source.method in AMENDMENTS and "title" in source.fields for source in paper.sources)
