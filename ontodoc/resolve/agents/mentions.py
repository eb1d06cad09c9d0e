"""Which person or organization each printed name is."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from rapidfuzz import fuzz

from ontodoc.ledger import AMONG, Change, Ledger, among
from ontodoc.record import Agent, Author, Paper, Record
from ontodoc.resolve.agents import organizations, roster
from ontodoc.resolve.agents.evidence import Byline, Clues
from ontodoc.resolve.agents.people import People
from ontodoc.resolve.agents.personal_names import Name, compatible, parse
from ontodoc.resolve.papers import placing as papers

Known = dict[int | str, int]  # agents by an author's position, or by an organization's printed name


class Mention(NamedTuple):
    paper: int
    position: int  # from 1 in the byline, or 0
    printed: str
    agent: int
    orcid: str | None


def assign(ledger: Ledger, changes: list[Change], imported: Mapping[int, Paper]) -> None:
    """Rewrite the mentions of changed papers. A name keeps the agent that it had, or that it came with from RDF."""
    former = defaultdict(list)
    sql = f"DELETE FROM mentions WHERE paper {AMONG} RETURNING *"
    for row in ledger.db.execute(
        sql, [among(change.number for change in changes if change.before is not None)]
    ).fetchall():
        former[row[0]].append(Mention(*row))
    known = {
        change.number: _imported(ledger, imported[change.number], change)
        if change.number in imported and change.before is None
        else _kept(ledger, former[change.number], change.record)
        for change in changes
        if change.number in imported or change.number in former
    }
    _assign_organizations(ledger, changes, known)
    _assign_people(ledger, changes, known, imported)
    for mentions in filter(None, former.values()):
        _tidy(ledger, mentions)
    papers.follow(ledger, changes, imported)


def relearn(ledger: Ledger, numbers: list[int]) -> None:
    """Give these people the clues of the papers that are theirs now, after papers have moved between them."""
    sql = f"SELECT paper, position, agent FROM mentions JOIN papers ON number = paper WHERE agent {AMONG}"
    rows = ledger.db.execute(f"{sql} AND position AND state = 'live'", [among(numbers)]).fetchall()
    bylines = {paper: Byline(record) for paper, record in ledger.records({row[0] for row in rows}).items()}
    found = [(agent, bylines[paper].clues(position - 1)) for paper, position, agent in rows]
    keys = {clue for _, clues in found for clue in clues}
    ledger.db.execute(
        f"DELETE FROM clues WHERE clue {AMONG}"
        f" AND (SELECT coalesce(merged_into, number) FROM agents WHERE number = agent) {AMONG}",
        (among(keys), among(numbers)),
    )
    people = People(ledger, keys, numbers)
    for agent, clues in found:
        people.learn(people[agent], clues)
    people.save()
    for number in numbers:
        roster.describe_anew(ledger, number)


def _imported(ledger: Ledger, paper: Paper, change: Change) -> Known:
    creators = paper.creators if len(paper.creators) == len(change.record.authors) else []
    named: list[tuple[int | str, Agent]] = [*enumerate(creators, 1), *paper.organizations.items()]
    return {where: roster.adopt(ledger, agent) for where, agent in named}


def _kept(ledger: Ledger, mentions: list[Mention], record: Record) -> Known:
    known: Known = {mention.printed: mention.agent for mention in mentions if not mention.position}
    sql = f"SELECT number FROM agents WHERE number {AMONG} AND is_organization"
    groups = set(ledger.column(sql, among(mention.agent for mention in mentions)))
    free = defaultdict(list)
    for mention in sorted(mention for mention in mentions if mention.position):
        free[parse(mention.printed).block].append(mention)
    for position, author in enumerate(record.authors, 1):
        namesakes = free[parse(author.name).block]
        fitting = [mention for mention in namesakes if _is_still(author, mention, mention.agent in groups)]
        if fitting:
            namesakes.remove(mention := min(fitting, key=lambda mention: mention.printed != author.name))
            known[position] = mention.agent
    return known


def _is_still(author: Author, mention: Mention, is_organization: bool) -> bool:
    if author.is_organization or is_organization:
        return author.is_organization == is_organization and author.name == mention.printed
    return compatible(parse(author.name), parse(mention.printed))


def _assign_organizations(ledger: Ledger, changes: list[Change], known: Mapping[int, Known]) -> None:
    named = []
    for number, _, _, record, _ in changes:
        places = {record.publisher: False} if record.publisher else {}
        for position, author in enumerate(record.authors, 1):
            places.update(dict.fromkeys(author.affiliations, True))
            if author.is_organization:
                named.append((number, position, (author.name, False)))
        named += [(number, 0, place) for place in places.items()]
    kept = [known.get(number, {}).get(position or name[0]) for number, position, name in named]
    new = [(paper, name) for (paper, _, name), agent in zip(named, kept, strict=True) if not agent]
    live = {change.number for change in changes if change.state == "live"}
    found = organizations.identify(ledger, [name for _, name in new], {name for paper, name in new if paper in live})
    rows = [(paper, at, name[0], agent or found[name]) for (paper, at, name), agent in zip(named, kept, strict=True)]
    ledger.db.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?, NULL)", rows)


def _assign_people(ledger: Ledger, changes: list[Change], known: Mapping[int, Known], as_given: Container[int]) -> None:
    """A draft teaches nothing, since it must not rename or merge anyone whom the public sees."""
    authors = list(_authors(changes))
    kept = {
        (paper, at): agent for paper, agents in known.items() for at, agent in agents.items() if isinstance(at, int)
    }
    people = People(ledger, set().union(*(clues for *_, clues in authors)), kept.values())
    for (paper, _), number in kept.items():
        people[number].papers.add(paper)
    rows = []
    for (paper, id_, state, _, _), position, author, name, clues in authors:
        agent = kept.get((paper, position))
        if agent and author.orcid and people[agent].orcid not in (None, author.orcid):
            agent = None
        candidates = [] if agent and paper in as_given else people.candidates(author, name, clues, paper)
        person = people[agent] if agent else people.choose(author, name, candidates, f"{id_} {author.name}")
        person.papers.add(paper)
        if state == "live":
            people.describe(person, author.name, author.orcid, bool(author.affiliations))
            people.learn(person, clues)
            people.connect(person, candidates)
        rows.append((paper, position, author, person.number))
    people.save()
    mentions = [(paper, at, author.name, people[agent].number, author.orcid) for paper, at, author, agent in rows]
    ledger.db.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", mentions)


def _authors(changes: list[Change]) -> Iterator[tuple[Change, int, Author, Name, Clues]]:
    for change in changes:
        byline = Byline(change.record)
        for index, author in enumerate(change.record.authors):
            if not author.is_organization:
                yield change, index + 1, author, byline.names[index], byline.clues(index)


def _tidy(ledger: Ledger, former: list[Mention]) -> None:
    """After a correction or a merge of papers, an agent left with no paper leads on to the one that took its place."""
    paper = ledger.value("SELECT coalesce(merged_into, number) FROM papers WHERE number = ?", former[0].paper)
    present = [Mention(*row) for row in ledger.db.execute("SELECT * FROM mentions WHERE paper = ?", [paper])]
    newcomers = sorted(set(present) - set(former))
    for mention in sorted(set(former) - set(present)):
        agent = roster.survivor(ledger, mention.agent)
        if ledger.value("SELECT 1 FROM mentions WHERE agent = ?", agent):
            roster.describe_anew(ledger, agent)
        elif mention.position and (heir := _heir(mention, newcomers)):
            roster.merge(ledger, agent, heir.agent)


def _heir(mention: Mention, present: list[Mention]) -> Mention | None:
    name = parse(mention.printed)

    def likeness(other: Mention) -> float:
        return 100 * compatible(name, parse(other.printed)) + fuzz.ratio(mention.printed, other.printed)

    near = (other for other in present if other.position and abs(other.position - mention.position) < 20)
    best = max(near, key=likeness, default=None)
    return best if best and likeness(best) > 80 else None
