"""RDF that is no paper's record, as N-Triples lines."""

from collections.abc import Iterable, Iterator

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.tables.table import Table


class Statements(Table):
    def about(self, subjects: Iterable[str] | None = None) -> Iterator[str]:
        """The lines about some IRIs, or all of them."""
        where, parameters = ("", []) if subjects is None else (f"WHERE subject {AMONG}", [among(subjects)])
        rows = self.db.execute(f"SELECT DISTINCT subject, triple FROM statements {where}", parameters)
        return (triple for _, triple in rows)

    def in_layer(self, layer: str) -> list[str]:
        return self.column("SELECT triple FROM statements WHERE layer = ?", layer)

    def changed_since(self, sequence: int) -> list[str]:
        """The IRIs whose statements later transactions changed."""
        return self.column("SELECT subject FROM statement_changes WHERE sequence > ?", sequence)

    def add(self, layer: str, triples: Iterable[str]) -> int:
        """Keep lines with no blank nodes. Returns how many were new."""
        added = 0
        for triple in triples:
            row = (subject := triple[1 : triple.index(">")], layer, triple.strip())
            if not self.value("SELECT 1 FROM statements WHERE (subject, layer, triple) = (?, ?, ?)", *row):
                self.db.execute("INSERT INTO statements VALUES (?, ?, ?, ?)", (*row, self.ledger.steps.number()))
                self.ledger.stale_subjects.add(subject)
                added += 1
        return added

    def drop(self, layer: str) -> None:
        sql = "DELETE FROM statements WHERE layer = ? RETURNING subject"
        self.ledger.stale_subjects.update(self.column(sql, layer))

    def set_undone(self, step: int, is_undone: bool) -> None:
        source, target = ("statements", "undone_statements") if is_undone else ("undone_statements", "statements")
        self.db.execute(f"INSERT OR IGNORE INTO {target} SELECT * FROM {source} WHERE step = ?", [step])
        self.ledger.stale_subjects.update(self.column(f"DELETE FROM {source} WHERE step = ? RETURNING subject", step))

    def stamp(self, subjects: Iterable[str], sequence: int) -> None:
        rows = [(iri, sequence) for iri in subjects]
        self.db.executemany("INSERT OR REPLACE INTO statement_changes VALUES (?, ?)", rows)
