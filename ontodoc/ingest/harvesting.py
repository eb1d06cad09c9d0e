"""Harvesting sites and OAI-PMH repositories into a library."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harvest.entry import HarvestError
from ontodoc.batches import store_as_they_come
from ontodoc.errors import InputError
from ontodoc.ingest.pipeline import Pipeline, running
from ontodoc.ingest.report import Listener, Outcome, Report
from ontodoc.ledger import Ledger
from ontodoc.normalize.dates import parse_date
from ontodoc.sources.harvests import Batch, Harvester, pdf_checkpoint
from ontodoc.sources.items import Failure, PdfFile


@dataclass
class Harvest(Report):
    """`complete` says that the end of the source was reached. `papers` stays empty, since a harvest can be huge."""

    complete: bool = False

    def note(self, outcome: Outcome) -> None:
        super().note(outcome)
        self.papers.clear()


def harvest(
    ledger: Ledger,
    url: str,
    *,
    set: str | None = None,
    from_: str | None = None,
    until: str | None = None,
    prefix: str | None = None,
    jobs: int | None = None,
    on_outcome: Listener | None = None,
    on_message: Callable[[str], None] | None = None,
    **options: Any,
) -> Harvest:
    """`options` are the fields of Harvester."""
    arguments = {"set": set, "metadataPrefix": prefix, **_date_range(from_, until)}
    oai = {name: value for name, value in arguments.items() if value} or None
    harvester = Harvester(url, ledger.folder, ledger.checkpoint, on_message or (lambda _: None), oai, **options)
    with running(ledger, "harvest", f"harvested {url}", report := Harvest(listener=on_outcome), jobs=jobs) as pipeline:
        try:
            store_as_they_come(
                harvester.batches(), lambda batches: _store(pipeline, batches), lambda batch: len(batch.items)
            )
        except HarvestError as error:
            report.fail(Failure(url, str(error)))
    report.complete = harvester.is_complete
    return report


def _store(pipeline: Pipeline, batches: list[Batch]) -> None:
    """The checkpoints come after the items, so a kill between the two only makes the next run read some again."""
    items = [item for batch in batches for item in batch.items]
    failures = len(pipeline.report.failures)
    pipeline.add_items(items)
    failed = {failure.source for failure in pipeline.report.failures[failures:]}
    kept = [item for item in items if isinstance(item, PdfFile) and item.source not in failed]
    checkpoints = {name: value for batch in batches for name, value in batch.checkpoints.items()}
    pipeline.ledger.set_checkpoints(checkpoints | {pdf_checkpoint(pdf.source): "yes" for pdf in kept})
    for pdf in kept:  # the library has its own copy now
        Path(pdf.location).unlink(missing_ok=True)


def _date_range(start: str | None, end: str | None) -> dict[str, str]:
    """The protocol takes days or seconds, and refuses a range that mixes them."""
    dates = {name: _datestamp(text, name) for name, text in (("from", start), ("until", end)) if text}
    if len(dates) == 2 and len(dates["from"]) != len(dates["until"]):
        times = {"from": "T00:00:00Z", "until": "T23:59:59Z"}
        dates = {name: date if "T" in date else date + times[name] for name, date in dates.items()}
    if len(dates) == 2 and dates["from"] > dates["until"]:
        raise InputError(f"the range from {start} until {end} is empty")
    return dates


def _datestamp(text: str, name: str) -> str:
    day = parse_date(text)
    if not day or len(day) < 10:
        raise InputError(f"{name}: '{text}' is not a day such as 2024-03-17 or a time such as 2024-03-17T09:30:00Z")
    return text if re.fullmatch(rf"{day}T\d\d:\d\d:\d\dZ", text) else day
