"""What became of each thing that was offered to a library."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from ontodoc.sources.items import Failure

Status = Literal["added", "joined", "updated", "unchanged", "removed", "failed"]


class Outcome(NamedTuple):
    """`joined`: a new source for a known paper. `removed`: its paper was removed, and stays so."""

    source: str
    status: Status
    paper: str | None = None  # its id
    error: str | None = None
    untitled: str | None = None  # why a PDF that became a draft has no title
    warning: str | None = None  # why only the header of a PDF was read
    doubts: tuple[str, ...] = ()  # why what was read off an added PDF is doubtful


Listener = Callable[[Outcome], None]


@dataclass
class Report:
    """The outcomes of one call, summed up. Everything that it reports is on disk."""

    counts: Counter[Status] = field(default_factory=Counter)
    papers: list[str] = field(default_factory=list)
    failures: list[Outcome] = field(default_factory=list)
    untitled: int = 0  # of the added papers: drafts whose PDF has no readable title
    doubtful: int = 0  # of the other added papers
    doubts: Counter[str] = field(default_factory=Counter)  # their reasons
    statements: int = 0  # new triples that are no paper's record
    deleted: int = 0  # records that their repository has withdrawn
    step: int | None = None  # the number by which `undo` takes it all back, if anything changed
    notices: list[str] = field(default_factory=list)  # of what was left out, though nothing failed
    passed_over: list[Path] = field(default_factory=list)  # the files in folders that are of no known kind
    listener: Listener | None = field(default=None, repr=False, compare=False)

    def note(self, outcome: Outcome) -> None:
        self.counts[outcome.status] += 1
        self.untitled += outcome.status == "added" and bool(outcome.untitled)
        self.doubtful += bool(outcome.doubts)
        self.doubts.update(outcome.doubts)
        if outcome.paper:
            self.papers.append(outcome.paper)
        else:
            self.failures.append(outcome)
        if self.listener:
            self.listener(outcome)

    def fail(self, failure: Failure) -> None:
        self.note(Outcome(failure.source, "failed", error=failure.cause))

    def __str__(self) -> str:
        wording = {"joined": "joined to known papers", "removed": "left removed"}
        if self.untitled:
            wording["added"] = f"added ({self.untitled:,} as untitled draft{'s' * (self.untitled > 1)})"
        parts = [f"{count:,} {wording.get(status, status)}" for status, count in self.counts.items()]
        parts += [f"{self.statements:,} other statements"] * bool(self.statements)
        if others := len(self.passed_over):
            parts.append(f"{others:,} other file{'s' * (others > 1)} passed over")
        deletions = f", {self.deleted:,} deleted by the repository" * bool(self.deleted)
        return (", ".join(parts) or "nothing new") + deletions
