"""Who cites whom."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from ontodoc import workers
from ontodoc.batches import store_as_they_come
from ontodoc.errors import InputError, OntoDocError
from ontodoc.ledger import AMONG, Change, among
from ontodoc.library.core import LibraryCore, PaperName
from ontodoc.record import Paper


class Reference(NamedTuple):
    """An entry of a paper's reference list, and the library's paper that it cites, if any."""

    text: str
    paper: Paper | None


class LinkReport(Struct):
    """What one run read, and what the library then holds."""

    pdfs: int = 0
    without_list: int = 0
    failures: dict[str, str] = {}  # causes, by the paper's id and its PDF's name
    entries: int = 0
    linked: int = 0


class Citations(LibraryCore):
    def link(
        self,
        *papers: PaperName,
        again: bool = False,
        jobs: int | None = None,
        on_pdf: Callable[[str | None], None] | None = None,
    ) -> LinkReport:
        """Read the reference lists of these papers' PDFs, or of all, and link their entries to the papers they cite.

        A PDF is read once, unless `again` is set; papers that arrive later are linked as they are added.
        `on_pdf` hears of each PDF, with a message if it could not be read.
        """
        pdfs = self._pdfs_to_read(papers, again)
        report = LinkReport()

        def lists() -> Iterator[tuple[str, list[str]]]:
            for pdf, result in zip(pdfs, workers.in_order(_try_reading, map(self._pdf_file, pdfs), jobs), strict=True):
                message = None
                if isinstance(result, str):
                    report.failures[name := self._name_of(pdf)] = result
                    message = f"{name}: {result}"
                else:
                    report.pdfs += 1
                    report.without_list += not result
                    yield pdf, result
                if on_pdf:
                    on_pdf(message)

        store_as_they_come(lists(), self._store_lists)
        report.entries, report.linked = self.ledger.db.execute(
            "SELECT count(*), count(cited) FROM reference_entries JOIN claims ON key = 'pdf:' || pdf"
            " JOIN papers ON papers.number = paper WHERE state = 'live'"
        ).fetchone()
        return report

    def references(self, paper: PaperName) -> list[Reference]:
        """A paper's reference list, as `link` read it."""
        from ontodoc.resolve.works.citations import entries_of

        with self.ledger.snapshot():
            entries = entries_of(self.ledger, self._number(paper))
            cited = self.ledger.papers_by_number(number for _, number in entries if number)
        return [Reference(text, cited[number] if number else None) for text, number in entries]

    def _follow(self, changes: list[Change]) -> None:
        if self.ledger.value("SELECT 1 FROM reference_lists"):
            from ontodoc.resolve.works.citations import follow

            follow(self.ledger, changes)
        super()._follow(changes)

    def _pdfs_to_read(self, papers: tuple[PaperName, ...], again: bool) -> list[str]:
        numbers = [self._number(paper) for paper in papers] or self.ledger.numbers()
        sql = f"SELECT paper, substr(key, 5) FROM claims WHERE paper {AMONG} AND key GLOB 'pdf:*' ORDER BY number"
        held = self.ledger.db.execute(sql, [among(numbers)]).fetchall()
        for paper, number in zip(papers, numbers, strict=False):
            if number not in dict(held):
                raise InputError(f"the library has no PDF of '{paper.id if isinstance(paper, Paper) else paper}'")
        done = set() if again else set(self.ledger.column("SELECT pdf FROM reference_lists"))
        return [pdf for _, pdf in held if pdf not in done]

    def _store_lists(self, lists: list[tuple[str, list[str]]]) -> None:
        from ontodoc.resolve.works.citations import store

        with self.writing():
            store(self.ledger, dict(lists))

    def _name_of(self, pdf: str) -> str:
        paper = self.ledger.paper(self.ledger.paper_of(f"pdf:{pdf}") or 0)
        return next((f"{paper.id} ({source.name})" for source in paper.sources if source.pdf == pdf), paper.id)


def _try_reading(pdf: Path) -> list[str] | str:
    """The entries, or what went wrong."""
    from ontodoc.extraction.references import read_references

    try:
        return workers.run(read_references, pdf.read_bytes())
    except FileNotFoundError:
        return "the library's copy of the PDF is missing: add the file again"
    except (OntoDocError, OSError) as error:
        return str(error)
