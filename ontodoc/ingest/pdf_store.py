"""The library's own copies of PDFs, and its memory of the files that they came from."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from ontodoc import workers
from ontodoc.errors import OntoDocError
from ontodoc.files import replacing
from ontodoc.ingest.report import Outcome, Report
from ontodoc.ledger import Ledger
from ontodoc.normalize.text import storable
from ontodoc.record import Claim, Record
from ontodoc.resolve.header_corrector import HeaderCorrector
from ontodoc.sources.items import Item, PdfFile, absolute
from ontodoc.sources.preparing import ClassifiedClaim


class PdfStore:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._stamps: dict[str, str] = {}  # of the files being read, by path

    def without_unchanged(self, items: Iterable[Item], report: Report) -> Iterator[Item]:
        """Pass over the PDFs that are as they were when last read."""
        for item in items:
            if (
                isinstance(item, PdfFile)
                and not item.is_temporary
                and (path := Path(item.location).absolute()).is_file()
            ):
                file = path.stat()
                name, stamp = storable(str(path)), f"{file.st_size} {file.st_mtime_ns} {file.st_ctime_ns}"
                if not item.companion and (outcome := self._unchanged(item, self.ledger.claims.pdf_at(name, stamp))):
                    report.note(outcome)
                    continue
                self._stamps[name] = stamp
            yield item

    def keep(self, read: ClassifiedClaim) -> ClassifiedClaim:
        """Put a PDF on disk before the ledger names it, and mend its header. That may parse it, so not in a write."""
        claim = read.claim
        if claim.pdf:
            if not (copy := self.ledger.pdf_path(claim.pdf)).exists() and read.pdf:
                with replacing(copy) as stream:
                    stream.write(read.pdf)
            claim.path = claim.path and storable(absolute(claim.path))
            claim.is_draft = not claim.record.title
            HeaderCorrector(self.ledger).correct(claim.record, partial(_byline_region, copy))
        return read._replace(pdf=None) if read.pdf else read

    def note_files(self, claims: Iterable[Claim]) -> None:
        read = ((claim.path, claim.pdf) for claim in claims if claim.pdf and claim.path)
        self.ledger.claims.note_files(
            (path, stamp, pdf) for path, pdf in read if (stamp := self._stamps.pop(path, None))
        )

    def _unchanged(self, file: PdfFile, pdf: str | None) -> Outcome | None:
        known = self.ledger.claims.known("key", [f"pdf:{pdf}"]) if pdf and self.ledger.pdf_path(pdf).exists() else []
        if not known or any(claim.awaits_review for claim in known):
            return None
        (id_,) = self.ledger.papers.ids([known[0].paper]).values()
        return Outcome(file.location, "removed" if known[0].state in ("removed", "empty") else "unchanged", id_)


def _byline_region(pdf: Path, record: Record) -> list[str]:
    from ontodoc.extraction.header.byline_region import byline_region

    try:
        return workers.run(byline_region, pdf, record, seconds=10)
    except (OntoDocError, OSError):  # the reading stands as it is
        return []
