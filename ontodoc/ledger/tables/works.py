"""The works that live papers cite: groups of entries, each with the record that its entries add up to."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import json

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.hashes import digest
from ontodoc.ledger.tables.records import decode_record
from ontodoc.ledger.tables.table import Table
from ontodoc.public import public_record
from ontodoc.record import Record, Work

_IS_LIVE = "EXISTS (SELECT 1 FROM held_lists held WHERE held.list = reference_entries.list AND is_live)"
_HOLDERS = "reference_entries CROSS JOIN held_lists USING (list)"


class Group(NamedTuple):
    id: str
    record: Record
    paper: int | None  # the library's paper that it is
    entries: list[int]


class Works(Table):
    def replace_keys(self, old: Iterable[tuple[int, int]], new: Iterable[tuple[int, int]]) -> None:
        self.db.executemany("DELETE FROM work_keys WHERE key = ? AND entry = ?", old)
        self.db.executemany("INSERT OR IGNORE INTO work_keys VALUES (?, ?)", sorted(new))

    def tied_to(self, entries: Iterable[int]) -> set[int]:
        """These entries, and all that a chain of shared keys or shared works leads to."""
        keys = f"SELECT key FROM work_keys WHERE entry {AMONG}"
        by_key = f"SELECT entry FROM work_keys CROSS JOIN reference_entries ON number = entry WHERE key IN ({keys})"
        works = f"SELECT work FROM reference_entries WHERE number {AMONG}"
        sql = f"{by_key} AND {_IS_LIVE} UNION SELECT number FROM reference_entries WHERE work IN ({works})"
        seen, fresh = set[int](), set(entries)
        while fresh:
            seen |= fresh
            fresh = set(self.column(sql, wanted := among(fresh), wanted)) - seen
        return seen

    def live_entries(self, entries: Iterable[int]) -> list[tuple[int, Record, int | None]]:
        """Each as its number, its record and the paper that it names."""
        sql = f"SELECT number, record, cited FROM reference_entries WHERE number {AMONG} AND {_IS_LIVE}"
        return [(number, decode_record(record), cited) for number, record, cited in self.rows(sql, among(entries))]

    def replace(self, entries: Iterable[int], groups: list[Group]) -> None:
        """Put these groups in place of the works that the entries had. What stays the same is not written."""
        sql = "SELECT reference_entries.number, work, id, works.record, paper FROM reference_entries"
        before = self.rows(
            f"{sql} JOIN works ON works.number = work WHERE reference_entries.number {AMONG}", among(entries)
        )
        known = {(id_, record, paper): work for _, work, id_, record, paper in before}
        old, new = {entry: work for entry, work, *_ in before}, dict[int, int | None]()
        for group in groups:
            row = group.id, json.encode(group.record), group.paper
            work = known.get(row) or self.db.execute("INSERT INTO works VALUES (NULL, ?, ?, ?)", row).lastrowid
            new |= dict.fromkeys(group.entries, work)
        moved = [entry for entry in old.keys() | new.keys() if old.get(entry) != new.get(entry)]
        self.db.executemany("UPDATE reference_entries SET work = ? WHERE number = ?", [(new.get(e), e) for e in moved])
        self.db.execute(f"DELETE FROM works WHERE number {AMONG}", [among(set(old.values()) - set(new.values()))])
        self.ledger.invalidate_graph(self.ledger.citations.holders(moved))

    def cited_by(self, iris: Iterable[str]) -> dict[str, list[Work]]:
        """By the IRIs of live papers, the works outside the library that they cite, as anyone may see them."""
        rows = self.rows(
            "SELECT DISTINCT iri, works.id, works.record FROM papers"
            " CROSS JOIN held_lists ON held_lists.paper = papers.number"
            " CROSS JOIN reference_entries USING (list) CROSS JOIN works ON works.number = work"
            f" WHERE papers.number {AMONG} AND is_live AND works.paper IS NULL ORDER BY works.id",
            among(filter(None, map(self.ledger.papers.by_iri, iris))),
        )
        found, base = defaultdict(list), self.ledger.base
        for iri, id_, record in rows:
            found[iri].append(_work(base, id_, record))
        return found

    def by_number(self, numbers: Iterable[int]) -> dict[int, Work]:
        rows, base = (
            self.rows(f"SELECT number, id, record FROM works WHERE number {AMONG}", among(numbers)),
            self.ledger.base,
        )
        return {number: _work(base, id_, record) for number, id_, record in rows}

    def find(self, id_: str) -> tuple[int, int | None] | None:
        """The work that has or had this id, and the library's paper that it is."""
        former = "SELECT work FROM work_keys CROSS JOIN reference_entries ON number = entry WHERE key = ?2"
        sql = f"SELECT number, paper FROM works WHERE id = ?1 OR number IN ({former}) ORDER BY id != ?1, id"
        return next(iter(self.rows(sql, id_, digest(id_))), None)

    def citing(self, work: int) -> list[int]:
        return self.column(f"SELECT DISTINCT paper FROM {_HOLDERS} WHERE work = ? AND is_live ORDER BY paper", work)


def _work(base: str, id_: str, record: bytes) -> Work:
    return Work(id_, f"{base}work/{id_}", public_record(decode_record(record)))
