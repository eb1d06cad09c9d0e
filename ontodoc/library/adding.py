"""Bringing papers into a library."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from ontodoc.errors import OntoDocError
from ontodoc.files import replacing
from ontodoc.ledger import Change, digest
from ontodoc.ledger.intake import Intake, Outcome, Report
from ontodoc.library.core import LibraryCore
from ontodoc.normalize.text import clean, storable
from ontodoc.record import Claim, Paper, Record, State, Subject
from ontodoc.resolve import agents, papers
from ontodoc.sources.reading import CHUNK, Reading, Settings, complete, predict
from ontodoc.sources.targets import Target, absolute, claims_of, expand, failure, is_rdf, is_unread

Listener = Callable[[Outcome], None]

BATCH = 2000
BATCH_SECONDS = 1.0  # so that slow sources, too, are saved as they come


class Adding(LibraryCore):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._predicted: dict[tuple[str | None, str | None], list[Subject]] = {}  # for the batch being stored
        self._imported: dict[int, Paper] = {}

    def add(
        self,
        *targets: Target | Record,
        reader: str = "pdfium",
        jobs: int | None = None,
        scheduler: str | None = None,
        draft: bool = False,
        on_outcome: Listener | None = None,
    ) -> Report:
        """Add PDFs, folders, saved pages, bibliographies, JSON lines, RDF, URLs, DOIs, arXiv ids or Records.

        What cannot be read is in the report's `failures`, and the rest goes on. Drafts stay out of the graph until
        they are confirmed. `on_outcome` hears of each paper once it is on disk.
        """
        report = Report()
        note = partial(_tell, report, on_outcome)
        state: State = "draft" if draft else "live"
        settings = Settings(reader, self.models, keep_pdfs=True, jobs=jobs, scheduler=scheduler)
        items = (item for target in targets for item in ([target] if isinstance(target, Record) else expand([target])))
        for is_graph, run in groupby(items, lambda item: isinstance(item, Path) and is_rdf(item)):
            if is_graph:
                report.statements += sum(self._add_rdf(path, state, note) for path in run if isinstance(path, Path))
            else:
                self._add_claims((claim for item in run for claim in self._claims_of(item)), state, note, settings)
        self._after_adding()
        return report

    def add_claims(
        self,
        claims: Iterable[Claim],
        *,
        jobs: int | None = None,
        draft: bool = False,
        on_outcome: Listener | None = None,
    ) -> Report:
        """Add what a reader of your own has found."""
        report = Report()
        settings = Settings(models=self.models, keep_pdfs=True, jobs=jobs)
        self._add_claims(claims, "draft" if draft else "live", partial(_tell, report, on_outcome), settings)
        return report

    def withdraw(self, keys: Iterable[str]) -> int:
        """Take back the claims whose sources have deleted them. Returns how many the library had."""
        with self.writing():
            return sum(self.ledger.withdraw(clean(key)) for key in keys)

    def _claims_of(self, item: Path | str | Record) -> Iterable[Claim]:
        if isinstance(item, Record):
            return [Claim(key=f"record:{digest(repr(item)):x}", method="jsonl", source="Python", record=item)]
        return claims_of(item, rules=self.path / "rules")

    def _add_claims(self, claims: Iterable[Claim], state: State, note: Listener, settings: Settings) -> None:
        stamps: dict[str, str] = {}
        batch: list[Reading] = []
        started = time.monotonic()
        try:
            for reading in complete(self._not_yet_read(claims, stamps, note), settings):
                claim = reading.claim
                if error := claim.record.error or _emptiness(claim):
                    note(Outcome(claim.path or claim.source, "failed", error=error))
                    continue
                self._keep_pdf(reading)
                batch.append(reading._replace(pdf=None))
                if len(batch) == BATCH or time.monotonic() - started > BATCH_SECONDS:
                    full, batch = batch, []
                    self._store(full, state, stamps, note)
                    started = time.monotonic()
        finally:
            if batch:
                self._store(batch, state, stamps, note)

    def _not_yet_read(self, claims: Iterable[Claim], stamps: dict[str, str], note: Listener) -> Iterator[Claim]:
        """Pass over the PDFs that are as they were when last read."""
        for claim in claims:
            if is_unread(claim) and (path := Path(claim.path or "").absolute()).is_file():
                status = path.stat()
                stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                known = self.ledger.db.execute(
                    "SELECT id, state, pdf FROM files JOIN claims ON key = 'pdf:' || pdf"
                    " JOIN papers ON papers.number = paper WHERE path = ? AND stamp = ?",
                    (storable(str(path)), stamp),
                ).fetchone()
                if known and not claim.companion and self._pdf_file(known[2]).exists():
                    note(Outcome(claim.path or "", "removed" if known[1] == "removed" else "unchanged", known[0]))
                    continue
                stamps[storable(str(path))] = stamp
            yield claim

    def _keep_pdf(self, reading: Reading) -> None:
        if reading.pdf and reading.claim.pdf and not (copy := self._pdf_file(reading.claim.pdf)).exists():
            with replacing(copy) as stream:
                stream.write(reading.pdf)

    def _store(self, batch: list[Reading], state: State, stamps: dict[str, str], note: Listener) -> None:
        claims = [reading.claim for reading in batch if not reading.claim.withdrawn]
        last_word = {reading.claim.key: reading.claim.withdrawn for reading in batch}
        self._predicted = {_text(claim.record): predicted for claim, predicted, _ in batch}
        with self.ledger.transaction():
            for claim in claims:
                claim.path = claim.path and storable(absolute(claim.path) if claim.pdf else claim.path)
                if claim.pdf and (stamp := stamps.pop(claim.path or "", None)):
                    self.ledger.db.execute("REPLACE INTO files VALUES (?, ?, ?)", (claim.path, stamp, claim.pdf))
            self._advise([claim for claim in claims if claim.pdf])
            intake = Intake(self.ledger, claims)
            papers.place(self.ledger, intake.news, state)
            self._settle()
            outcomes = intake.outcomes()
            self.withdraw(key for key, withdrawn in last_word.items() if withdrawn)
        self._predicted = {}
        if len(intake.news) >= CHUNK:
            self._while_adding()
        for outcome in outcomes:
            note(outcome)

    def _add_rdf(self, path: Path, state: State, note: Listener) -> int:
        """Returns how many statements that are no paper's were new."""
        from ontodoc.graph.reading import read_rdf
        from ontodoc.sources.rdf import Arrival

        try:
            found = read_rdf(path, self.ledger.base)
        except (OntoDocError, OSError) as error:
            note(Outcome(str(path), "failed", error=failure(path, error).record.error))
            return 0
        arrival = Arrival(self.ledger, path)
        while batch := list(islice(found.papers, BATCH)):
            with self.ledger.transaction():
                statuses = [arrival.store(paper, state) for paper in batch]
                self._imported = arrival.take_new()
                self._settle()
                arrival.keep_inferences(self._imported)
                outcomes = list(map(arrival.outcome, batch, statuses))
            self._imported = {}
            for outcome in outcomes:
                note(outcome)
        with self.ledger.transaction():
            arrival.link()
            return self.ledger.add_statements("user", found.statements)

    def _follow(self, changes: list[Change]) -> None:
        agents.assign(self.ledger, changes, self._imported)
        reworded = [
            change
            for change in changes
            if change.state != "merged" and (change.before is None or _text(change.before) != _text(change.record))
        ]
        unseen = [change.record for change in reworded if _text(change.record) not in self._predicted]
        known = self._predicted | dict(zip(map(_text, unseen), predict(unseen, self.models), strict=True))
        self.ledger.set_inferences("subjects", {change.number: known[_text(change.record)] for change in reworded})
        super()._follow(changes)


def _text(record: Record) -> tuple[str | None, str | None]:
    return record.title, record.abstract


def _emptiness(claim: Claim) -> str | None:
    if claim.record.title or claim.companion or claim.record.doi or claim.withdrawn:
        return None
    return "no header found" if claim.pdf else "the record has no title"


def _tell(report: Report, listener: Listener | None, outcome: Outcome) -> None:
    report.note(outcome)
    if listener:
        listener(outcome)
