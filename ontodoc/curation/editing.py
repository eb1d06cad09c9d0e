"""Correcting papers, and taking them in and out of the graph."""

import secrets
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from msgspec.structs import replace

from ontodoc.curation.typed import correction
from ontodoc.errors import ConflictError, InputError
from ontodoc.ingest.writing import settle, writing
from ontodoc.ledger import Ledger
from ontodoc.ledger.events import Concerned
from ontodoc.record import HEADER, Claim, Paper, PaperName, Record, fields_of, record_with
from ontodoc.resolve.papers import placing
from ontodoc.resolve.papers.values import derive, moment
from ontodoc.search.index import Index


def create(ledger: Ledger, values: Mapping[str, Any], *, draft: bool) -> Paper:
    """Like any source's claim it goes through matching, so it may join a paper that the library has."""
    claim = correction(values, Record())
    if not claim.record.title:
        raise InputError("a paper needs a title")
    key = f"manual:{secrets.token_hex(8)}"
    claim = replace(
        claim, key=key, method="manual", source="entered by hand", cleared=[], is_draft=draft, time=_time([])
    )
    with ledger.steps.open("add", f"entered {claim.record.title}"), writing(ledger):
        placing.place(ledger, [claim])
    return ledger.records.paper(ledger.claims.paper_of(key) or 0)


def edit(ledger: Ledger, name: PaperName, changes: Mapping[str, Any], revision: int | None) -> Paper:
    with ledger.steps.open("edit", "") as step, writing(ledger):
        number, paper = _editable(ledger, name, revision)
        claim = correction(changes, ledger.records.stated([number])[number])
        step.summary = (
            step.summary or f"corrected {', '.join([*fields_of(claim.record), *claim.cleared])} of {described(paper)}"
        )
        amend(ledger, number, claim)
    return as_it_is(ledger, number)


def confirm(ledger: Ledger, name: PaperName, changes: Mapping[str, Any] | None, revision: int | None) -> Paper:
    """Vouch for the header that was read off a PDF, and for each shown value that a draft would otherwise displace."""
    with ledger.steps.open("confirm", "") as step, writing(ledger):
        number, paper = _editable(ledger, name, revision)
        step.summary = step.summary or f"confirmed {described(paper)}"
        if changes:
            paper = edit(ledger, paper, changes, None)
            number = ledger.papers.find(paper)
        _check_publishable(paper)
        shown = fields_of(ledger.records.stated([number])[number])
        read = {field for source in paper.sources if source.method == "extraction" for field in source.fields}
        claims = ledger.claims.standing([number])[number]
        reviewed = fields_of(
            derive([each._replace(claim=replace(each.claim, is_draft=False)) for each in claims]).record
        )
        vouched = (read & {*HEADER, "keywords"}) | {field for field in shown if reviewed.get(field) != shown[field]}
        record = record_with({field: shown[field] for field in vouched})
        amend(ledger, number, Claim(key="", method="confirmation", source="confirmation", record=record))
        ledger.claims.set_flag(ledger.claims.flagged([number], "is_draft"), "is_draft", False)
    return as_it_is(ledger, number)


def publish(ledger: Ledger, numbers: list[int]) -> None:
    """Nobody has looked at these drafts, so one that has a live twin only fills that paper's gaps."""
    with ledger.steps.open("publish", f"published {len(numbers):,} draft{'s' * (len(numbers) != 1)}"), writing(ledger):
        for paper in ledger.records.papers(numbers):
            _check_publishable(paper)
        drafts = {number for number, state in ledger.papers.states(numbers).items() if state == "draft"}
        unamended = drafts.difference(ledger.claims.amended(drafts))
        placing.regroup(ledger, ledger.matches.matching_other_papers(unamended), joining=unamended)
        settle(ledger)
        drafts = {number for number, state in ledger.papers.states(drafts).items() if state == "draft"}
        ledger.claims.set_flag(ledger.claims.flagged(drafts, "is_draft"), "is_draft", False)


def publish_confident(ledger: Ledger) -> int:
    with ledger.transaction():
        publish(ledger, numbers := ledger.reviews.confident())
    Index(ledger).catch_up()
    return len(numbers)


def remove(ledger: Ledger, name: PaperName) -> Paper:
    with ledger.steps.open("remove", "") as step, writing(ledger):
        number, paper = _editable(ledger, name, None)
        step.summary = step.summary or f"removed {described(paper)}"
        ledger.papers.set_removed(number, True)
    return as_it_is(ledger, number)


def restore(ledger: Ledger, name: PaperName) -> Paper:
    """Also a paper that its repository has deleted."""
    with ledger.steps.open("restore", "") as step, writing(ledger):
        number, paper = _editable(ledger, name, None)
        step.summary = step.summary or f"restored {described(paper)}"
        ledger.papers.set_removed(number, False)
        if all(each.is_deleted for each in ledger.claims.standing([number])[number] if each.claim.is_source):
            ledger.claims.set_flag(ledger.claims.flagged([number], "is_deleted"), "is_deleted", False)
    return as_it_is(ledger, number)


def amend(ledger: Ledger, number: int, claim: Claim) -> None:
    """Store a correction or a confirmation as the paper's latest, unless it says nothing."""
    if claim.cleared or fields_of(claim.record):
        key, time = f"{claim.method}:{secrets.token_hex(8)}", _time(ledger.claims.current(number))
        ledger.steps.log(Concerned(number))
        ledger.claims.add([(replace(claim, key=key, time=time, is_draft=False), number)])


def as_it_is(ledger: Ledger, number: int) -> Paper:
    """A correction or a change of state can make a paper meet its twin, and merge into it."""
    return ledger.records.paper(ledger.papers.survivor(number))


def described(paper: Paper) -> str:
    return f"{paper.id} ({paper.record.title or 'untitled'})"


def _time(claims: Iterable[Claim]) -> str:
    """Corrections rank by time, also across libraries. So a new one comes after all others, whatever the clock says."""
    latest = max((moment(claim.time) for claim in claims), default=datetime.min.replace(tzinfo=UTC))
    time = max(datetime.now(UTC), min(latest, datetime(9000, 1, 1, tzinfo=UTC)) + timedelta(milliseconds=1))
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _editable(ledger: Ledger, name: PaperName, revision: int | None) -> tuple[int, Paper]:
    paper = ledger.records.paper(number := ledger.papers.find(name))
    if revision not in (None, paper.revision):
        raise ConflictError("someone else has changed this paper since it was shown to you")
    if not paper.sources:
        raise InputError(f"{paper.id} has no source left: 'ontodoc history {paper.id}' lists what can be brought back")
    return number, paper


def _check_publishable(paper: Paper) -> None:
    if paper.state == "removed":
        raise InputError(f"{described(paper)} was removed: restore it first")
    if paper.state == "draft" and not paper.record.title and any(source.pdf for source in paper.sources):
        raise InputError(f"{paper.id} has no title yet: give it one first")
