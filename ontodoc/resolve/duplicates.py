"""The pairs that may be one, for a person to settle."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, get_args

from msgspec import Struct

from ontodoc.ledger import Ledger
from ontodoc.record import Agent, Paper
from ontodoc.resolve.agents.decisions import objection
from ontodoc.resolve.agents.personal_names import compatible, parse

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


def duplicates(ledger: Ledger, kind: Kind | None, limit: int | None) -> list[Duplicate]:
    """Likeliest first, and only among live papers."""
    with ledger.snapshot():
        kinds = (
            _papers(ledger) if each == "paper" else _agents(ledger, each)
            for each in ([kind] if kind else get_args(Kind))
        )
        return [pair for pairs in kinds for pair in islice(pairs, limit)]


def _papers(ledger: Ledger) -> Iterator[Duplicate]:
    for first, second, reason in ledger.matches.doubtful_pairs():
        papers = ledger.records.papers([first, second])
        one, other = (Suspect(paper.id, paper.iri, paper.record.title or "", paper) for paper in papers)
        yield Duplicate("paper", one, other, reason)


def _agents(ledger: Ledger, kind: Kind) -> Iterator[Duplicate]:
    settled = ledger.agents.told_apart()
    for one, other, reason in ledger.agents.doubtful_pairs(organizations=kind == "organization"):
        if one != other and (one, other) not in settled and not objection(ledger, one, other):
            settled |= {(one, other), (other, one)}
            if (first := _suspect(ledger, one)) and (second := _suspect(ledger, other)):
                is_alike = kind == "organization" or compatible(parse(first.name), parse(second.name))
                if is_alike:  # a "C. Yu" may have turned out to be Cong since
                    yield Duplicate(kind, first, second, reason)


def _suspect(ledger: Ledger, number: int) -> Suspect | None:
    if not (papers := ledger.mentions.papers_of(number, live=True)):
        return None
    agent = ledger.agents.get(number)
    return Suspect(ledger.agents.id(number), agent.iri, agent.name, ledger.records.paper(papers[0]), len(papers), agent)
