"""The pairs that may be one, for a person to settle."""

import math
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ontodoc.ledger import Ledger
from ontodoc.record import Agent, Paper
from ontodoc.resolve.agents import roster
from ontodoc.resolve.agents.personal_names import compatible, parse
from ontodoc.resolve.papers.matching import Verdict

Kind = Literal["paper", "person", "organization"]


class Suspect(Struct):
    """One side of a pair: a paper, or an agent with how many papers it has and the latest of them."""

    id: str
    iri: str
    name: str
    paper: Paper
    papers: int = 1
    agent: Agent | None = None


class Duplicate(Struct):
    kind: Kind
    one: Suspect
    other: Suspect
    reason: str


def doubtful_papers(ledger: Ledger) -> Iterator[Duplicate]:
    """Likeliest first, and only live ones."""
    rows = ledger.db.execute(
        "SELECT a.paper, b.paper, reason, max(score) AS best FROM matches"
        " CROSS JOIN claims a ON a.key = matches.claim CROSS JOIN claims b ON b.key = other"
        " CROSS JOIN papers one ON one.number = a.paper CROSS JOIN papers two ON two.number = b.paper"
        f" WHERE verdict != {Verdict.VERSION:d} AND a.paper < b.paper AND one.state = 'live' AND two.state = 'live'"
        " GROUP BY 1, 2 HAVING NOT max(EXISTS (SELECT 1 FROM ties WHERE ties.claim = a.key AND ties.other = b.key"
        " AND tie = 'apart')) ORDER BY best DESC, 1, 2"
    ).fetchall()
    for *numbers, reason, _ in rows:
        one, other = (Suspect(paper.id, paper.iri, paper.record.title or "", paper) for paper in ledger.papers(numbers))
        yield Duplicate("paper", one, other, reason)


def doubtful_agents(ledger: Ledger, kind: Kind) -> Iterator[Duplicate]:
    settled = roster.strangers(ledger)
    rows = ledger.db.execute(
        "SELECT coalesce(a.merged_into, a.number), coalesce(b.merged_into, b.number), reason FROM namesakes"
        " CROSS JOIN agents a ON a.number = agent CROSS JOIN agents b ON b.number = other"
        f" WHERE odds {'=' if kind == 'organization' else '<'} ? ORDER BY odds DESC",
        [math.inf],
    )
    for one, other, reason in rows:
        if one != other and (one, other) not in settled and not roster.objection(ledger, one, other):
            settled |= {(one, other), (other, one)}
            if (first := _suspect(ledger, one)) and (second := _suspect(ledger, other)):
                is_alike = kind == "organization" or compatible(parse(first.name), parse(second.name))
                if is_alike:  # a "C. Yu" may have turned out to be Cong since
                    yield Duplicate(kind, first, second, reason)


def _suspect(ledger: Ledger, number: int) -> Suspect | None:
    sql = "SELECT count(DISTINCT paper), max(paper) FROM mentions CROSS JOIN papers ON number = paper"
    count, latest = ledger.db.execute(f"{sql} WHERE agent = ? AND state = 'live'", [number]).fetchone()
    if not count:
        return None
    agent, id_ = roster.agent(ledger, number), ledger.value("SELECT id FROM agents WHERE number = ?", number)
    return Suspect(id_, agent.iri, agent.name, ledger.paper(latest), count, agent)
