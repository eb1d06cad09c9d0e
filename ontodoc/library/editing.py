"""Looking at papers, correcting them, and taking them in and out of the graph."""

import secrets
from collections.abc import Iterator, Mapping
from typing import Any

from ontodoc.errors import ConflictError
from ontodoc.ledger.derive import HEADER, fields_of, record_of
from ontodoc.library.core import LibraryCore, PaperName
from ontodoc.record import Claim, Paper, Record, State


class Editing(LibraryCore):
    def count(self, state: State = "live") -> int:
        return self.ledger.count(state)

    def papers(self, state: State = "live") -> Iterator[Paper]:
        """The papers in one state, oldest first."""
        return self.ledger.papers(self.ledger.numbers(state))

    def show(self, paper: PaperName) -> Paper:
        return self.ledger.paper(self._number(paper))

    def claims(self, paper: PaperName) -> list[Claim]:
        """What each source says about a paper, losing values included."""
        return self.ledger.claims(self._number(paper))

    def edit(
        self,
        paper: PaperName,
        changes: Mapping[str, Any] | None = None,
        *,
        revision: int | None = None,
        **fields: Any,
    ) -> Paper:
        """Correct fields or Dublin Core properties, as in `edit(paper, title="…", year=2008)`. None empties one.

        With the `revision` that was shown to the editor, a change made since then raises ConflictError.
        """
        from ontodoc.sources.corrections import correction

        with self.writing():
            number = self._unchanged(paper, revision)
            self._correct(number, *correction({**(changes or {}), **fields}, self.ledger.records([number])[number]))
        return self._as_it_is(number)

    def confirm(self, paper: PaperName, *, revision: int | None = None) -> Paper:
        """Publish a paper and vouch for what was read off its PDF, which makes it training data."""
        with self.writing():
            number = self._unchanged(paper, revision)
            shown = self.ledger.paper(number)
            extracted = {name for source in shown.sources if source.method == "extraction" for name in source.fields}
            vouched = extracted & {*HEADER, "keywords"}
            self._correct(number, record_of({k: v for k, v in fields_of(shown.record).items() if k in vouched}), [])
            self.ledger.set_state(number, "live")
        return self._as_it_is(number)

    def publish(self, *papers: PaperName) -> None:
        """Put drafts in the graph as they are."""
        with self.writing():
            for paper in papers:
                self.ledger.set_state(self._number(paper), "live")

    def remove(self, paper: PaperName) -> Paper:
        """Take a paper out of the graph. Adding its sources again does not bring it back; `restore` does."""
        with self.writing():
            number = self._number(paper)
            self.ledger.set_state(number, "removed")
        return self._as_it_is(number)

    def restore(self, paper: PaperName) -> Paper:
        with self.writing():
            number = self._number(paper)
            self.ledger.restore(number)
        return self._as_it_is(number)

    def reprocess(self, paper: PaperName, *, reader: str = "pdfium") -> Paper:
        """Read a paper's PDFs again, with today's model. Corrections stand."""
        from ontodoc import workers
        from ontodoc.resolve.papers.placing import place
        from ontodoc.sources.reading import Settings, read_pdf

        shown = self.show(paper)
        settings = Settings(reader, self.models, keep_pdfs=True)
        claims = [
            workers.run(read_pdf, claim, self._pdf_file(claim.pdf), settings).claim
            for claim in self.claims(shown)
            if claim.pdf and self._pdf_file(claim.pdf).exists()
        ]
        with self.writing():
            place(self.ledger, claims, shown.state)
        return self.show(shown)

    def _as_it_is(self, number: int) -> Paper:
        """A correction or a change of state can make a paper meet its twin, and merge into it."""
        return self.show(self.ledger.paper(number))

    def _unchanged(self, paper: PaperName, revision: int | None) -> int:
        number = self._number(paper)
        if revision not in (None, self.ledger.value("SELECT revision FROM papers WHERE number = ?", number)):
            raise ConflictError("someone else has changed this paper since it was shown to you")
        return number

    def _correct(self, number: int, record: Record, cleared: list[str]) -> None:
        if cleared or fields_of(record):
            key = f"correction:{secrets.token_hex(8)}"
            claim = Claim(key=key, method="correction", source="correction", record=record, cleared=cleared)
            self.ledger.put_claim(claim, number)
