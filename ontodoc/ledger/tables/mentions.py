"""Who each name printed in a paper is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.events import Mention, Mentioned
from ontodoc.ledger.tables.records import decode_record, decode_sources
from ontodoc.ledger.tables.table import Table
from ontodoc.record import Record, Source

_LIVE = "mentions CROSS JOIN papers ON papers.number = paper AND state = 'live'"
_COLUMNS = "paper, position, printed, agent, printed_orcid"


class Mentions(Table):
    def of_papers(self, papers: Iterable[int]) -> dict[int, list[Mention]]:
        found = defaultdict(list)
        for row in self.rows(f"SELECT {_COLUMNS} FROM mentions WHERE paper {AMONG}", among(papers)):
            found[row[0]].append(Mention._make(row))
        return found

    def add(self, mentions: Iterable[tuple[int, int, str, int, str | None]]) -> None:
        """Of new papers."""
        self.db.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", mentions)

    def replace(self, paper: int, before: list[Mention], after: list[Mention]) -> None:
        """Put some of a paper's mentions in the place of others."""
        sql = "DELETE FROM mentions WHERE (paper, position, printed) = (?, ?, ?)"
        self.db.executemany(sql, [mention[:3] for mention in before])
        self.db.executemany("INSERT OR REPLACE INTO mentions VALUES (?, ?, ?, ?, ?)", after)
        self.ledger.stale_agents.update(agent for *_, agent, _ in {m[2:] for m in before} ^ {m[2:] for m in after})
        self.ledger.invalidate_graph([paper])
        self.ledger.steps.log(Mentioned(paper, before, after))

    def of_agent(self, agent: int, *, live: bool = True) -> Iterator[Mention]:
        """Oldest paper first, and read only as far as they are wanted."""
        sql = f"SELECT {_COLUMNS} FROM {_LIVE if live else 'mentions'} WHERE agent = ? ORDER BY paper"
        return map(Mention._make, self.db.execute(sql, [agent]))

    def papers_of(self, agent: int, *, live: bool = False) -> list[int]:
        """Latest additions first."""
        sql = f"SELECT DISTINCT paper FROM {_LIVE if live else 'mentions'} WHERE agent = ? ORDER BY paper DESC"
        return self.column(sql, agent)

    def has_any(self, agent: int) -> bool:
        return bool(self.value("SELECT 1 FROM mentions WHERE agent = ?", agent))

    def in_live_bylines(self, agents: Iterable[int]) -> list[Mention]:
        sql = f"SELECT {_COLUMNS} FROM {_LIVE} WHERE agent {AMONG} AND position"
        return list(map(Mention._make, self.rows(sql, among(agents))))

    def share_a_byline(self, one: int, other: int) -> bool:
        sql = "SELECT paper FROM mentions WHERE agent = ? AND position"
        return self.value(f"{sql} INTERSECT {sql}", one, other) is not None

    def affiliated(self, agent: int, limit: int) -> Iterator[tuple[int, Record]]:
        """A person's position in each of their latest live papers that name an organization, with its record."""
        rows = self.rows(
            f"SELECT position, paper FROM {_LIVE} WHERE agent = ? AND position AND EXISTS"
            " (SELECT 1 FROM mentions other WHERE paper = number AND position = 0) ORDER BY paper DESC LIMIT ?",
            agent, limit,
        )  # fmt: skip
        records = self.ledger.records.stated(paper for _, paper in rows)
        return ((position, records[paper]) for position, paper in rows)

    def with_clue(self, clue: int, limit: int) -> Iterator[tuple[str, Record, list[Source]]]:
        """The printed names of the people who have a clue, each with its live paper's record and sources."""
        rows = self.rows(
            "SELECT printed, record, sources FROM clues CROSS JOIN agents ON agents.number = clues.agent"
            " CROSS JOIN mentions ON mentions.agent = coalesce(merged_into, agents.number)"
            " CROSS JOIN records USING (paper) WHERE clue = ?"
            " AND (SELECT state FROM papers WHERE number = paper) = 'live' LIMIT ?",
            clue, limit,
        )  # fmt: skip
        return ((printed, decode_record(record), decode_sources(sources)) for printed, record, sources in rows)

    def sources_naming(self, organization: int, limit: int) -> Iterator[list[Source]]:
        """The sources of papers that have an organization as an affiliation or as their publisher."""
        sql = "SELECT sources FROM mentions CROSS JOIN records USING (paper) WHERE agent = ? AND NOT position LIMIT ?"
        return map(decode_sources, self.column(sql, organization, limit))
