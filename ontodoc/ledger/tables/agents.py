"""A library's people and organizations, their merges, and the clues and doubts by which they are told apart."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import json

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.events import AgentMerged, AgentUnmerged, Renamed
from ontodoc.ledger.hashes import mint
from ontodoc.ledger.tables.papers import unmerging
from ontodoc.ledger.tables.table import Table
from ontodoc.public import public_agent
from ontodoc.record import Agent

CERTAIN = math.inf  # the odds at which organizations are listed, since theirs are not weighed
_OUR_IRI = re.compile(r".*/(?:person|organization)/([0-9a-f]{12})")
_SURVIVORS = (
    "coalesce(a.merged_into, a.number), coalesce(b.merged_into, b.number) {}"
    " CROSS JOIN agents a ON a.number = agent CROSS JOIN agents b ON b.number = other"
)
_INSERT = (
    "INSERT INTO agents (number, id, iri, name, orcid, is_organization, is_affiliated) VALUES (?, ?, ?, ?, ?, ?, ?)"
)


class NewAgent(NamedTuple):
    number: int
    seed: str  # of its id
    name: str
    orcid: str | None = None
    is_organization: bool = False
    is_affiliated: bool = False


class Agents(Table):
    def by_iri(self, iri: str, *, follow_merges: bool = True) -> int | None:
        """The agent that answers to an IRI or an id, now or before a merge."""
        number: int | None = self.value(
            "SELECT coalesce(iif(?, merged_into, NULL), number) FROM agents WHERE id IN (?, ?) AND ? IN (id, iri)",
            follow_merges, iri.rpartition("/")[2], mint(iri), iri,
        )  # fmt: skip
        return number

    def by_ids(self, ids: Iterable[str]) -> dict[str, int]:
        return dict(self.rows(f"SELECT id, coalesce(merged_into, number) FROM agents WHERE id {AMONG}", among(ids)))

    def named(self, names: Iterable[str], orcid: str | None) -> dict[int, str]:
        """The ids of the agents with a paper and with one of these names, in any letter case, or this ORCID."""
        sql = f"SELECT number, id FROM agents WHERE (name COLLATE NOCASE {AMONG} OR orcid = ?) AND merged_into IS NULL"
        return dict(self.rows(f"{sql} AND EXISTS (SELECT 1 FROM mentions WHERE agent = number)", among(names), orcid))

    def names_with(self, word: str) -> list[tuple[str, str]]:
        """IRIs and names: those with this word, and all that are not ASCII, which SQLite cannot fold."""
        sql = "SELECT iri, name FROM agents WHERE merged_into IS NULL AND (name LIKE ? OR name GLOB '*[^ -~]*')"
        return self.rows(sql, f"%{word}%")

    def get(self, number: int) -> Agent:
        sql = "SELECT iri, name, orcid, is_organization FROM agents WHERE number = ?"
        ((iri, name, orcid, is_organization),) = self.rows(sql, number)
        agent = Agent(iri, name, orcid, bool(is_organization), self.aliases([number]).get(number, ()))
        return public_agent(agent) if self.ledger.is_public else agent

    def with_iri(self, iri: str) -> Agent | None:
        return self.get(number) if (number := self.by_iri(iri)) else None

    def id(self, number: int) -> str:
        return str(self.value("SELECT id FROM agents WHERE number = ?", number))

    def names(self, numbers: Iterable[int]) -> dict[int, str]:
        return dict(self.rows(f"SELECT number, name FROM agents WHERE number {AMONG}", among(numbers)))

    def organizations_among(self, numbers: Iterable[int]) -> set[int]:
        return set(self.column(f"SELECT number FROM agents WHERE number {AMONG} AND is_organization", among(numbers)))

    def people(self, numbers: Iterable[int]) -> list[tuple[int, str, int, str, str | None, bool]]:
        """Each number and name, then its survivor's number, name, ORCID and whether any paper gives its affiliation."""
        return self.rows(
            "SELECT asked.number, asked.name, now.number, now.name, now.orcid, now.is_affiliated FROM agents asked"
            f" CROSS JOIN agents now ON now.number = coalesce(asked.merged_into, asked.number)"
            f" WHERE asked.number {AMONG}",
            among(numbers),
        )

    def aliases(self, numbers: Iterable[int]) -> dict[int, tuple[str, ...]]:
        aliases: dict[int, tuple[str, ...]] = defaultdict(tuple)
        sql = f"SELECT merged_into, iri FROM agents WHERE merged_into {AMONG} AND is_alias"
        for agent, iri in self.rows(sql, among(numbers)):
            aliases[agent] += (iri,)
        return aliases

    def survivor(self, number: int) -> int:
        return int(self.value("SELECT coalesce(merged_into, number) FROM agents WHERE number = ?", number))

    def next_number(self) -> int:
        return int(self.value("SELECT coalesce(max(number), 0) + 1 FROM agents"))

    def add(self, agents: list[NewAgent]) -> None:
        base, ids = self.ledger.base, [mint(agent.seed) for agent in agents]
        taken, rows = set(self.by_ids(ids)), []
        for id_, (number, seed, name, orcid, is_organization, is_affiliated) in zip(ids, agents, strict=True):
            id_ = mint(f"{seed} {number}") if id_ in taken else id_
            taken.add(id_)
            iri = f"{base}{'organization' if is_organization else 'person'}/{id_}"
            rows.append((number, id_, iri, name, orcid, is_organization, is_affiliated))
        self.db.executemany(_INSERT, rows)

    def adopt(self, imported: Agent) -> int:
        """The agent with an IRI that came from RDF, added with its aliases if it is new."""
        number = self.by_iri(imported.iri)
        for iri in (imported.iri, *imported.aliases):
            if self.by_iri(iri) is None:
                ours, new = _OUR_IRI.fullmatch(iri), self.next_number()
                id_ = ours[1] if ours and not self.by_ids([ours[1]]) else mint(iri)
                self.db.execute(
                    _INSERT, (new, id_, iri, imported.name, imported.orcid, imported.is_organization, False)
                )
                if number:
                    self.merge(new, number)
                number = number or new
        assert number is not None
        return number

    def rename(self, number: int, name: str, orcid: str | None) -> None:
        (former,) = self.rows("SELECT name, orcid FROM agents WHERE number = ?", number)
        if former != (name, orcid):
            self.db.execute("UPDATE agents SET name = ?, orcid = ? WHERE number = ?", (name, orcid, number))
            self.ledger.invalidate_graph(self.ledger.mentions.papers_of(number))
            self.ledger.steps.log(Renamed(number, *former))

    def set_affiliated(self, numbers: Iterable[int]) -> None:
        self.db.execute(f"UPDATE agents SET is_affiliated = 1 WHERE number {AMONG}", [among(numbers)])

    def merge(self, loser: int, survivor: int, *, is_alias: bool = True) -> None:
        """Give one agent's papers to another. Its IRI keeps leading there, and so do its clues."""
        self.db.execute("INSERT INTO moves SELECT agent, paper, printed FROM mentions WHERE agent = ?", [loser])
        self.db.execute("UPDATE mentions SET agent = ? WHERE agent = ?", (survivor, loser))
        self.db.execute("UPDATE agents SET merged_via = ?, is_alias = ? WHERE number = ?", (survivor, is_alias, loser))
        self.db.execute("UPDATE agents SET merged_into = ?2 WHERE number = ?1 OR merged_into = ?1", (loser, survivor))
        self.ledger.invalidate_graph(self.ledger.mentions.papers_of(survivor))
        self.ledger.steps.log(AgentMerged(loser))

    def unmerge(self, number: int) -> int | None:
        """Returns the agent that this one was part of, or None if it was part of none."""
        ((survivor, was_alias),) = self.rows("SELECT merged_into, is_alias FROM agents WHERE number = ?", number)
        if not survivor:
            return None
        self.ledger.invalidate_graph(self.ledger.mentions.papers_of(survivor))
        self.db.execute(
            "UPDATE mentions SET agent = ?1 WHERE agent = ?2 AND EXISTS (SELECT 1 FROM moves WHERE moves.agent = ?1"
            " AND moves.paper = mentions.paper AND (position OR moves.printed = mentions.printed))",
            (number, survivor),
        )
        self.db.execute("DELETE FROM moves WHERE agent = ?", [number])
        self.db.execute(unmerging("agents"), (number, survivor))
        self.ledger.steps.log(AgentUnmerged(number, survivor, bool(was_alias)))
        return int(survivor)

    def holders(self, clues: Iterable[int]) -> Iterator[tuple[int, int]]:
        """Each clue with each agent that has it."""
        sql = "SELECT clue, agent FROM json_each(?) CROSS JOIN clues ON clue = value"  # twice as fast as IN
        return self.db.execute(sql, [among(sorted(clues))])

    def has_clues(self) -> bool:
        return bool(self.value("SELECT 1 FROM clues"))

    def add_clues(self, clues: dict[int, list[int]]) -> None:
        """By agent."""
        self.db.execute(
            "INSERT OR IGNORE INTO clues SELECT clue.value, person.key"
            " FROM json_each(?) person, json_each(person.value) clue",
            [json.encode(clues).decode()],
        )

    def drop_clues(self, clues: Iterable[int], agents: Iterable[int]) -> None:
        """Also where an agent has one through another that was merged into it."""
        holder = "(SELECT coalesce(merged_into, number) FROM agents WHERE number = agent)"
        self.db.execute(f"DELETE FROM clues WHERE clue {AMONG} AND {holder} {AMONG}", (among(clues), among(agents)))

    def doubt(self, pairs: Iterable[tuple[int, int, float, str]]) -> None:
        """Note two agents that may be one, with the odds and the reason. The best odds seen are kept."""
        self.db.executemany(
            "INSERT INTO namesakes VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET odds = excluded.odds, reason = excluded.reason WHERE excluded.odds > odds",
            pairs,
        )

    def doubtful_pairs(self, *, organizations: bool) -> Iterator[tuple[int, int, str]]:
        """Likeliest first, with the reason."""
        pairs = _SURVIVORS.format(", reason FROM namesakes")
        sql = f"SELECT {pairs} WHERE odds {'=' if organizations else '<'} ? ORDER BY odds DESC"
        return self.db.execute(sql, [CERTAIN])

    def tell_apart(self, one: int, other: int) -> None:
        self.db.execute("INSERT INTO strangers VALUES (?, ?, ?)", (one, other, self.ledger.steps.number()))

    def told_apart(self) -> set[tuple[int, int]]:
        """The pairs that people have told apart, both ways round."""
        pairs = _SURVIVORS.format("FROM strangers CROSS JOIN steps ON steps.number = step")
        return {pair for a, b in self.rows(f"SELECT {pairs} WHERE undone IS NULL") for pair in ((a, b), (b, a))}
