"""Harvesting sites and OAI-PMH repositories into a library."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ontodoc.batches import store_as_they_come
from ontodoc.errors import InputError
from ontodoc.ledger.intake import Listener, Outcome, Report
from ontodoc.library.adding import Adding
from ontodoc.normalize.dates import parse_date

if TYPE_CHECKING:
    from ontodoc.sources.harvests import Step


@dataclass
class Harvest(Report):
    """`complete` says that the end of the source was reached. `papers` stays empty, since a harvest can be huge."""

    complete: bool = False

    def note(self, outcome: Outcome) -> None:
        super().note(outcome)
        self.papers.clear()


class Harvesting(Adding):
    def harvest(
        self,
        url: str,
        *,
        pdfs: bool = False,
        limit: int | None = None,
        delay: float | None = None,
        set: str | None = None,
        from_: str | None = None,
        until: str | None = None,
        prefix: str | None = None,
        full: bool = False,
        jobs: int | None = None,
        on_outcome: Listener | None = None,
        on_message: Callable[[str], None] | None = None,
    ) -> Harvest:
        """Crawl result pages, or list an OAI-PMH endpoint's records, going on from where the last run stopped.

        `set`, `from_`, `until` and `prefix` are OAI-PMH's. What ends a harvest early is among its `failures`.
        """
        from harvest.entry import HarvestError
        from ontodoc.sources.harvests import Run

        arguments = {"set": set, "metadataPrefix": prefix, **_date_range(from_, until)}
        oai = {name: value for name, value in arguments.items() if value} or None
        run = Run(url, self.path, self.ledger.setting, on_message or (lambda _: None), oai, pdfs, limit, delay, full)
        report = Harvest(listener=on_outcome)
        try:
            store = partial(self._store_steps, report=report, jobs=jobs)
            store_as_they_come(run.steps(), store, lambda step: len(step.claims))
        except HarvestError as error:
            report.note(Outcome(url, "failed", error=str(error)))
        self._after_adding()
        report.complete = run.is_complete
        return report

    def _store_steps(self, steps: list["Step"], report: Harvest, jobs: int | None) -> None:
        from ontodoc.sources.harvests import pdf_checkpoint

        claims = [claim for step in steps for claim in step.claims]
        downloads = {claim.path: claim.source for claim in claims if claim.path}
        checkpoints = {name: value for step in steps for name, value in step.checkpoints.items()}
        kept = []

        def hear(outcome: Outcome) -> None:
            if outcome.paper and outcome.source in downloads:
                kept.append(outcome.source)
            report.note(outcome._replace(source=downloads.get(outcome.source, outcome.source)))

        report.deleted += self.add_claims(claims, jobs=jobs, on_outcome=hear).deleted
        with self.ledger.transaction():
            for name, value in (checkpoints | {pdf_checkpoint(downloads[path]): "yes" for path in kept}).items():
                self.ledger.set_setting(name, value)
        for path in kept:  # the library has its own copy now
            Path(path).unlink(missing_ok=True)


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
