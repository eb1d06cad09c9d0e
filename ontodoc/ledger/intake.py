"""What became of each thing that was offered to the ledger."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.writing import Ledger, claim_digest
from ontodoc.record import Claim

Status = Literal["added", "joined", "updated", "unchanged", "removed", "failed"]


class Outcome(NamedTuple):
    """`joined`: a new source for a known paper. `removed`: its paper was removed, and stays so."""

    source: str
    status: Status
    paper: str | None = None  # its id
    error: str | None = None


Listener = Callable[[Outcome], None]


@dataclass
class Report:
    """The outcomes of one call, summed up. Everything that it reports is on disk."""

    counts: Counter[Status] = field(default_factory=Counter)
    papers: list[str] = field(default_factory=list)
    failures: list[Outcome] = field(default_factory=list)
    statements: int = 0  # new triples that are no paper's record
    deleted: int = 0  # records that their repository has withdrawn
    listener: Listener | None = field(default=None, repr=False, compare=False)

    def note(self, outcome: Outcome) -> None:
        self.counts[outcome.status] += 1
        if outcome.paper:
            self.papers.append(outcome.paper)
        else:
            self.failures.append(outcome)
        if self.listener:
            self.listener(outcome)

    def __str__(self) -> str:
        wording = {"joined": "joined to known papers", "removed": "left removed"}
        parts = [f"{count:,} {wording.get(status, status)}" for status, count in self.counts.items()]
        parts += [f"{self.statements:,} other statements"] * bool(self.statements)
        deletions = f", {self.deleted:,} deleted by the repository" * bool(self.deleted)
        return (", ".join(parts) or "nothing new") + deletions


class Intake:
    """One batch of claims, sorted into what the ledger has and what is news. Make it inside the transaction."""

    def __init__(self, ledger: Ledger, claims: list[Claim]) -> None:
        self.ledger = ledger
        self.last_paper = ledger.value("SELECT max(number) FROM papers") or 0
        digests = list(map(claim_digest, claims))
        sql = "SELECT key, iif(withdrawn, NULL, digest) FROM claims WHERE {} " + AMONG
        stored = dict(ledger.db.execute(sql.format("key"), [among(claim.key for claim in claims)]))
        # A line's key comes from its file's path, so a copy of the file is known only by what it says.
        twins = {said: key for key, said in ledger.db.execute(sql.format("digest"), [among(digests)])}
        coming = {claim.key: said for claim, said in zip(claims, digests, strict=True)}
        self.entries: list[tuple[str, str, Status]] = []
        news = {}
        for claim, said in zip(claims, digests, strict=True):
            twin = twins.get(said, claim.key)
            is_copy = claim.method == "jsonl" and claim.key not in stored and coming.get(twin, said) == said
            key = twin if is_copy else claim.key
            status: Status = "unchanged"
            if key == claim.key and (stored.get(key) != said or self._finds_its_companion(claim)):
                status = "updated" if key in stored else "added"
                stored[key], twins[said], news[key] = said, key, claim
            self.entries.append((claim.path or claim.source, key, status))
        self.news = list(news.values())

    def _finds_its_companion(self, claim: Claim) -> bool:
        """As when a PDF was added first, and the page that links to it now."""
        return bool(claim.companion) and self.ledger.paper_of(claim.companion or "") != self.ledger.paper_of(claim.key)

    def outcomes(self) -> list[Outcome]:
        """Once the news is stored."""
        rows = self.ledger.db.execute(
            f"SELECT key, paper, id, state FROM claims JOIN papers ON papers.number = paper WHERE key {AMONG}",
            [among(key for _, key, _ in self.entries)],
        )
        papers = {key: paper for key, *paper in rows}
        outcomes, counted = [], set()
        for source, key, status in self.entries:
            number, id_, state = papers[key]
            if status == "added" and (number <= self.last_paper or number in counted):
                status = "joined"
            if status == "added":
                counted.add(number)
            outcomes.append(Outcome(source, "removed" if state == "removed" else status, id_))
        return outcomes
