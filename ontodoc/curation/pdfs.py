"""Giving a paper a PDF, and reading its PDFs again."""

from pathlib import Path

from msgspec.structs import replace

from ontodoc.curation.editing import as_it_is, described
from ontodoc.errors import InputError
from ontodoc.ingest.pdf_store import PdfStore
from ontodoc.ingest.writing import keep_contents, writing
from ontodoc.ledger import Ledger
from ontodoc.ledger.events import Concerned
from ontodoc.ledger.hashes import claim_digest
from ontodoc.record import Paper, PaperName
from ontodoc.resolve.papers.placing import place
from ontodoc.sources.items import Failure, PdfFile
from ontodoc.sources.preparing import ClassifiedClaim, Settings
from ontodoc.sources.preparing.pdfs import read_in_worker


def attach(ledger: Ledger, name: PaperName, pdf: Path) -> Paper:
    """What is read off the PDF ranks below every other source, so it only fills the paper's gaps."""
    ledger.papers.find(name)
    claim = (read := _read(ledger, PdfFile.at(pdf), "pdfium", whole=True)).claim
    with ledger.steps.open("attach", "") as step, writing(ledger):
        paper = ledger.records.paper(number := ledger.papers.find(name))
        step.summary = step.summary or f"attached {claim.source} to {described(paper)}"
        if (holder := ledger.claims.paper_of(claim.key)) not in (None, number):
            other = described(ledger.records.paper(holder or 0))
            raise InputError(f"{pdf} is already the PDF of {other}: merge the two papers, or take that claim back")
        if not (keys := ledger.claims.source_keys(number)):
            raise InputError(f"{paper.id} has no source left to attach a PDF to")
        if not holder:
            ledger.steps.log(Concerned(number))
            ledger.matches.tie(((key, claim.key) for key in keys), "same")
            is_draft = all(each.is_draft for each in ledger.claims.current(number) if each.is_source)
            keep_contents(ledger, [read.contents])
            place(ledger, [replace(claim, is_draft=is_draft)])
            ledger.claims.note_files([(claim.path or "", "", claim.pdf or "")])
    return as_it_is(ledger, number)


def reprocess(ledger: Ledger, name: PaperName, reader: str) -> Paper:
    paper, readings = ledger.records.paper(number := ledger.papers.find(name)), {}
    for claim in ledger.claims.current(number):
        if claim.pdf and (copy := ledger.pdf_path(claim.pdf)).exists():
            file = PdfFile(str(copy), claim.source, is_temporary=True)
            readings[claim.key] = _read(ledger, file, reader, whole=False).claim.record
    with ledger.steps.open("add", f"read the PDF of {described(paper)} again"), writing(ledger):
        held = [claim for claim in ledger.claims.current(ledger.papers.survivor(number)) if claim.key in readings]
        again = [replace(claim, record=readings[claim.key], companion=None, time="") for claim in held]
        place(ledger, [new for old, new in zip(held, again, strict=True) if claim_digest(old) != claim_digest(new)])
    return as_it_is(ledger, number)


def _read(ledger: Ledger, pdf: PdfFile, reader: str, *, whole: bool) -> ClassifiedClaim:
    read = read_in_worker(pdf, Settings(reader, ledger.folder / "models", keep_pdfs=True, whole=whole))
    if isinstance(read, Failure):
        raise InputError(f"{read.source}: {read.cause}")
    return PdfStore(ledger).keep(read)
