"""Reading the reference lists of the library's PDFs."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from ontodoc import workers
from ontodoc.batches import store_as_they_come
from ontodoc.errors import InputError, OntoDocError
from ontodoc.extraction.references import read_references
from ontodoc.ledger import Ledger
from ontodoc.record import Paper, PaperName
from ontodoc.resolve.works.citations import store_lists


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

    def lists() -> Iterator[tuple[str, list[str]]]:
        for pdf, result in zip(pdfs, workers.in_order(_try_reading, map(ledger.pdf_path, pdfs), jobs), strict=True):
            message = None
            if isinstance(result, str):
                report.failures[name := _name_of(ledger, pdf)] = result
                message = f"{name}: {result}"
            else:
                report.pdfs += 1
                report.without_list += not result
                yield pdf, result
            if on_pdf:
                on_pdf(message)

    def store(batch: list[tuple[str, list[str]]]) -> None:
        with ledger.transaction():
            store_lists(ledger, dict(batch))

    store_as_they_come(lists(), store)
    report.entries, report.linked = ledger.citations.counts()
    return report


def _pdfs_to_read(ledger: Ledger, papers: tuple[PaperName, ...], again: bool) -> list[str]:
    numbers = [ledger.papers.find(paper) for paper in papers] or ledger.papers.numbers()
    held = ledger.claims.pdfs(numbers)
    for paper, number in zip(papers, numbers, strict=False):
        if number not in dict(held):
            raise InputError(f"the library has no PDF of '{paper.id if isinstance(paper, Paper) else paper}'")
    done = set() if again else ledger.citations.pdfs_read()
    return [pdf for _, pdf in held if pdf not in done]


def _name_of(ledger: Ledger, pdf: str) -> str:
    paper = ledger.records.paper(ledger.claims.paper_of(f"pdf:{pdf}", current=False) or 0)
    return next((f"{paper.id} ({source.name})" for source in paper.sources if source.pdf == pdf), paper.id)


def _try_reading(pdf: Path) -> list[str] | str:
    """The entries, or what went wrong."""
    try:
        return workers.run(read_references, pdf.read_bytes())
    except FileNotFoundError:
        return "the library's copy of the PDF is missing: add the file again"
    except (OntoDocError, OSError) as error:
        return str(error)
