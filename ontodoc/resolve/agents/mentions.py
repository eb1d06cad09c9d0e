"""Which person or organization each printed name is."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping

from rapidfuzz import fuzz

from ontodoc.ledger import Change, Ledger
from ontodoc.ledger.events import Mention
from ontodoc.record import Agent, Author, Paper, Record
from ontodoc.resolve.agents import organizations
from ontodoc.resolve.agents.evidence import Byline, Clues
from ontodoc.resolve.agents.naming import clues_of, forget_clues
from ontodoc.resolve.agents.people import People
from ontodoc.resolve.agents.personal_names import Name, compatible, parse

Known = dict[int | str, int]  # agents by an author's position, or by an organization's printed name
Row = tuple[int, int, str, int, str | None]  # a Mention, which is slower to make


def assign_agents(ledger: Ledger, changes: list[Change], imported: Mapping[int, Paper], *, may_merge: bool) -> None:
    """Rewrite the mentions of changed papers. A name keeps the agent that it had, or that it came with from RDF."""
    older = [change for change in changes if change.before is not None]
    former = ledger.mentions.of_papers(change.number for change in older)
    known = {
        number: _kept(ledger, former[number], change.record) for change in older if (number := change.number) in former
    }
    known |= {c.number: _imported(ledger, imported[c.number], c) for c in changes if c.number in imported}
    settled = {change.number for change in changes if change.number in imported or not may_merge}
    rows = _organizations(ledger, changes, known) + _people(ledger, changes, known, settled)
    now: dict[int, list[Mention]] = {change.number: [] for change in older}
    ledger.mentions.add(row for row in rows if row[0] not in now)
    for row in rows:
        if row[0] in now:
            now[row[0]].append(Mention._make(row))
    former = ledger.mentions.of_papers(now)  # as merges of people have just left them
    departed = {paper: sorted(set(former[paper]) - set(mentions)) for paper, mentions in now.items()}
    arrived = {paper: sorted(set(mentions) - set(former[paper])) for paper, mentions in now.items()}
    for change in older:
        if departed[change.number] or arrived[change.number]:
            ledger.mentions.replace(change.number, departed[change.number], arrived[change.number])
        if (change.state == "live") != (change.state_before == "live"):
            ledger.stale_agents.update(mention.agent for mention in now[change.number])
    for paper, mentions in departed.items() if may_merge else ():
        if mentions:
            _hand_on(ledger, mentions, ledger.papers.survivor(paper))
    _forget_departed(ledger, older)


def _imported(ledger: Ledger, paper: Paper, change: Change) -> Known:
    """Another library may have given a known IRI to someone else."""
    creators = paper.creators if len(paper.creators) == len(change.record.authors) else []
    named: list[tuple[int | str, Agent]] = [*enumerate(creators, 1), *paper.organizations.items()]
    return {where: ledger.agents.adopt(agent) for where, agent in named if not _is_someone_else(ledger, agent)}


def _is_someone_else(ledger: Ledger, agent: Agent) -> bool:
    if not (number := ledger.agents.by_iri(agent.iri, follow_merges=False)):
        return False
    known = ledger.agents.get(number)
    if known.is_organization or agent.is_organization:
        return known.is_organization != agent.is_organization
    if known.orcid and agent.orcid:
        return known.orcid != agent.orcid
    return not compatible(parse(known.name), parse(agent.name))


def _kept(ledger: Ledger, mentions: list[Mention], record: Record) -> Known:
    known: Known = {mention.printed: mention.agent for mention in mentions if not mention.position}
    groups = ledger.agents.organizations_among(mention.agent for mention in mentions)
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


def _organizations(ledger: Ledger, changes: list[Change], known: Mapping[int, Known]) -> list[Row]:
    named = []
    for change in changes:
        number, record = change.number, change.record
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
    return [
        (paper, at, name[0], agent or found[name], None) for (paper, at, name), agent in zip(named, kept, strict=True)
    ]


def _people(ledger: Ledger, changes: list[Change], known: Mapping[int, Known], settled: Container[int]) -> list[Row]:
    """A draft teaches nothing, since it must not rename or merge anyone whom the public sees."""
    authors = list(_authors(changes))
    kept = {
        (paper, at): agent for paper, agents in known.items() for at, agent in agents.items() if isinstance(at, int)
    }
    people = People(ledger, set().union(*(clues for *_, clues in authors)), kept.values())
    for (paper, _), number in kept.items():
        people[number].papers.add(paper)
    rows = []
    for change, position, author, name, clues in authors:
        paper, agent = change.number, kept.get((change.number, position))
        is_settled = agent and paper in settled
        if agent and not is_settled and author.orcid and people[agent].orcid not in (None, author.orcid):
            agent = None
        candidates = [] if is_settled else people.candidates(author, name, clues, paper)
        person = people[agent] if agent else people.choose(author, name, candidates, f"{change.id} {author.name}")
        person.papers.add(paper)
        if change.state == "live":
            people.describe(person, author.name, author.orcid, bool(author.affiliations))
            people.learn(person, clues)
            people.connect(person, candidates)
        rows.append((paper, position, author, person.number))
    people.save()
    return [(paper, at, author.name, people[agent].number, author.orcid) for paper, at, author, agent in rows]


def _authors(changes: list[Change]) -> Iterator[tuple[Change, int, Author, Name, Clues]]:
    for change in changes:
        byline = Byline(change.record)
        for index, author in enumerate(change.record.authors):
            if not author.is_organization:
                yield change, index + 1, author, byline.names[index], byline.clues(index)


def _hand_on(ledger: Ledger, departed: list[Mention], paper: int) -> None:
    """After a correction or a merge of papers, a person left with no paper leads on to the one who took their place."""
    stayed = {mention.agent for mention in departed}
    present = [m for m in ledger.mentions.of_papers([paper])[paper] if m.position and m.agent not in stayed]
    for mention in departed:
        agent = ledger.agents.survivor(mention.agent)
        if mention.position and not ledger.mentions.has_any(agent) and (heir := _heir(mention, present)):
            ledger.agents.merge(agent, heir.agent, is_alias=ledger.papers.state(paper) == "live")


def _heir(mention: Mention, present: list[Mention]) -> Mention | None:
    name = parse(mention.printed)

    def likeness(other: Mention) -> float:
        return 100 * compatible(name, parse(other.printed)) + fuzz.ratio(mention.printed, other.printed)

    best = max((other for other in present if abs(other.position - mention.position) < 20), key=likeness, default=None)
    return best if best and likeness(best) > 80 else None


def _forget_departed(ledger: Ledger, changes: list[Change]) -> None:
    """Where a paper is no longer live, or its byline has changed."""
    were_live = ((change, change.before) for change in changes if change.before and change.state_before == "live")
    if clues := clues_of(was for now, was in were_live if now.state != "live" or was.authors != now.record.authors):
        holders = {ledger.agents.survivor(agent) for agent in {agent for _, agent in ledger.agents.holders(clues)}}
        forget_clues(ledger, holders & ledger.stale_agents, clues)
