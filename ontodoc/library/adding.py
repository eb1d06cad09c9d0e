"""Bringing papers into a library."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from ontodoc.batches import TRANSACTION, batched, store_as_they_come
from ontodoc.errors import OntoDocError
from ontodoc.files import replacing
from ontodoc.ledger import Change, digest
from ontodoc.ledger.intake import Intake, Listener, Outcome, Report, Status
from ontodoc.library.core import LibraryCore
from ontodoc.normalize.text import clean, storable
from ontodoc.record import Claim, Paper, Record, State, Subject
from ontodoc.resolve.agents import mentions as agents
from ontodoc.resolve.papers import placing as papers
from ontodoc.sources.reading import CHUNK, Reading, Settings, complete, predict, weight
from ontodoc.sources.targets import Target, absolute, claims_of, expand, failure, is_rdf, is_unread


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
        report = Report(listener=on_outcome)
        state: State = "draft" if draft else "live"
        settings = Settings(reader, self.models, keep_pdfs=True, jobs=jobs, scheduler=scheduler)
        items = (item for target in targets for item in ([target] if isinstance(target, Record) else expand([target])))
        for is_graph, run in groupby(items, lambda item: isinstance(item, Path) and is_rdf(item)):
            if is_graph:
                for path in run:
                    self._add_rdf(Path(str(path)), state, report)
            else:
                self._add_claims((claim for item in run for claim in self._claims_of(item)), state, report, settings)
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
        report = Report(listener=on_outcome)
        settings = Settings(models=self.models, keep_pdfs=True, jobs=jobs)
        self._add_claims(claims, "draft" if draft else "live", report, settings)
        return report

    def withdraw(self, keys: Iterable[str]) -> int:
        """Take back the claims whose sources have deleted them. Returns how many the library had."""
        with self.writing():
            return sum(self.ledger.withdraw(clean(key)) for key in keys)

    def _claims_of(self, item: Path | str | Record) -> Iterable[Claim]:
        if isinstance(item, Record):
            return [Claim(key=f"record:{digest(repr(item)):x}", method="jsonl", source="Python", record=item)]
        return claims_of(item, rules=self.path / "rules")

    def _add_claims(self, claims: Iterable[Claim], state: State, report: Report, settings: Settings) -> None:
        stamps: dict[str, str] = {}
        readings = self._usable(complete(self._not_yet_read(claims, stamps, report), settings), report)
        store = partial(self._store, state=state, stamps=stamps, report=report)
        store_as_they_come(readings, store, lambda reading: weight(reading.claim))

    def _not_yet_read(self, claims: Iterable[Claim], stamps: dict[str, str], report: Report) -> Iterator[Claim]:
        """Pass over the PDFs that are as they were when last read."""
        for claim in claims:
            if is_unread(claim) and (path := Path(claim.path or "").absolute()).is_file():
                file = path.stat()
                stamp = f"{file.st_size} {file.st_mtime_ns} {file.st_ctime_ns}"
                known = self.ledger.db.execute(
                    "SELECT id, state, pdf FROM files JOIN claims ON key = 'pdf:' || pdf"
                    " JOIN papers ON papers.number = paper WHERE path = ? AND stamp = ?",
                    (storable(str(path)), stamp),
                ).fetchone()
                if known and not claim.companion and self._pdf_file(known[2]).exists():
                    status: Status = "removed" if known[1] == "removed" else "unchanged"
                    report.note(Outcome(claim.path or "", status, known[0]))
                    continue
                stamps[storable(str(path))] = stamp
            yield claim

    def _usable(self, readings: Iterable[Reading], report: Report) -> Iterator[Reading]:
        """Those that did not fail, each once its PDF is on disk."""
        for claim, predicted, pdf in readings:
            if error := claim.record.error or _emptiness(claim):
                report.note(Outcome(claim.path or claim.source, "failed", error=error))
                continue
            if pdf and claim.pdf and not (copy := self._pdf_file(claim.pdf)).exists():
                with replacing(copy) as stream:
                    stream.write(pdf)
            yield Reading(claim, predicted)

    def _store(self, batch: list[Reading], state: State, stamps: dict[str, str], report: Report) -> None:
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
            deleted = self.withdraw(key for key, withdrawn in last_word.items() if withdrawn)
        report.deleted += deleted
        self._predicted = {}
        if len(intake.news) >= CHUNK:
            self._while_adding()
        for outcome in outcomes:
            report.note(outcome)

    def _add_rdf(self, path: Path, state: State, report: Report) -> None:
        from ontodoc.sources.rdf.claims import Arrival
        from ontodoc.sources.rdf.papers import read_rdf

        try:
            found = read_rdf(path, self.ledger.base)
        except (OntoDocError, OSError) as error:
            report.note(Outcome(str(path), "failed", error=failure(path, error).record.error))
            return
        arrival = Arrival(self.ledger, path)
        for batch in batched(found.papers, TRANSACTION):
            with self.ledger.transaction():
                statuses = [arrival.store(paper, state) for paper in batch]
                self._imported = arrival.take_new()
                self._settle()
                arrival.keep_inferences(self._imported)
                outcomes = list(map(arrival.outcome, batch, statuses))
            self._imported = {}
            for outcome in outcomes:
                report.note(outcome)
        with self.ledger.transaction():
            arrival.link()
            report.statements += self.ledger.add_statements("user", found.statements)

    def _follow(self, changes: list[Change]) -> None:
        agents.assign(self.ledger, changes, self._imported)
        exported = {number for number, paper in self._imported.items() if paper.sources}  # their own predictions stand
        reworded = [
            change
            for change in changes
            if change.state != "merged"
            and change.number not in exported
            and (change.before is None or _text(change.before) != _text(change.record))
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
