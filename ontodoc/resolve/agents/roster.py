"""A library's people and organizations, as the ledger keeps them."""

import re
from collections.abc import Iterable

from ontodoc.errors import InputError, NotFoundError
from ontodoc.ledger import AMONG, Ledger, among, mint
from ontodoc.normalize.identifiers import find_orcid
from ontodoc.normalize.names import parse_name
from ontodoc.record import Agent
from ontodoc.resolve.agents.personal_names import compatible, fullness, parse

_OUR_IRI = re.compile(r".*/(?:person|organization)/([0-9a-f]{12})")
_BY_IRI = "SELECT {} FROM agents WHERE id IN (?, ?) AND ? IN (id, iri)"


def agent_number(ledger: Ledger, iri: str) -> int | None:
    """The agent that answers to an IRI or an id, now or before a merge."""
    sql = _BY_IRI.format("coalesce(merged_into, number)")
    number: int | None = ledger.value(sql, iri.rpartition("/")[2], mint(iri), iri)
    return number


def agent(ledger: Ledger, number: int) -> Agent:
    sql = "SELECT iri, name, orcid, is_organization FROM agents WHERE number = ?"
    iri, name, orcid, is_organization = ledger.db.execute(sql, [number]).fetchone()
    aliases = ledger.column("SELECT iri FROM agents WHERE merged_into = ?", number)
    return Agent(iri, name, orcid, bool(is_organization), tuple(aliases))


def agent_by_iri(ledger: Ledger, iri: str) -> Agent | None:
    number = agent_number(ledger, iri)
    return None if number is None else agent(ledger, number)


def enrol(ledger: Ledger, agents: list[tuple[int, str, str, str | None, bool, bool]]) -> None:
    """Add agents, each as its number, a seed for its id, its name, its ORCID, is_organization and is_affiliated."""
    base, ids = ledger.base, [mint(seed) for _, seed, *_ in agents]
    taken = set(ledger.column(f"SELECT id FROM agents WHERE id {AMONG}", among(ids)))
    rows = []
    for id_, (number, seed, name, orcid, is_organization, is_affiliated) in zip(ids, agents, strict=True):
        id_ = mint(f"{seed} {number}") if id_ in taken else id_
        taken.add(id_)
        iri = f"{base}{'organization' if is_organization else 'person'}/{id_}"
        rows.append((number, id_, iri, name, orcid, is_organization, is_affiliated))
    ledger.db.executemany("INSERT INTO agents VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL)", rows)


def adopt(ledger: Ledger, imported: Agent) -> int:
    """The agent with an IRI that came from RDF, added with its aliases if it is new."""
    number = agent_number(ledger, imported.iri)
    for iri in (imported.iri, *imported.aliases):
        if agent_number(ledger, iri) is None:
            ours = _OUR_IRI.fullmatch(iri)
            id_ = ours[1] if ours and not ledger.value("SELECT 1 FROM agents WHERE id = ?", ours[1]) else mint(iri)
            row = (id_, iri, imported.name, imported.orcid, imported.is_organization, number)
            added = ledger.value("INSERT INTO agents VALUES (NULL, ?, ?, ?, ?, ?, 0, ?, NULL) RETURNING number", *row)
            number = number or added
    assert number is not None
    return number


def describe(ledger: Ledger, number: int, name: str, orcid: str | None) -> None:
    sql = "UPDATE agents SET name = ?1, orcid = ?2 WHERE number = ?3 AND (name != ?1 OR orcid IS NOT ?2)"
    if ledger.db.execute(sql, (name, orcid, number)).rowcount:
        ledger.touch(papers_of(ledger, number))


def describe_anew(ledger: Ledger, number: int) -> None:
    """Take a person's name and ORCID from the papers that are theirs now."""
    rows = ledger.db.execute(
        "SELECT DISTINCT printed, printed_orcid, state = 'live' FROM mentions JOIN papers ON papers.number = paper"
        " WHERE agent = ?1 AND (SELECT NOT is_organization FROM agents WHERE number = ?1)",
        [number],
    ).fetchall()
    if rows := [row for row in rows if row[2]] or rows:
        orcid = next((orcid for _, orcid, _ in rows if orcid), None)
        shown = parse(ledger.value("SELECT name FROM agents WHERE number = ?", number))
        name = max((name for name, _, _ in rows), key=lambda name: (compatible(shown, parse(name)), fullness(name)))
        describe(ledger, number, name, orcid)


def merge(ledger: Ledger, loser: int, survivor: int) -> None:
    """Give one agent's papers to another. Its IRI keeps leading there, and so do its clues."""
    for statement in (
        "INSERT INTO moves SELECT agent, paper, printed FROM mentions WHERE agent = ?1 AND ?2",
        "UPDATE mentions SET agent = ?2 WHERE agent = ?1",
        "UPDATE agents SET merged_via = ?2 WHERE number = ?1",
        "UPDATE agents SET merged_into = ?2 WHERE number = ?1 OR merged_into = ?1",
    ):
        ledger.db.execute(statement, (loser, survivor))
    ledger.touch(papers_of(ledger, survivor))


def revive(ledger: Ledger, number: int) -> int | None:
    """Undo `merge`. Returns the agent that this one was part of, or None if it was part of none."""
    survivor: int | None = ledger.value("SELECT merged_into FROM agents WHERE number = ?", number)
    if survivor:
        ledger.touch(papers_of(ledger, survivor))
        ledger.db.execute(
            "UPDATE mentions SET agent = ?1 WHERE agent = ?2 AND EXISTS (SELECT 1 FROM moves WHERE moves.agent = ?1"
            " AND moves.paper = mentions.paper AND (position OR moves.printed = mentions.printed))",
            (number, survivor),
        )
        ledger.db.execute("DELETE FROM moves WHERE agent = ?", [number])
        ledger.db.execute(
            "WITH RECURSIVE line(number) AS (SELECT ?1 UNION SELECT agents.number FROM agents, line"
            " WHERE merged_into = ?2 AND merged_via = line.number)"
            " UPDATE agents SET merged_into = nullif(?1, number) WHERE number IN line",
            (number, survivor),
        )
    return survivor


def next_number(ledger: Ledger) -> int:
    return int(ledger.value("SELECT coalesce(max(number), 0) + 1 FROM agents"))


def papers_of(ledger: Ledger, number: int) -> list[int]:
    return ledger.column("SELECT DISTINCT paper FROM mentions WHERE agent = ?", number)


def wrote_together(ledger: Ledger, one: int, other: int) -> bool:
    sql = "SELECT paper FROM mentions WHERE agent = ? AND position"
    return ledger.value(f"{sql} INTERSECT {sql}", one, other) is not None


def strangers(ledger: Ledger) -> set[tuple[int, int]]:
    """The pairs that people have told apart, both ways round."""
    rows = ledger.db.execute(
        "SELECT coalesce(a.merged_into, a.number), coalesce(b.merged_into, b.number)"
        " FROM strangers CROSS JOIN agents a ON a.number = agent CROSS JOIN agents b ON b.number = other"
    )
    return {pair for a, b in rows for pair in ((a, b), (b, a))}


def doubt(ledger: Ledger, pairs: Iterable[tuple[object, ...]]) -> None:
    """Note two agents that may be one, with the odds and the reason. The best odds seen are kept."""
    ledger.db.executemany(
        "INSERT INTO namesakes VALUES (?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET odds = excluded.odds, reason = excluded.reason WHERE excluded.odds > odds",
        pairs,
    )


def survivor(ledger: Ledger, number: int) -> int:
    return int(ledger.value("SELECT coalesce(merged_into, number) FROM agents WHERE number = ?", number))


def objection(ledger: Ledger, one: int, other: int) -> str | None:
    """Why two agents can never be one."""
    a, b = agent(ledger, one), agent(ledger, other)
    if a.is_organization != b.is_organization:
        return "one is a person and the other an organization"
    if a.orcid and b.orcid and a.orcid != b.orcid:
        return "they have different ORCIDs"
    return "they are two authors of one paper" if wrote_together(ledger, one, other) else None


def find(ledger: Ledger, reference: str) -> int:
    """The agent with this id, IRI, ORCID or name. An id or an IRI that a merge retired gives the retired agent."""
    if number := ledger.value(_BY_IRI.format("number"), reference.rpartition("/")[2], mint(reference), reference):
        return int(number)
    found = ledger.db.execute(
        "SELECT number, id FROM agents WHERE (name COLLATE NOCASE IN (?, ?) OR orcid = ?) AND merged_into IS NULL"
        " AND EXISTS (SELECT 1 FROM mentions WHERE agent = number)",
        (reference, parse_name(reference).name, find_orcid(reference)),
    ).fetchall()
    if len(found) > 1:
        ids = ", ".join(id_ for _, id_ in found[:5])
        raise InputError(f"'{reference}' fits {len(found)} people or organizations; name one by its id ({ids})")
    if not found:
        raise NotFoundError(f"no paper, person or organization goes by '{reference}'")
    return int(found[0][0])
