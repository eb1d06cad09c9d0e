"""People's merges and splits. Each is remembered, overrules matching from then on, and can be undone."""

from itertools import combinations, product

from msgspec import Struct, json

from ontodoc.errors import InputError, NotFoundError
from ontodoc.ledger import AMONG, Ledger, among
from ontodoc.ledger.database import now
from ontodoc.resolve.agents import mentions as agents
from ontodoc.resolve.agents import roster
from ontodoc.resolve.papers import placing as papers
from ontodoc.resolve.papers.components import source_keys


class Decision(Struct):
    number: int
    time: str
    summary: str


class _Memento(Struct, omit_defaults=True):
    claims: list[str] = []  # to regroup
    merged: list[int] = []  # agents to bring back
    parted: list[tuple[int, int]] = []  # agents to merge again, each with its survivor


def history(ledger: Ledger) -> list[Decision]:
    return [Decision(*row) for row in ledger.db.execute("SELECT number, time, summary FROM decisions ORDER BY number")]


def merge_papers(ledger: Ledger, numbers: list[int]) -> Decision:
    """The first one survives."""
    found = list(ledger.papers(numbers))
    if len({paper.state for paper in found}) > 1:
        states = ", ".join(f"{paper.id} is {paper.state}" for paper in found)
        raise InputError(f"{states}: confirm or restore them first, so that a merge changes nothing of what is public")
    keys = [key for number in numbers for key in source_keys(ledger, number)]
    losers = ", ".join(paper.id for paper in found[1:])
    decision = _note(ledger, f"merged {losers} into {found[0].id} ({found[0].record.title})", _Memento(claims=keys))
    papers.tie(ledger, list(combinations(keys, 2)), "same", decision.number)
    papers.regroup(ledger, keys, survivor=numbers[0])
    return decision


def part_claims(ledger: Ledger, groups: list[list[str]], summary: str) -> Decision:
    """Make each group of claims a paper of its own, if it is not yet."""
    keys = [key for group in groups for key in group]
    decision = _note(ledger, summary, _Memento(claims=keys))
    papers.tie(ledger, [pair for group in groups for pair in combinations(group, 2)], "same", decision.number)
    papers.tie(ledger, [pair for two in combinations(groups, 2) for pair in product(*two)], "apart", decision.number)
    papers.reconsider(ledger, keys)
    return decision


def merge_agents(ledger: Ledger, numbers: list[int]) -> Decision:
    """The first one survives."""
    found = {number: roster.agent(ledger, number) for number in numbers}
    for one, other in combinations(numbers, 2):
        if objection := roster.objection(ledger, one, other):
            raise InputError(f"{found[one].name} and {found[other].name} cannot be one: {objection}")
    survivor, *losers = numbers
    for loser in losers:
        roster.merge(ledger, loser, survivor)
    roster.describe_anew(ledger, survivor)
    names = ", ".join(found[loser].name for loser in losers)
    return _note(ledger, f"merged {names} into {found[survivor].name}", _Memento(merged=losers))


def part_agents(ledger: Ledger, one: int, other: int) -> Decision:
    """Say that two agents differ. If a merge has made one part of the other, it comes back with its papers."""
    memento = _Memento()
    if roster.survivor(ledger, one) == roster.survivor(ledger, other):
        one, other = (other, one) if roster.survivor(ledger, other) == other else (one, other)
        roster.revive(ledger, other)
        memento.parted.append((other, roster.survivor(ledger, one)))
    return _part(ledger, roster.survivor(ledger, one), roster.survivor(ledger, other), memento)


def take_papers(ledger: Ledger, agent: int, numbers: list[int]) -> Decision:
    """Give some of an agent's papers to a new agent of the same name."""
    was, own = roster.agent(ledger, agent), set(roster.papers_of(ledger, agent))
    if foreign := set(numbers) - own:
        raise InputError(f"paper {ledger.paper(min(foreign)).id} does not name {was.name}")
    if own == set(numbers):
        raise InputError(f"those are all the papers of {was.name}, so there is nothing to split them from")
    new = roster.next_number(ledger)
    roster.enrol(ledger, [(new, f"{was.iri} {min(numbers)}", was.name, None, was.is_organization, False)])
    ledger.db.execute(f"UPDATE mentions SET agent = ? WHERE agent = ? AND paper {AMONG}", (new, agent, among(numbers)))
    ledger.touch(numbers)
    return _part(ledger, agent, new, _Memento(parted=[(new, agent)]))


def undo(ledger: Ledger, number: int | None) -> Decision:
    """Take back one decision, or the latest."""
    sql = "DELETE FROM decisions WHERE number = coalesce(?, (SELECT max(number) FROM decisions)) RETURNING *"
    if not (rows := ledger.db.execute(sql, [number]).fetchall()):
        raise NotFoundError(f"there is no merge or split {f'number {number} ' if number else ''}to undo")
    decision, memento = Decision(*rows[0][:3]), json.decode(rows[0][3], type=_Memento)
    sql = f"SELECT max(decision) FROM ties WHERE claim {AMONG} AND decision > ?"
    if later := ledger.value(sql, among(memento.claims), decision.number):
        raise InputError(f"decision {later} builds on decision {decision.number}: undo that one first")
    for table in ("ties", "strangers"):
        ledger.db.execute(f"DELETE FROM {table} WHERE decision = ?", [decision.number])
    papers.reconsider(ledger, memento.claims)
    for agent in memento.merged:
        if survivor := roster.revive(ledger, agent):
            agents.relearn(ledger, [agent, survivor])
    for pair in memento.parted:
        loser, survivor = (roster.survivor(ledger, agent) for agent in pair)
        if loser != survivor:
            if objection := roster.objection(ledger, loser, survivor):
                raise InputError(f"decision {decision.number} cannot be undone any more: {objection}")
            roster.merge(ledger, loser, survivor)
            roster.describe_anew(ledger, survivor)
    return decision


def _part(ledger: Ledger, one: int, other: int, memento: _Memento) -> Decision:
    if memento.parted:
        agents.relearn(ledger, [one, other])
    first, second = (f"{a.name} ({a.iri.rpartition('/')[2]})" for a in (roster.agent(ledger, n) for n in (one, other)))
    decision = _note(ledger, f"split {second} from {first}", memento)
    ledger.db.execute("INSERT INTO strangers VALUES (?, ?, ?)", (one, other, decision.number))
    return decision


def _note(ledger: Ledger, summary: str, memento: _Memento) -> Decision:
    sql = "INSERT INTO decisions VALUES (NULL, ?, ?, ?) RETURNING number, time, summary"
    return Decision(*ledger.db.execute(sql, (now(), summary, json.encode(memento))).fetchall()[0])
