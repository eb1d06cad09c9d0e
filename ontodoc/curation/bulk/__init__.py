"""Correcting many papers in one step."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ontodoc.batches import batched
from ontodoc.curation.editing import amend
from ontodoc.curation.typed import correction
from ontodoc.errors import InputError, NotFoundError
from ontodoc.ingest.writing import writing
from ontodoc.ledger import Ledger
from ontodoc.record import Claim, Paper, PaperName, Record, fields_of, gist

_BATCH = 500  # papers in a transaction


class Request(NamedTuple):
    """`changes` gives those of `Library.edit`, once it has the paper as it is now."""

    place: str
    paper: PaperName
    changes: Callable[[Paper], Mapping[str, Any]]


class Difference(NamedTuple):
    paper: str  # its id
    title: str | None
    field: str
    before: Any
    after: Any


@dataclass
class Corrections:
    """What a bulk correction changed, or in a dry run would change. One `undo` of its `step` takes all back."""

    differences: list[Difference] = field(default_factory=list)
    corrected: int = 0
    unchanged: int = 0
    failures: list[str] = field(default_factory=list)  # each with its place and its cause
    notices: list[str] = field(default_factory=list)
    step: int | None = None


def correct_papers(ledger: Ledger, numbers: list[int], changes: Mapping[str, Any], *, dry_run: bool) -> Corrections:
    """The same changes for each. Changes that would suit no paper are refused at once."""
    correction(changes, Record())
    ids = ledger.papers.ids(numbers)
    requests = (Request(ids[number], ids[number], lambda _: changes) for number in dict.fromkeys(numbers))
    return correct(
        ledger, requests, f"corrected {', '.join(changes)} of {len(ids):,} papers", Corrections(), dry_run=dry_run
    )


def correct(
    ledger: Ledger, requests: Iterable[Request], summary: str, done: Corrections, *, dry_run: bool
) -> Corrections:
    """A request that is refused changes nothing of its paper, and the others go on."""
    places: dict[int, str] = {}
    with ledger.steps.open("edit", "") as step:
        step.summary = step.summary or summary
        for batch in batched(requests, _BATCH):
            with nullcontext() if dry_run else writing(ledger):
                for request in batch:
                    try:
                        number, claim = _prepared(ledger, request, places, done)
                    except (InputError, NotFoundError) as error:
                        done.failures.append(f"{request.place}: {error}")
                        continue
                    if claim and not dry_run:
                        amend(ledger, number, claim)
    done.step = step.number
    return done


def _prepared(ledger: Ledger, request: Request, places: dict[int, str], done: Corrections) -> tuple[int, Claim | None]:
    """The paper and its correction, if that makes a difference."""
    number = ledger.papers.find(request.paper)
    paper = ledger.records.paper(number)
    if not paper.sources:
        raise InputError(f"{paper.id} has no source left")
    if not (changes := request.changes(paper)):
        done.unchanged += 1
        return number, None
    if places.setdefault(number, request.place) != request.place:
        raise InputError(f"{paper.id} is already corrected by {places[number]}")
    claim = correction(changes, stated := ledger.records.stated([number])[number])
    before, after = fields_of(stated), fields_of(claim.record) | dict.fromkeys(claim.cleared)
    differences = [
        Difference(paper.id, stated.title, name, before.get(name), value)
        for name, value in after.items()
        if _differs(name, before.get(name), value)
    ]
    done.differences += differences
    done.corrected, done.unchanged = done.corrected + bool(differences), done.unchanged + (not differences)
    return number, claim if differences else None


def _differs(name: str, before: Any, after: Any) -> bool:
    """A subject is the same whoever gave it."""
    return gist(before or "") != gist(after or "") if name == "subjects" else (before or None) != (after or None)
