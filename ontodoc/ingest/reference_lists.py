"""Catching up on the PDFs of which only the header has been read."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from ontodoc import workers
from ontodoc.batches import batched, store_as_they_come
from ontodoc.errors import InputError, OntoDocError
from ontodoc.extraction.references.parsing import parse_reference
from ontodoc.ledger import Ledger
from ontodoc.record import Contents, Paper, PaperName, Record
from ontodoc.resolve.works.citations import store_contents
from ontodoc.sources.preparing.pdfs import read_body


class LinkReport(Struct):
    """What one run read, and what the library then holds."""

    pdfs: int = 0
    without_list: int = 0
    failures: dict[str, str] = {}  # causes, by the paper's id and its PDF's name
    entries: int = 0
    linked: int = 0


def link(
    ledger: Ledger,
    papers: tuple[PaperName, ...],
    again: bool,
    jobs: int | None,
    on_pdf: Callable[[str | None], None] | None,
) -> LinkReport:
    pdfs, report = _pdfs_to_read(ledger, papers, again), LinkReport()

    def lists() -> Iterator[Contents]:
        for pdf, result in zip(pdfs, workers.in_order(_try_reading, map(ledger.pdf_path, pdfs), jobs), strict=True):
            message = None
            if isinstance(result, str):
                report.failures[name := _name_of(ledger, pdf)] = result
                message = f"{name}: {result}"
            else:
                report.pdfs += 1
                if not result[0].references:
                    report.without_list += 1
                    message = f"{_name_of(ledger, pdf)}: no reference list was found"
                yield Contents(pdf, result[0].references, result[1])
            if on_pdf:
                on_pdf(message)

    def store(batch: list[Contents]) -> None:
        with ledger.transaction():
            store_contents(ledger, batch)

    store_as_they_come(lists(), store, lambda each: 1 + len(each.references))
    report.entries, report.linked = ledger.citations.counts()
    return report


def parse_stored_entries(ledger: Ledger) -> None:
    """Format 1 kept entries only as printed."""
    for names in batched(ledger.citations.names(), 20):
        lists = {name: [record.text or "" for _, record in ledger.citations.records(name) or ()] for name in names}
        store_contents(ledger, (Contents(name, list(map(parse_reference, lists[name])), None) for name in names))


def _pdfs_to_read(ledger: Ledger, papers: tuple[PaperName, ...], again: bool) -> list[str]:
    numbers = [ledger.papers.find(paper) for paper in papers] or ledger.papers.numbers()
    held = ledger.claims.pdfs(numbers)
    for paper, number in zip(papers, numbers, strict=False):
        if number not in dict(held):
            raise InputError(f"the library has no PDF of '{paper.id if isinstance(paper, Paper) else paper}'")
    done = set() if again else ledger.texts.pdfs_read()
    return [pdf for _, pdf in held if pdf not in done]


def _name_of(ledger: Ledger, pdf: str) -> str:
    paper = ledger.records.paper(ledger.claims.paper_of(f"pdf:{pdf}", current=False) or 0)
    return next((f"{paper.id} ({source.name})" for source in paper.sources if source.pdf == pdf), paper.id)


def _try_reading(pdf: Path) -> tuple[Record, list[str]] | str:
    """Its body and its pages, or what went wrong."""
    try:
        return workers.run(read_body, pdf.read_bytes())
    except FileNotFoundError:
        return "the library's copy of the PDF is missing: add the file again"
    except (OntoDocError, OSError) as error:
        return str(error)
