"""Subjects that a model inferred. They are no source's claim, and each model has a layer of its own."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import json

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.tables.table import Table
from ontodoc.record import Subject

SUBJECTS, TOPICS = "subjects", "topics"  # the layers

_decode = json.Decoder(list[Subject]).decode


class Inferences(Table):
    def of(self, papers: Iterable[int]) -> Iterator[tuple[int, list[Subject]]]:
        """A merged or empty paper keeps its inferences out of sight, for when it comes back."""
        rows = self.rows(
            "SELECT paper, subjects FROM inferences CROSS JOIN papers ON number = paper"
            f" WHERE paper {AMONG} AND state NOT IN ('merged', 'empty')",
            among(papers),
        )
        return ((paper, _decode(subjects)) for paper, subjects in rows)

    def in_layer(self, layer: str, papers: Iterable[int]) -> dict[int, list[Subject]]:
        sql = f"SELECT paper, subjects FROM inferences WHERE layer = ? AND paper {AMONG}"
        return {paper: _decode(subjects) for paper, subjects in self.rows(sql, layer, among(papers))}

    def of_live_papers(self, layer: str) -> Iterator[tuple[str, list[Subject]]]:
        """By the papers' ids."""
        sql = "SELECT id, subjects FROM inferences JOIN papers ON number = paper WHERE layer = ? AND state = 'live'"
        return ((id_, _decode(subjects)) for id_, subjects in self.db.execute(sql, [layer]))

    def set(self, layer: str, subjects: Mapping[int, list[Subject]]) -> None:
        """Replace what one model inferred for these papers."""
        sql = f"SELECT paper, subjects FROM inferences WHERE layer = ? AND paper {AMONG}"
        old = dict(self.rows(sql, layer, among(subjects)))
        encoded = ((paper, layer, json.encode(found)) for paper, found in subjects.items())
        changed = [row for row in encoded if row[2] != old.get(row[0], b"[]")]
        self.db.executemany("INSERT OR REPLACE INTO inferences VALUES (?, ?, ?)", changed)
        self.ledger.invalidate_graph(paper for paper, _, _ in changed)

    def drop(self, layer: str) -> None:
        self.ledger.invalidate_graph(self.column("DELETE FROM inferences WHERE layer = ? RETURNING paper", layer))
