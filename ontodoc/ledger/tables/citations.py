"""The entries of PDFs' reference lists, and the keys by which they and the papers that they cite find each other."""

from collections.abc import Iterable

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.tables.table import Table

_OF_PAPERS = "FROM sources JOIN reference_entries ON pdf = substr(key, 5) WHERE +key GLOB 'pdf:*'"
_WITH_PAPERS = "FROM reference_entries CROSS JOIN sources ON key = 'pdf:' || pdf"
Keys = Iterable[tuple[int, int]]  # each a key, with an entry's or a paper's number


class Citations(Table):
    def has_lists(self) -> bool:
        return bool(self.value("SELECT 1 FROM reference_lists"))

    def pdfs_read(self) -> set[str]:
        return set(self.column("SELECT pdf FROM reference_lists"))

    def drop_list(self, pdf: str) -> list[tuple[int, str]]:
        """Returns its entries, each as its number and its text."""
        self.db.execute("DELETE FROM reference_lists WHERE pdf = ?", [pdf])
        return self.rows("DELETE FROM reference_entries WHERE pdf = ? RETURNING number, text", pdf)

    def add_list(self, pdf: str, texts: list[str]) -> list[tuple[int, str]]:
        self.db.execute("INSERT INTO reference_lists VALUES (?)", [pdf])
        insert = "INSERT INTO reference_entries (pdf, text) VALUES (?, ?) RETURNING number"
        return [(self.value(insert, pdf, text), text) for text in texts]

    def replace_entry_keys(self, old: Keys, new: Keys) -> None:
        self.db.executemany("DELETE FROM entry_keys WHERE key = ? AND entry = ?", old)
        self.db.executemany("INSERT OR IGNORE INTO entry_keys VALUES (?, ?)", new)

    def replace_paper_keys(self, old: Keys, new: Keys) -> None:
        self.db.executemany("DELETE FROM citable_keys WHERE key = ? AND paper = ?", old)
        self.db.executemany("INSERT OR IGNORE INTO citable_keys VALUES (?, ?)", sorted(new))

    def papers_with_key(self, key: int, limit: int) -> list[int]:
        return self.column("SELECT paper FROM citable_keys WHERE key = ? LIMIT ?", key, limit)

    def entries_with_keys(self, keys: Iterable[int]) -> list[tuple[int, int, str]]:
        """Each as the key, its number and its text."""
        sql = f"SELECT key, number, text FROM entry_keys JOIN reference_entries ON number = entry WHERE key {AMONG}"
        return self.rows(sql, among(keys))

    def entries_around(self, papers: Iterable[int]) -> set[int]:
        """Those that cite these papers, and those that they hold."""
        wanted = among(papers)
        citing = self.column(f"SELECT number FROM reference_entries WHERE cited {AMONG}", wanted)
        return {*citing, *self.column(f"SELECT reference_entries.number {_OF_PAPERS} AND paper {AMONG}", wanted)}

    def entries(self, numbers: Iterable[int]) -> list[tuple[int, str, int]]:
        """Each as its number, its text and the paper that holds it."""
        sql = f"SELECT reference_entries.number, text, paper {_WITH_PAPERS} WHERE reference_entries.number {AMONG}"
        return self.rows(sql, among(numbers))

    def set_cited(self, cited: Iterable[tuple[int | None, int]]) -> None:
        self.db.executemany("UPDATE reference_entries SET cited = ? WHERE number = ?", cited)

    def of_paper(self, paper: int) -> list[tuple[str, int | None]]:
        """A paper's entries in printed order, each with the paper that it cites, if the library has that."""
        sql = f"SELECT text, cited {_OF_PAPERS} AND paper = ? ORDER BY reference_entries.number"
        return list(dict(self.rows(sql, paper)).items())

    def counts(self) -> tuple[int, int]:
        """Of live papers' entries, and of those that are linked."""
        sql = f"SELECT count(*), count(cited) {_WITH_PAPERS} JOIN papers ON papers.number = paper WHERE state = 'live'"
        ((entries, linked),) = self.rows(sql)
        return entries, linked
