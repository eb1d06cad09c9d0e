"""Which person or organization each printed name is."""

from collections.abc import Mapping

from ontodoc.ledger import AMONG, Change, Ledger, among, mint
from ontodoc.record import Agent, Paper


def assign(ledger: Ledger, changes: list[Change], imported: Mapping[int, Paper]) -> None:
    """Rewrite the mentions of changed papers. Those `imported` from RDF keep the agents that they came with."""
    base = ledger.base
    ledger.db.execute(f"DELETE FROM mentions WHERE paper {AMONG}", [among(change.number for change in changes)])
    agents, mentions = [], []
    for number, _, _, record, _ in changes:
        names = [(n, a.name, a.orcid, a.is_organization) for n, a in enumerate(record.authors, 1)]
        places = {place for author in record.authors for place in author.affiliations} | {record.publisher}
        names += [(0, place, None, True) for place in places if place]
        for position, name, orcid, is_organization in names:
            id_ = mint(f"{is_organization} {name}")
            agent = Agent(f"{base}{'organization' if is_organization else 'person'}/{id_}", name, orcid)
            if paper := imported.get(number):
                agent = paper.creators[position - 1] if position else paper.organizations.get(name, agent)
            agents.append((id_, agent.iri, agent.name, agent.orcid, is_organization))
            mentions.append((number, position, name, id_))
    ledger.db.executemany(
        "INSERT OR IGNORE INTO agents (id, iri, name, orcid, is_organization) VALUES (?, ?, ?, ?, ?)", agents
    )
    ledger.db.executemany("INSERT INTO mentions SELECT ?, ?, ?, number FROM agents WHERE id = ?", mentions)
