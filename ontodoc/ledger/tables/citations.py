"""Reference lists, the papers that hold them, and the keys by which entries and the papers they cite find each other.

A list goes by the hash of its PDF, or of its own entries if it came with a record.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec import json

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.tables.records import decode_record
from ontodoc.ledger.tables.table import Table
from ontodoc.record import Record

Keys = Iterable[tuple[int, int]]  # each a key, with an entry's or a paper's number

_HELD = "held_lists CROSS JOIN reference_entries USING (list)"
_CITED = "coalesce(cited, nullif(works.paper, held_lists.paper))"  # an entry may name a paper only through its work
_WITH_WORKS = f"{_HELD} LEFT JOIN works ON works.number = work"


class Listed(NamedTuple):
    """An entry of a paper, with the library's paper or else the outside work that it cites."""

    record: Record
    paper: int | None
    work: int | None


class Citations(Table):
    def has_lists(self) -> bool:
        return bool(self.value("SELECT 1 FROM reference_lists"))

    def names(self) -> list[str]:
        return self.column("SELECT name FROM reference_lists")

    def records(self, name: str) -> list[tuple[int, Record]] | None:
        """A list's entries by their numbers. Those that format 1 stored have only their text."""
        if not self.value("SELECT 1 FROM reference_lists WHERE name = ?", name):
            return None
        rows = self.rows("SELECT number, text, record FROM reference_entries WHERE list = ? ORDER BY number", name)
        return [(number, decode_record(record) if record else Record(text=text)) for number, text, record in rows]

    def release(self, name: str) -> None:
        self.db.execute("DELETE FROM held_lists WHERE list = ?", [name])

    def drop_list(self, name: str) -> None:
        self.db.execute("DELETE FROM reference_lists WHERE name = ?", [name])
        self.db.execute("DELETE FROM reference_entries WHERE list = ?", [name])

    def add_list(self, name: str, records: list[Record]) -> list[tuple[int, Record]]:
        self.db.execute("INSERT INTO reference_lists VALUES (?)", [name])
        insert = "INSERT INTO reference_entries (list, text, record) VALUES (?, ?, ?) RETURNING number"
        return [(self.value(insert, name, record.text, json.encode(record)), record) for record in records]

    def hold(self, papers: Iterable[int]) -> set[int]:
        """Note which lists these papers' claims bring. Returns the entries of those that came, went or changed state.

        A draft that has joined a live paper brings none, until it is reviewed.
        """
        wanted = among(papers)
        name = "iif(key GLOB 'pdf:*' AND name IS NULL, substr(key, 5), name)"
        claimed = "SELECT *, json_extract(CAST(claim AS TEXT), '$.references') AS name FROM sources"
        new = self.rows(
            f"SELECT paper, {name} AS list, state = 'live', min(claimed.number)"
            f" FROM ({claimed} WHERE paper {AMONG}) claimed"
            " CROSS JOIN papers ON papers.number = paper WHERE NOT (state = 'live' AND (is_draft OR is_deleted))"
            " AND list IN reference_lists GROUP BY paper, list",
            wanted,
        )
        old = self.rows(f"DELETE FROM held_lists WHERE paper {AMONG} RETURNING paper, list, is_live, place", wanted)
        self.db.executemany("INSERT INTO held_lists VALUES (?, ?, ?, ?)", new)
        changed = {row[:3] for row in old} ^ {row[:3] for row in new}
        self.ledger.invalidate_graph(paper for paper, *_ in changed)
        lists = among({name for _, name, _ in changed})
        return set(self.column(f"SELECT number FROM reference_entries WHERE list {AMONG}", lists))

    def claimants(self, name: str) -> list[int]:
        """The papers that hold a list, or have the PDF that it is of."""
        sql = "SELECT paper FROM held_lists WHERE list = ?1 UNION SELECT paper FROM sources WHERE key = 'pdf:' || ?1"
        return self.column(sql, name)

    def is_claimed(self, name: str) -> bool:
        """By any version of any claim."""
        sql = "SELECT 1 FROM claims WHERE key = 'pdf:' || ?1 OR instr(claim, CAST('\"references\":\"' || ?1 AS BLOB))"
        return bool(self.value(sql, name))

    def replace_entry_keys(self, old: Keys, new: Keys) -> None:
        self.db.executemany("DELETE FROM entry_keys WHERE key = ? AND entry = ?", old)
        self.db.executemany("INSERT OR IGNORE INTO entry_keys VALUES (?, ?)", sorted(new))

    def replace_paper_keys(self, old: Keys, new: Keys) -> None:
        self.db.executemany("DELETE FROM citable_keys WHERE key = ? AND paper = ?", old)
        self.db.executemany("INSERT OR IGNORE INTO citable_keys VALUES (?, ?)", sorted(new))

    def drop_paper_keys(self) -> None:
        self.db.execute("DELETE FROM citable_keys")

    def papers_with_keys(self, keys: Iterable[int], most: int) -> list[int]:
        """A key that more than `most` papers share is passed over."""
        crowd = "SELECT 1 FROM citable_keys WHERE key = value LIMIT 1 OFFSET ?"
        telling = f"SELECT value FROM json_each(?) WHERE NOT EXISTS ({crowd})"
        sql = f"SELECT DISTINCT paper FROM citable_keys WHERE key IN ({telling})"
        return self.column(sql, among(keys), most)

    def entries_with_keys(self, keys: Iterable[int]) -> list[tuple[int, int, str]]:
        """Each as the key, its number and its text."""
        sql = f"SELECT key, number, text FROM entry_keys JOIN reference_entries ON number = entry WHERE key {AMONG}"
        return self.rows(sql, among(keys))

    def entries_citing(self, papers: Iterable[int]) -> list[int]:
        return self.column(f"SELECT number FROM reference_entries WHERE cited {AMONG}", among(papers))

    def entries(self, numbers: Iterable[int]) -> list[tuple[int, str, int | None, set[int]]]:
        """Each as its number, its text, the paper that it names and the papers that hold it."""
        sql = "SELECT number, text, cited, paper FROM reference_entries LEFT JOIN held_lists USING (list)"
        holders: dict[tuple[Any, ...], set[int]] = defaultdict(set)
        for *entry, paper in self.rows(f"{sql} WHERE number {AMONG}", among(numbers)):
            holders[tuple(entry)].update([paper] if paper else ())
        return [(number, text, cited, papers) for (number, text, cited), papers in holders.items()]

    def holders(self, entries: Iterable[int]) -> list[int]:
        sql = f"SELECT DISTINCT paper FROM reference_entries CROSS JOIN held_lists USING (list) WHERE number {AMONG}"
        return self.column(sql, among(entries))

    def set_cited(self, cited: Iterable[tuple[int | None, int]]) -> None:
        self.db.executemany("UPDATE reference_entries SET cited = ? WHERE number = ?", cited)

    def papers_cited(self, paper: int) -> list[int]:
        return self.column(f"SELECT {_CITED} AS it FROM {_WITH_WORKS} WHERE held_lists.paper = ? AND it NOTNULL", paper)

    def of_paper(self, paper: int) -> list[Listed]:
        """In printed order. A further list adds only what the first does not cite."""
        rows = self.rows(
            f"SELECT list, reference_entries.record, {_CITED}, iif(works.paper ISNULL AND is_live, work, NULL)"
            f" FROM {_WITH_WORKS} WHERE held_lists.paper = ? ORDER BY place, reference_entries.number",
            paper,
        )
        first: dict[object, str] = {}
        return [
            Listed(decode_record(record), cited, work)
            for name, record, cited, work in rows
            if first.setdefault((cited, work) if cited or work else record, name) == name
        ]

    def counts(self) -> tuple[int, int]:
        """Of live papers' entries, and of those that are linked to the library's papers."""
        ((entries, linked),) = self.rows(f"SELECT count(*), count({_CITED}) FROM {_WITH_WORKS} WHERE is_live")
        return entries, linked
