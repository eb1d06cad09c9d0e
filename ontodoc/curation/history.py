"""All that was said and decided about a paper, and taking one claim back or bringing it back."""

from msgspec import Struct
from msgspec.structs import replace

from ontodoc.curation.editing import amend, as_it_is
from ontodoc.errors import InputError
from ontodoc.ingest.writing import settle, writing
from ontodoc.ledger import Ledger
from ontodoc.ledger.tables.claims import Status, Version
from ontodoc.record import Claim, Paper, PaperName
from ontodoc.resolve.papers import placing
from ontodoc.resolve.papers.values import moment


class Entry(Struct):
    """A claim with its `number`, or a decision, which has neither. `step` is the step that it is part of."""

    time: str
    status: Status
    summary: str
    step: int | None
    number: int | None = None
    claim: Claim | None = None


def history(ledger: Ledger, name: PaperName) -> list[Entry]:
    """Oldest first."""
    with ledger.snapshot():
        number = ledger.papers.find(name)
        versions, steps = ledger.claims.versions(number), ledger.steps.about(ledger.papers.with_merged(number))
    claimed = {version.step for version in versions}
    entries = [Entry(v.claim.time, v.status, v.claim.source, v.step, v.number, v.claim) for v in versions]
    entries += [
        Entry(step.time, "undone" if step.undone else "standing", step.summary, step.number)
        for step in steps
        if step.number not in claimed
    ]
    return sorted(entries, key=lambda entry: (entry.step or 0, moment(entry.time)))


def take_back(ledger: Ledger, name: PaperName, claim: int) -> Paper:
    """The version before it stands again, if there is one. Adding its file again does not bring it back."""
    with ledger.steps.open("take back", f"took back claim {claim}"), writing(ledger):
        number, version = _version(ledger, name, claim)
        if version.status in ("taken back", "undone"):
            raise InputError(f"claim {claim} is already {version.status}")
        _reelect(ledger, number, ledger.claims.set_flag([claim], "is_retracted", True))
    return as_it_is(ledger, number)


def bring_back(ledger: Ledger, name: PaperName, claim: int) -> Paper:
    """A source's later versions are taken back in its favour, and a correction is made again."""
    with ledger.steps.open("bring back", f"brought back claim {claim}"), writing(ledger):
        number, version = _version(ledger, name, claim)
        if not version.claim.is_source:
            amend(ledger, number, version.claim)
        elif version.status == "standing":
            raise InputError(f"claim {claim} stands already")
        else:
            lineage = (each for each in ledger.claims.versions(number) if each.claim.key == version.claim.key)
            rivals = [each.number for each in lineage if each.number > claim or version.status == "undone"]
            ledger.claims.set_flag(set(rivals) - {claim}, "is_retracted", True)
            ledger.claims.set_flag([claim], "is_retracted", False)
            ledger.claims.set_flag([claim], "is_deleted", False)
            if version.status == "undone":  # the rest of its step stays undone
                placing.reelect(ledger, {version.claim.key})
                ledger.claims.add([(replace(version.claim, time=""), number)])
            _reelect(ledger, number, [version.claim.key])
    return as_it_is(ledger, number)


def _version(ledger: Ledger, name: PaperName, claim: int) -> tuple[int, Version]:
    number = ledger.papers.find(name)
    if not (version := next((each for each in ledger.claims.versions(number) if each.number == claim), None)):
        raise InputError(f"claim {claim} is not in this paper's history")
    return number, version


def _reelect(ledger: Ledger, number: int, keys: list[str]) -> None:
    concerned = placing.reelect(ledger, set(keys))
    settle(ledger)
    placing.regroup(ledger, ledger.claims.papers_of(concerned.union(ledger.claims.source_keys(number))))
