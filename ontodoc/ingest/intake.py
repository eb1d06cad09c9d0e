"""What each arriving claim is to the ledger: a repeat, a new version of a claim, or a new source."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ontodoc.doubt import reasons
from ontodoc.ingest.report import Outcome, Status
from ontodoc.ingest.superseding import real_path
from ontodoc.ledger import Ledger, digest, mint
from ontodoc.ledger.hashes import claim_digest, origin_of
from ontodoc.ledger.tables.claims import Known
from ontodoc.record import Claim
from ontodoc.resolve.papers.revisions import sameness
from ontodoc.sources.preparing import ClassifiedClaim


class Verdict(NamedTuple):
    """The claim has its lasting key by now. "added" stands for any new source, until it has its paper."""

    claim: Claim
    status: Status
    source: str
    untitled: str | None
    warning: str | None

    @property
    def is_news(self) -> bool:
        return self.status != "unchanged"


class Intake:
    """Use it inside a transaction."""

    def __init__(self, ledger: Ledger, *, draft: bool) -> None:
        self.ledger, self.draft = ledger, draft
        self._renamed = ("", "")  # the key that the last claim came with and the one that it got, for its PDFs
        self._real_path = lru_cache(1)(real_path)

    def sort(self, items: list[ClassifiedClaim]) -> list[Verdict]:
        """No two of the claims may have one address."""
        claims, verdicts = self.ledger.claims, []
        digests = [claim_digest(item.claim) for item in items]
        keys = [
            f"entry:{mint(f'{item.claim.source} {said}')}" if item.claim.is_entry else item.claim.key
            for item, said in zip(items, digests, strict=True)
        ]
        self._last_paper = self.ledger.papers.last_number()
        self._by_key = _grouped(
            claims.known("key", keys + [item.supersedes for item in items if item.supersedes]), "key"
        )
        self._by_digest = _grouped(claims.known("digest", digests), "digest")
        self._by_origin = _grouped(
            claims.known("origin", (digest(item.claim.key) for item in items if not item.claim.is_entry)), "origin"
        )
        self._arriving: dict[int, Claim] = {}  # this batch's new entries, by digest
        self._taken = set(self._by_key)
        for item, said, key in zip(items, digests, keys, strict=True):
            claim, came_with, source = item.claim, item.claim.key, item.claim.path or item.claim.source
            claim.is_draft |= self.draft
            if claim.companion == self._renamed[0]:
                claim.companion = self._renamed[1]
            if claim.is_entry:
                claim.key, claim.path = key, claim.path and self._real_path(claim.path)
                status = self._sort_entry(claim, said, item.supersedes)
            else:
                status = self._sort_addressed(claim, said)
            if not claim.pdf:
                self._renamed = came_with, claim.key
            verdicts.append(Verdict(claim, status, source, item.remark, item.warning))
        return verdicts

    def delete(self, keys: Iterable[str]) -> int:
        """Note that repositories have deleted these records. Returns how many the library had."""
        known = self.ledger.claims.known("origin", map(digest, keys))
        return len(
            self.ledger.claims.set_flag((claim.number for claim in known if claim.is_current), "is_deleted", True)
        )

    def outcomes(self, verdicts: list[Verdict]) -> list[Outcome]:
        """Once the news is stored and settled."""
        papers = self.ledger.claims.papers_of((verdict.claim.key for verdict in verdicts), current=False)
        ids, states = self.ledger.papers.ids(papers.values()), self.ledger.papers.states(papers.values())
        news = {verdict.claim.key for verdict in verdicts if verdict.status == "added"}
        older = (paper for paper in papers.values() if paper <= self._last_paper)
        known = set(self.ledger.claims.papers_of(set(self.ledger.claims.source_keys(*older)) - news).values())
        outcomes = []
        for claim, status, source, untitled, warning in verdicts:
            paper = papers[claim.key]
            if status == "added":
                status = "joined" if paper in known else status
                known.add(paper)
            status = "removed" if states[paper] in ("removed", "empty") else status
            untitled = untitled if status == "added" else None
            doubts = tuple(reasons(claim.record)) if status == "added" and not untitled else ()
            outcomes.append(Outcome(source, status, ids[paper], None, untitled, warning, doubts))
        return outcomes

    def _sort_entry(self, claim: Claim, said: int, supersedes: str | None) -> Status:
        """An entry has no address of its own, so it is known by what it says."""
        if former := next((known for known in self._by_key[supersedes] if known.is_current), None):
            return self._as_version_of(former, claim)
        origin = origin_of(claim)
        for known in sorted(self._by_digest[said], key=lambda known: (known.origin != origin, known.awaits_review)):
            if origin is not None and known.origin == origin:
                return self._as_repeat_of(known, claim)
            twin = self.ledger.claims.version(known.number).claim
            if twin.is_entry and _is_copy(claim, twin):
                if claim.path and not _is_still_there(twin.path):
                    self.ledger.claims.relocate(known.number, claim)
                return self._as_repeat_of(known, claim)
            if twin.is_entry and known.is_current:
                claim.companion = claim.companion or known.key
        if earlier := self._arriving.get(said):
            if earlier.path == claim.path or _is_copy(claim, earlier):
                claim.key = earlier.key
                return "unchanged"
            claim.companion = claim.companion or earlier.key
        self._arriving.setdefault(said, claim)
        return self._as_new_source(claim)

    def _sort_addressed(self, claim: Claim, said: int) -> Status:
        """A PDF's hash, a URL or an OAI identifier. Only the hash proves that it is the same work."""
        known = self._by_origin[origin_of(claim)]
        if repeated := next((each for each in known if each.digest == said and not each.is_deleted), None):
            return self._as_repeat_of(repeated, claim)
        current = [each for each in known if each.is_current]
        for each in sorted(current, key=lambda each: each.awaits_review != self.draft):
            former = self.ledger.claims.version(each.number).claim
            if claim.pdf and not each.is_draft:  # a copy under another name must not rename it
                claim.source = former.source
            if claim.pdf or sameness(former, claim, is_named_alike=True, has_address=True):
                if each.is_draft or not self.draft:
                    return self._as_version_of(each, claim)
                claim.companion = claim.companion or each.key
        if claim.pdf and known:
            claim.key = known[0].key
            return "unchanged"
        claim.address = claim.key
        status = self._as_new_source(claim)
        claim.address = None if claim.key == claim.address else claim.address
        return status

    def _as_repeat_of(self, known: Known, claim: Claim) -> Status:
        """It is news only if it now comes reviewed, or with the entry or the page that links to it."""
        is_reviewed = known.awaits_review and not claim.is_draft
        companion = claim.pdf and claim.companion
        is_linked = companion and (known.key, companion) not in self.ledger.matches.ties([known.key])
        if known.is_current and (is_reviewed or is_linked):
            return self._as_version_of(known, claim)
        claim.key = known.key
        return "unchanged"

    def _as_version_of(self, known: Known, claim: Claim) -> Status:
        """A draft stays one, whoever adds it again, and what has been published stays so."""
        claim.address = None if claim.is_entry or claim.key == known.key else claim.key
        claim.key = known.key
        claim.is_draft = bool(known.is_draft) and (claim.is_draft or not known.awaits_review)
        return "updated"

    def _as_new_source(self, claim: Claim) -> Status:
        if claim.key in self._taken:
            keys = (f"{claim.key} {number}" for number in count(2))
            claim.key = next(
                key for key in keys if key not in self._taken and not self.ledger.claims.known("key", [key])
            )
        self._taken.add(claim.key)
        return "added"


def _is_copy(claim: Claim, twin: Claim) -> bool:
    """Of two entries that say the same: a file that was moved, copied or uploaded again is no further source."""
    return claim.source == twin.source or claim.method == twin.method == "jsonl"


def _is_still_there(path: str | None) -> bool:
    return bool(path and ("://" in path or Path(path).exists()))


def _grouped(claims: list[Known], by: str) -> dict[object, list[Known]]:
    groups = defaultdict(list)
    for claim in claims:
        groups[getattr(claim, by)].append(claim)
    return groups
