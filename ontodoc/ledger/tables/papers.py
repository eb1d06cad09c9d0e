"""Papers' ids, IRIs and states, and their merges."""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from ontodoc.errors import InputError, NotFoundError
from ontodoc.ledger.database import AMONG, among, now
from ontodoc.ledger.events import Merged, Removed, Unmerged
from ontodoc.ledger.hashes import digest, mint
from ontodoc.ledger.tables.table import Table
from ontodoc.normalize.identifiers import find_arxiv, find_doi
from ontodoc.normalize.text import clean, fold, storable
from ontodoc.record import Paper, PaperName, State

OUR_IRI = re.compile(r"(?P<base>.*/)paper/(?P<id>[0-9a-f]{12})")


class Papers(Table):
    def find(self, name: PaperName, *, live: bool = False) -> int:
        """The paper with this id, IRI, DOI, arXiv id, URL, PDF file or title. Merged papers lead on.

        With `live`, the answer tells nothing of drafts, of removed papers and of this computer's files.
        """
        text = name.iri if isinstance(name, Paper) else clean(str(name))
        pdf = not (live or isinstance(name, Paper)) and self.ledger.claims.pdf_at(storable(str(Path(name).absolute())))
        if number := (pdf and self.ledger.claims.paper_of(f"pdf:{pdf}", current=False)) or self.by_iri(text):
            numbers = [number]
        else:
            hashes = (digest(each) for each in (text, find_doi(text), find_arxiv(text), fold(text)) if each)
            numbers = self.column(f"SELECT paper FROM handles WHERE handle {AMONG}", among(hashes))
        sql = f"SELECT number, id FROM papers WHERE number {AMONG} AND (+state = 'live' OR NOT ?)"
        found = self.rows(sql, among(numbers), live)
        if len(found) > 1:
            ids = ", ".join(id_ for _, id_ in found[:5])
            raise InputError(f"'{text}' fits {len(found)} papers; name one by its id ({ids})")
        if not found:
            raise NotFoundError(f"no paper has the id, DOI, URL, file name or title '{text}'")
        return int(found[0][0])

    def by_iri(self, iri: str, *, follow_merges: bool = True) -> int | None:
        """The paper that answers to an IRI or an id, now or before a merge."""
        number: int | None = self.value(
            "SELECT coalesce(iif(?, merged_into, NULL), number) FROM papers WHERE id IN (?, ?) AND ? IN (id, iri)",
            follow_merges, iri.rpartition("/")[2], mint(iri), iri,
        )  # fmt: skip
        return number

    def with_id_starting(self, start: str) -> list[int]:
        """Merged papers lead on."""
        return self.column("SELECT coalesce(merged_into, number) FROM papers WHERE id BETWEEN ?1 AND ?1 || 'g'", start)

    def titled(self, title: str) -> list[int]:
        return self.column("SELECT paper FROM handles WHERE handle = ?", digest(fold(title)))

    def survivor(self, paper: int) -> int:
        return int(self.value("SELECT coalesce(merged_into, number) FROM papers WHERE number = ?", paper))

    def with_merged(self, paper: int) -> list[int]:
        return [paper, *self.column("SELECT number FROM papers WHERE merged_into = ?", paper)]

    def states(self, papers: Iterable[int]) -> dict[int, str]:
        """Draft, live, removed, merged, or empty once all its sources are taken back."""
        return dict(self.rows(f"SELECT number, state FROM papers WHERE number {AMONG}", among(papers)))

    def state(self, paper: int) -> str:
        return self.states([paper])[paper]

    def ids(self, papers: Iterable[int]) -> dict[int, str]:
        return dict(self.rows(f"SELECT number, id FROM papers WHERE number {AMONG}", among(papers)))

    def iri(self, paper: int) -> str:
        return str(self.value("SELECT iri FROM papers WHERE number = ?", paper))

    def numbers(self, *states: State) -> list[int]:
        """Of the papers in these states, or of the live ones, oldest first."""
        return self.column(f"SELECT number FROM papers WHERE state {AMONG} ORDER BY number", among(states or ["live"]))

    def count(self, state: State = "live") -> int:
        return int(self.value("SELECT count(*) FROM papers WHERE state = ?", state))

    def last_number(self) -> int:
        return int(self.value("SELECT max(number) FROM papers") or 0)

    def changed_since(self, sequence: int) -> list[int]:
        """The papers, in any state, that later transactions changed."""
        return sorted(self.column("SELECT number FROM papers WHERE sequence > ?", sequence))

    def removed(self, limit: int, offset: int) -> list[int]:
        sql = "SELECT number FROM papers WHERE state = 'removed' ORDER BY sequence DESC, number LIMIT ? OFFSET ?"
        return self.column(sql, limit, offset)

    def published(self, after: int, since: str, until: str, area: str, limit: int) -> list[int]:
        """Papers that are or once were live. `area` is only a quick sieve on the stored JSON."""
        sql = "SELECT number FROM papers WHERE number > ?1 AND published AND datestamp BETWEEN ?2 AND ?3"
        if area:
            sql += (
                " AND (EXISTS (SELECT 1 FROM inferences WHERE paper = number AND instr(subjects, ?5))"
                " OR EXISTS (SELECT 1 FROM records WHERE paper = number AND instr(record, ?5)))"
            )
        sieve = [f'"code":"{area}'.encode()] if area else []
        return self.column(f"{sql} ORDER BY number LIMIT ?4", after, since, until, limit, *sieve)

    def count_published(self, since: str, until: str) -> int:
        sql = "SELECT count(*) FROM papers WHERE published AND datestamp BETWEEN ? AND ?"
        return int(self.value(sql, since, until))

    def published_as(self, iri: str) -> int | None:
        sql = "SELECT number FROM papers WHERE number = ? AND iri = ? AND published"
        number: int | None = self.value(sql, self.by_iri(iri, follow_merges=False), iri)
        return number

    def earliest_datestamp(self) -> str | None:
        stamp: str | None = self.value("SELECT min(datestamp) FROM papers WHERE published")
        return stamp

    def create(self, seed: str, *, iri: str | None = None) -> int:
        """A paper with no claims yet. Its IRI is minted from the seed unless it comes with one."""
        ids: Iterable[str] = (mint(f"{seed}#{attempt}") for attempt in count())
        if iri:
            ours = OUR_IRI.fullmatch(iri)
            ids = [ours["id"], mint(iri)] if ours else [mint(iri)]
        for id_ in ids:
            row = (id_, iri or f"{self.ledger.minting_base}paper/{id_}")
            cursor = self.db.execute(
                "INSERT OR IGNORE INTO papers (id, iri, state, published) VALUES (?, ?, '', 0)", row
            )
            if cursor.rowcount and cursor.lastrowid:
                self.ledger.stale_records[cursor.lastrowid] = []
                return cursor.lastrowid
            if self.by_iri(id_) == self.by_iri(id_, follow_merges=False) and (paper := self.reuse(row[1])):
                return paper
        raise ValueError(f"{iri} is already a paper")

    def reuse(self, iri: str) -> int | None:
        """The paper that had this IRI until all its sources were taken back, for new ones. It keeps its history."""
        paper = self.by_iri(iri)
        if not self.db.execute("UPDATE papers SET state = '' WHERE number = ? AND state = 'empty'", [paper]).rowcount:
            return None
        self.ledger.invalidate_records(filter(None, [paper]))
        return paper

    def is_removed(self, paper: int) -> bool:
        return bool(self.value("SELECT is_removed FROM papers WHERE number = ?", paper))

    def set_removed(self, paper: int, value: bool) -> None:
        sql = "UPDATE papers SET is_removed = ?1 WHERE number = ?2 AND is_removed != ?1"
        if self.db.execute(sql, (value, paper)).rowcount:
            self.ledger.invalidate_records([paper])
            self.ledger.steps.log(Removed(paper, value))

    def merge(self, loser: int, survivor: int, *, chosen_in: int | None = None, is_alias: bool = True) -> None:
        """Give one paper's claims to another. Its IRI keeps leading there. `chosen_in` is a person's step."""
        sql = "INSERT INTO homes SELECT DISTINCT key, paper, ? FROM claims WHERE paper = ?"
        self.db.execute(sql, (chosen_in, loser))
        self.db.execute("UPDATE claims SET paper = ? WHERE paper = ?", (survivor, loser))
        self.db.execute("UPDATE papers SET merged_via = ?, is_alias = ? WHERE number = ?", (survivor, is_alias, loser))
        self.db.execute("UPDATE papers SET merged_into = ?2 WHERE number = ?1 OR merged_into = ?1", (loser, survivor))
        self.ledger.links.hand_over(loser, survivor)
        self.ledger.invalidate_records([loser, survivor])
        self.ledger.steps.log(Merged(loser))

    def unmerge(self, paper: int, keys: Iterable[str]) -> None:
        """Bring a merged paper back with these of the survivor's claims, and with the IRIs that led to it."""
        ((survivor, was_alias),) = self.rows("SELECT merged_into, is_alias FROM papers WHERE number = ?", paper)
        returning = among(self.column(f"SELECT key FROM claims WHERE paper = ? AND key {AMONG}", survivor, among(keys)))
        self.db.execute(f"UPDATE claims SET paper = ? WHERE key {AMONG}", (paper, returning))
        since = "(SELECT min(rowid) FROM homes WHERE paper = ?1)"
        self.db.execute(f"DELETE FROM homes WHERE rowid > {since} AND claim {AMONG}", (paper, returning))
        chosen_in = self.column("DELETE FROM homes WHERE paper = ? RETURNING chosen_in", paper)
        self.db.execute("UPDATE papers SET is_removed = ? WHERE number = ?", (self.is_removed(survivor), paper))
        self.db.execute(unmerging("papers"), (paper, survivor))
        self.ledger.invalidate_records([paper, survivor])
        self.ledger.steps.log(Unmerged(paper, survivor, bool(was_alias), next(iter(chosen_in), None)))

    def last_chosen(self, paper: int) -> int:
        """The latest step in which a person merged another paper into this one, or 0."""
        sql = "SELECT max(chosen_in) FROM papers CROSS JOIN homes ON paper = number WHERE merged_into = ?"
        return int(self.value(sql, paper) or 0)

    def keys_merged_from(self, paper: int, *, sources: bool = True) -> list[str]:
        """The claims that a merge took from a paper: all, or those that are not current sources."""
        is_source = "EXISTS (SELECT 1 FROM sources WHERE key = homes.claim)"
        return self.column(f"SELECT claim FROM homes WHERE paper = ? AND (? OR NOT {is_source})", paper, sources)

    def former_homes(self, keys: Iterable[str]) -> list[tuple[str, int]]:
        """Claims with the papers that merges took them from, latest first."""
        sql = f"SELECT claim, paper FROM homes JOIN papers ON number = paper WHERE claim {AMONG} AND merged_into"
        return self.rows(f"{sql} ORDER BY homes.rowid DESC", among(keys))

    def stamp(self, papers: Iterable[int], sequence: int) -> None:
        sql = f"UPDATE papers SET sequence = ?, datestamp = ? WHERE number {AMONG}"
        self.db.execute(sql, (sequence, now(), among(papers)))


def unmerging(table: str) -> str:
    """SQL that takes row 1 out of its survivor, row 2, with the rows that had been merged into it."""
    return (
        f"WITH RECURSIVE line(number) AS (SELECT ?1 UNION SELECT {table}.number FROM {table}, line"
        " WHERE merged_into = ?2 AND merged_via = line.number)"
        f" UPDATE {table} SET merged_into = nullif(?1, number) WHERE number IN line"
    )
