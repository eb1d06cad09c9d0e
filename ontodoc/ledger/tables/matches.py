"""How claims compare: the blocks that find like ones, the verdicts, and the ties that overrule those."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Literal, NamedTuple

from msgspec import json

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.tables.claims import decode_claim
from ontodoc.ledger.tables.records import decode_record
from ontodoc.ledger.tables.table import Table
from ontodoc.record import Claim, Record

Tie = Literal["companion", "same", "apart"]


class Verdict(IntEnum):
    UNRELATED = 0
    APART = 1
    DOUBTFUL = 2
    RIVAL = 3  # doubtful, and kept apart
    VERSION = 4  # a preprint and its published form
    SAME = 5

    @property
    def bars(self) -> bool:
        """Whether the two must stay apart even if a third record matches both."""
        return self in (Verdict.APART, Verdict.RIVAL, Verdict.VERSION)


class Placed(NamedTuple):
    """A source's claim in its paper."""

    digest: int
    key: str
    is_draft: bool
    paper: int | None = None
    is_removed: bool = False
    first_version: int = 0
    export: str | None = None  # names the OntoDoc export that it came in


_ACROSS = "FROM sources own CROSS JOIN matches ON matches.claim = own.key CROSS JOIN sources twin ON twin.key = other"


class Matches(Table):
    def as_compared(self, keys: Iterable[str], *, corrected: bool = True) -> dict[str, tuple[int, Claim]]:
        """Sources' numbers and claims, each with the record that is compared in place of its own, if it has one."""
        view = "record" if corrected else "imported"
        sql = (
            f"SELECT number, sources.claim, {view} FROM sources LEFT JOIN views ON views.claim = key WHERE key {AMONG}"
        )
        found = {}
        for number, text, record in self.db.execute(sql, [among(keys)]):
            claim = decode_claim(text)
            claim.record = decode_record(record) if record else claim.record
            found[claim.key] = number, claim
        return found

    def set_imported(self, keys: Iterable[str], record: Record, export: str) -> None:
        """Have claims compared as the whole paper that they came in."""
        rows = [(key, json.encode(record), export) for key in keys]
        self.db.executemany("INSERT OR REPLACE INTO views VALUES (?1, ?2, ?3, ?2)", rows)

    def set_corrected(self, key: str, record: Record) -> None:
        sql = "INSERT INTO views VALUES (?1, ?2, NULL, NULL) ON CONFLICT DO UPDATE SET record = ?2"
        self.db.execute(sql, (key, json.encode(record)))

    def drop_corrected(self, keys: Iterable[str]) -> None:
        wanted = among(keys)
        self.db.execute(f"DELETE FROM views WHERE claim {AMONG} AND imported IS NULL", [wanted])
        self.db.execute(f"UPDATE views SET record = imported WHERE claim {AMONG}", [wanted])

    def with_corrected(self, papers: Iterable[int]) -> list[int]:
        """Those of these papers that have a claim which is compared as corrected."""
        sql = f"SELECT paper FROM sources CROSS JOIN views ON views.claim = key WHERE paper {AMONG}"
        return self.column(f"{sql} AND record IS NOT imported", among(papers))

    def in_blocks(self, blocks: Iterable[int]) -> list[tuple[int, int, int, int]]:
        """Each member as its block, its claim's number, and the bit sets of its title and its authors."""
        return self.rows("SELECT blocks.* FROM json_each(?) CROSS JOIN blocks ON block = value", among(sorted(blocks)))

    def add_to_blocks(self, members: list[tuple[int, str, int, int]]) -> None:
        """Like those of `in_blocks`, with the claim's key."""
        sql = f"SELECT key, number FROM sources WHERE key {AMONG}"
        numbers = dict(self.rows(sql, among({key for _, key, _, _ in members})))
        rows = sorted((block, numbers[key], words, names) for block, key, words, names in members)
        self.db.executemany("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?)", rows)

    def keys(self, numbers: Iterable[int]) -> dict[int, str]:
        return dict(self.rows(f"SELECT number, key FROM sources WHERE number {AMONG}", among(numbers)))

    def forget(self, key: str, number: int, blocks: Iterable[int]) -> list[str]:
        """Take a claim out of its blocks and matches. Returns the claims that it matched."""
        self.db.executemany("DELETE FROM blocks WHERE block = ? AND claim = ?", [(block, number) for block in blocks])
        if others := self.column("DELETE FROM matches WHERE claim = ? RETURNING other", key):
            self.db.execute(f"DELETE FROM matches WHERE claim {AMONG} AND other = ?", (among(others), key))
        return others

    def add(self, matches: Iterable[tuple[str, str, Verdict, int, str, bool]]) -> None:
        """Each as two keys, the verdict, the score, the reason, and whether the first is a preprint."""
        self.db.executemany("INSERT OR REPLACE INTO matches VALUES (?, ?, ?, ?, ?, ?)", matches)

    def scores(self, keys: Iterable[str]) -> dict[tuple[str, str], int]:
        """Of the matches that make these claims one paper with others."""
        sql = f"SELECT claim, other, score FROM matches WHERE claim {AMONG} AND verdict = {Verdict.SAME:d}"
        return {(key, other): score for key, other, score in self.rows(sql, among(keys))}

    def placed_with(self, keys: Iterable[str]) -> list[Placed]:
        """All the sources of these claims' papers."""
        rows = self.rows(
            "SELECT digest, key, is_draft, paper, is_removed,"
            " (SELECT min(number) FROM claims WHERE key = sources.key), export"
            " FROM sources CROSS JOIN papers ON papers.number = paper LEFT JOIN views ON views.claim = key"
            f" WHERE paper IN (SELECT paper FROM sources WHERE key {AMONG})",
            among(keys),
        )
        return list(map(Placed._make, rows))

    def matching_other_papers(self, papers: Iterable[int]) -> list[str]:
        """The claims of these papers that are the same as another paper's."""
        sql = f"SELECT DISTINCT own.key {_ACROSS} WHERE own.paper {AMONG} AND twin.paper != own.paper AND verdict = ?"
        return self.column(sql, among(papers), Verdict.SAME)

    def within_papers(self) -> list[tuple[int, str, str]]:
        """By live paper, the pairs of its sources that match, the earlier one first."""
        return self.rows(
            f"SELECT own.paper, own.key, twin.key {_ACROSS} CROSS JOIN papers ON papers.number = own.paper"
            " WHERE verdict = ? AND twin.paper = own.paper AND own.number < twin.number AND state = 'live' ORDER BY 1",
            Verdict.SAME,
        )

    def counts_by_source(self) -> list[tuple[str, int, int]]:
        """Of live papers: each file or site, its records, and those of them that are not their paper's first."""
        return self.rows(
            "SELECT source, count(*), sum(place > 1) FROM (SELECT sources.number,"
            " json_extract(CAST(claim AS TEXT), '$.source') AS source,"
            " json_extract(CAST(claim AS TEXT), '$.path') AS path,"
            " row_number() OVER (PARTITION BY paper ORDER BY (SELECT min(number) FROM claims WHERE key = sources.key))"
            " AS place FROM sources CROSS JOIN papers ON papers.number = paper WHERE state = 'live')"
            " GROUP BY source, path ORDER BY min(number)"
        )

    def preprints_around(self, papers: Iterable[int]) -> list[int]:
        """The preprints among these papers, and those that are or were linked to them."""
        return self.column(
            f"SELECT iif(is_preprint, own.paper, twin.paper) {_ACROSS} WHERE verdict = ? AND own.paper {AMONG}"
            f" UNION SELECT paper FROM links WHERE term = 'isVersionOf' AND paper {AMONG}"
            f" UNION SELECT paper FROM links WHERE term = 'isVersionOf' AND target {AMONG}",
            Verdict.VERSION, *[among(papers)] * 3,
        )  # fmt: skip

    def published_forms(self, preprint: int) -> list[int]:
        sql = f"SELECT twin.paper {_ACROSS} WHERE verdict = ? AND own.paper = ? AND is_preprint"
        return self.column(sql, Verdict.VERSION, preprint)

    def doubtful_pairs(self) -> list[tuple[int, int, str]]:
        """Live papers that may be one and that nobody has told apart, likeliest first, with the reason."""
        rows = self.rows(
            "SELECT a.paper, b.paper, reason, max(score) AS best FROM matches"
            " CROSS JOIN sources a ON a.key = matches.claim CROSS JOIN sources b ON b.key = other"
            " CROSS JOIN papers one ON one.number = a.paper CROSS JOIN papers two ON two.number = b.paper"
            " WHERE verdict != ? AND a.paper < b.paper AND one.state = 'live' AND two.state = 'live' GROUP BY 1, 2"
            " HAVING NOT max(EXISTS (SELECT 1 FROM standing_ties t WHERE t.claim = a.key AND t.other = b.key"
            " AND tie = 'apart')) ORDER BY best DESC, 1, 2",
            Verdict.VERSION,
        )
        return [row[:3] for row in rows]

    def tie(self, pairs: Iterable[tuple[str, str]], tie: Tie) -> None:
        rows = [(a, b, tie, self.ledger.steps.number()) for pair in pairs for a, b in (pair, pair[::-1])]
        self.db.executemany("INSERT INTO ties VALUES (?, ?, ?, ?)", rows)

    def ties(self, keys: Iterable[str]) -> dict[tuple[str, str], Tie]:
        """The latest word on each of these claims and each other one."""
        sql = f"SELECT claim, other, tie FROM standing_ties WHERE claim {AMONG} ORDER BY number"
        return {(key, other): tie for key, other, tie in self.rows(sql, among(keys))}

    def tied_in(self, step: int) -> list[str]:
        return self.column("SELECT DISTINCT claim FROM ties WHERE step = ?", step)

    def later_decision(self, step: int) -> int | None:
        """The latest merge or split that stands and concerns a claim which this one concerned."""
        later: int | None = self.value(
            "SELECT max(step) FROM standing_ties JOIN steps ON steps.number = step WHERE kind IN ('merge', 'split')"
            " AND claim IN (SELECT claim FROM ties WHERE step = ?1) AND step > ?1",
            step,
        )
        return later
