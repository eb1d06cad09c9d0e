"""Changing the ledger. Each change marks its papers, and `settle` derives their records once per transaction."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from msgspec import json

from ontodoc.ledger.database import AMONG, among, now
from ontodoc.ledger.derive import derive
from ontodoc.ledger.hashes import digest, handles, mint
from ontodoc.ledger.reading import INVERSES, Reader, decode_record, decode_sources
from ontodoc.record import Claim, Record, State, Subject

OUR_IRI = re.compile(r"(?P<base>.*/)paper/(?P<id>[0-9a-f]{12})")
_LINKING = {*INVERSES, *INVERSES.values()}


class Change(NamedTuple):
    """A paper whose record or state has just changed. One that was merged away has an empty record."""

    number: int
    id: str
    state: str  # draft, live, removed or merged
    record: Record
    before: Record | None  # None for a new paper


def claim_digest(claim: Claim) -> int:
    return digest(json.encode((claim.method, claim.record, claim.pdf, claim.cleared)))


def has_links(record: Record) -> bool:
    return any(value.iri for name in record.terms.keys() & _LINKING for value in record.terms[name])


class Ledger(Reader):
    """The truth of a library. Write inside `transaction()`, and call `settle()` before it ends."""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self.db.in_transaction:
            yield
            return
        self._unsettled: dict[int, list[Claim] | None] = {}  # a new paper's claims need not be read back
        self._touched: set[int] = set()
        self._restated: set[str] = set()
        with super().transaction():
            self._base, self._now = self.base, now()
            yield
            self._stamp()

    def create_paper(self, seed: str, state: State, *, iri: str | None = None) -> int:
        """A paper with no claims yet. Its IRI is minted from the seed unless it comes with one."""
        ids: Iterable[str] = (mint(f"{seed}#{attempt}") for attempt in count())
        if iri:
            ours = OUR_IRI.fullmatch(iri)
            ids = [ours["id"], mint(iri)] if ours else [mint(iri)]
        for id_ in ids:
            cursor = self.db.execute(
                "INSERT OR IGNORE INTO papers (id, iri, state, published) VALUES (?, ?, ?, ?)",
                (id_, iri or f"{self._base}paper/{id_}", state, state == "live"),
            )
            if cursor.rowcount and cursor.lastrowid:
                self._unsettled[cursor.lastrowid] = []
                return cursor.lastrowid
        raise ValueError(f"{iri} is already a paper")

    def put_claim(self, claim: Claim, paper: int) -> None:
        """Store a claim, in place of any with its key."""
        claim.time = claim.time or self._now
        replaced = self.db.execute("DELETE FROM claims WHERE key = ? RETURNING paper", [claim.key]).fetchall()
        self.mark(former for (former,) in replaced)
        self.db.execute(
            "INSERT INTO claims (key, paper, digest, claim) VALUES (?, ?, ?, ?)",
            (claim.key, paper, claim_digest(claim), json.encode(claim)),
        )
        if (held := self._unsettled.setdefault(paper, None)) is not None:
            held.append(claim)
        elif claim.method != "correction" and self.value("SELECT withdrawn FROM papers WHERE number = ?", paper):
            self.restore(paper)

    def move_claim(self, key: str, paper: int) -> None:
        self.mark([paper, *self.column("SELECT paper FROM claims WHERE key = ?", key)])
        self.db.execute("UPDATE claims SET paper = ? WHERE key = ?", (paper, key))

    def withdraw(self, key: str) -> bool:
        """A source has deleted its record. The paper goes too, unless another source stands for it."""
        papers = self.column("UPDATE claims SET withdrawn = 1 WHERE key = ? AND NOT withdrawn RETURNING paper", key)
        self.mark(papers)
        for paper in papers:
            standing = self.column("SELECT key FROM claims WHERE paper = ? AND NOT withdrawn", paper)
            if all(claim.method == "correction" for claim in self.claims(paper) if claim.key in standing):
                self.db.execute(
                    "UPDATE papers SET state = 'removed', withdrawn = 1 WHERE number = ? AND state != 'removed'",
                    [paper],
                )
                self._touch_neighbours(paper)
        return bool(papers)

    def set_state(self, paper: int, state: State) -> None:
        """Also brings back a paper that was merged away, for its claims to be moved to."""
        self.touch(self.column("SELECT merged_into FROM papers WHERE number = ? AND state = 'merged'", paper))
        self.db.execute(
            "UPDATE papers SET state = ?1, published = published OR ?1 = 'live', withdrawn = 0, merged_into = NULL"
            " WHERE number = ?2",
            (state, paper),
        )
        self.mark([paper])
        self._touch_neighbours(paper)

    def restore(self, paper: int) -> None:
        """Undo a removal: a paper that was never live becomes a draft again."""
        self.set_state(paper, "live" if self.value("SELECT published FROM papers WHERE number = ?", paper) else "draft")

    def merge(self, loser: int, survivor: int) -> None:
        """Give one paper's claims and links to another. Its IRI keeps leading there."""
        self._touch_neighbours(loser)
        for statement in (
            "UPDATE claims SET paper = ?2 WHERE paper = ?1",
            "UPDATE papers SET state = 'merged', merged_into = ?2 WHERE number = ?1 OR merged_into = ?1",
            "UPDATE OR REPLACE links SET paper = ?2 WHERE paper = ?1",
            "UPDATE OR REPLACE links SET target = ?2 WHERE target = ?1",
            "DELETE FROM links WHERE paper = ?2 AND target = ?2",
        ):
            self.db.execute(statement, (loser, survivor))
        self.db.execute("DELETE FROM inferences WHERE paper = ?", [loser])
        self.mark([loser, survivor])

    def set_links(self, paper: int, term: str, targets: Iterable[int]) -> None:
        """Replace the links of one kind, a key of INVERSES, that OntoDoc found for a paper."""
        found = "FROM links WHERE paper = ? AND term = ? AND NOT stated"
        old, new = set(self.column(f"SELECT target {found}", paper, term)), set(targets) - {paper}
        if new != old:
            self.db.execute(f"DELETE {found}", (paper, term))
            self.db.executemany("INSERT INTO links VALUES (?, ?, ?, 0)", [(paper, term, target) for target in new])
            self.touch([paper, *(new ^ old)])

    def index_links(self, paper: int, record: Record) -> None:
        """Note which of the library's papers a record's own relations name, so that they follow those papers' fate."""
        self._touch_neighbours(paper)
        self.db.execute("DELETE FROM links WHERE (paper = ?1 AND stated = 1) OR (target = ?1 AND stated = 2)", [paper])
        for term, inverse in INVERSES.items():
            for name in (term, inverse):
                others = {self.by_iri(value.iri) for value in record.terms.get(name, ()) if value.iri} - {None, paper}
                rows = [(paper, term, other, 1) if name == term else (other, term, paper, 2) for other in others]
                self.db.executemany("INSERT INTO links VALUES (?, ?, ?, ?)", rows)
                self.touch(other for other in others if other)

    def set_inferences(self, layer: str, subjects: Mapping[int, list[Subject]]) -> None:
        """Replace what one model inferred for these papers."""
        sql = f"SELECT paper, subjects FROM inferences WHERE layer = ? AND paper {AMONG}"
        old = dict(self.db.execute(sql, (layer, among(subjects))))
        encoded = ((paper, layer, json.encode(found)) for paper, found in subjects.items())
        changed = [row for row in encoded if row[2] != old.get(row[0], b"[]")]
        self.db.executemany("INSERT OR REPLACE INTO inferences VALUES (?, ?, ?)", changed)
        self.touch(paper for paper, _, _ in changed)

    def add_statements(self, layer: str, triples: Iterable[str]) -> int:
        """Keep N-Triples lines with no blank nodes. Returns how many were new."""
        added = 0
        for triple in triples:
            subject = triple[1 : triple.index(">")]
            row = (subject, layer, triple.strip())
            if self.db.execute("INSERT OR IGNORE INTO statements VALUES (?, ?, ?)", row).rowcount:
                self._restated.add(subject)
                added += 1
        return added

    def drop_statements(self, layer: str) -> None:
        self._restated.update(self.column("DELETE FROM statements WHERE layer = ? RETURNING subject", layer))

    def mark(self, papers: Iterable[int]) -> None:
        """These papers' records must be derived again."""
        self._unsettled |= dict.fromkeys(papers)

    def touch(self, papers: Iterable[int]) -> None:
        """These papers look different in the graph though their records stand, as when an author is merged."""
        self._touched.update(papers)

    def settle(self) -> list[Change]:
        """Derive the records of the papers marked since the last call."""
        unsettled, self._unsettled = self._unsettled, {}
        rows = self.db.execute(
            f"SELECT number, id, state, record, sources FROM papers LEFT JOIN records ON paper = number"
            f" WHERE number {AMONG} ORDER BY number",
            [among(unsettled)],
        ).fetchall()
        changes, records, stale, fresh = [], [], [], []
        for number, id_, state, old_record, old_sources in rows:
            record, sources = derive(unsettled[number] or self.claims(number))
            before = decode_record(old_record) if old_record else None
            if before is not None:
                stale += [(handle, number) for handle in handles(before, decode_sources(old_sources))]
            if has_links(record) or (before and has_links(before)):
                self.index_links(number, record)
            fresh += [(handle, number) for handle in handles(record, sources)]
            records.append((number, json.encode(record), json.encode(sources)))
            changes.append(Change(number, id_, state, record, before))
        self.db.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", records)
        self.db.executemany("DELETE FROM handles WHERE handle = ? AND paper = ?", stale)
        self.db.executemany("INSERT OR IGNORE INTO handles VALUES (?, ?)", sorted(fresh))
        self.db.execute(f"UPDATE papers SET revision = revision + 1 WHERE number {AMONG}", [among(unsettled)])
        self.touch(unsettled)
        return changes

    def _touch_neighbours(self, paper: int) -> None:
        sql = "SELECT target FROM links WHERE paper = ? UNION SELECT paper FROM links WHERE target = ?"
        self.touch(self.column(sql, paper, paper))

    def _stamp(self) -> None:
        if self._unsettled:
            raise RuntimeError("a transaction changed claims and ended without settle()")
        if self._touched or self._restated:
            sequence = self.sequence + 1
            self.set_setting("sequence", str(sequence))
            self.db.execute(
                f"UPDATE papers SET sequence = ?, datestamp = ? WHERE number {AMONG}",
                (sequence, now(), among(self._touched)),
            )
            self.db.executemany(
                "INSERT OR REPLACE INTO statement_changes VALUES (?, ?)", [(iri, sequence) for iri in self._restated]
            )
