"""The papers that wait for a person, least certain first."""

from collections.abc import Iterable

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.tables.table import Table

_ORDER = "ORDER BY doubtful DESC, certainty, paper"


class Reviews(Table):
    def replace(self, papers: Iterable[int], waiting: Iterable[tuple[int, float, bool]]) -> None:
        """Take papers out of the queue, and put others in, each with its certainty and whether it is in doubt."""
        self.db.execute(f"DELETE FROM reviews WHERE paper {AMONG}", [among(papers)])
        self.db.executemany("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)", waiting)

    def page(self, limit: int, offset: int) -> list[int]:
        return self.column(f"SELECT paper FROM reviews {_ORDER} LIMIT ? OFFSET ?", limit, offset)

    def count(self, *, confident: bool = False) -> int:
        return int(self.value("SELECT count(*) FROM reviews" + " WHERE NOT doubtful" * confident))

    def confident(self) -> list[int]:
        return self.column("SELECT paper FROM reviews WHERE NOT doubtful")

    def has(self, paper: int) -> bool:
        return bool(self.value("SELECT 1 FROM reviews WHERE paper = ?", paper))

    def id_after(self, paper: int) -> str | None:
        """Of the paper after this one, or else of the first."""
        others = f"SELECT id FROM reviews JOIN papers ON number = paper WHERE paper != ?1 {{}} {_ORDER} LIMIT 1"
        place = "-doubtful, certainty, paper"
        later = f"AND ({place}) > (SELECT {place} FROM reviews WHERE paper = ?1)"
        id_: str | None = self.value(others.format(later), paper) or self.value(others.format(""), paper)
        return id_
