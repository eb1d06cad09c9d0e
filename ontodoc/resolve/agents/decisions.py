"""People's merges and splits of people and organizations. Each returns what was done, in words."""

from itertools import combinations

from ontodoc.errors import InputError, NotFoundError
from ontodoc.ledger import Ledger
from ontodoc.ledger.events import AgentUnmerged
from ontodoc.ledger.tables.agents import NewAgent
from ontodoc.normalize.identifiers import find_orcid
from ontodoc.normalize.names import parse_name
from ontodoc.resolve.agents.naming import relearn


def find_agent(ledger: Ledger, name: str) -> int:
    """The agent with this id, IRI, ORCID or name. An id or an IRI that a merge retired gives the retired agent."""
    if number := ledger.agents.by_iri(name, follow_merges=False):
        return number
    found = ledger.agents.named([name, parse_name(name).name], find_orcid(name))
    if len(found) > 1:
        ids = ", ".join(list(found.values())[:5])
        raise InputError(f"'{name}' fits {len(found)} people or organizations; name one by its id ({ids})")
    if not found:
        raise NotFoundError(f"no paper, person or organization goes by '{name}'")
    return next(iter(found))


def objection(ledger: Ledger, one: int, other: int) -> str | None:
    """Why two agents can never be one."""
    a, b = ledger.agents.get(one), ledger.agents.get(other)
    if a.is_organization != b.is_organization:
        return "one is a person and the other an organization"
    if a.orcid and b.orcid and a.orcid != b.orcid:
        return "they have different ORCIDs"
    return "they are two authors of one paper" if ledger.mentions.share_a_byline(one, other) else None


def merge_agents(ledger: Ledger, numbers: list[int]) -> str:
    """The first one survives."""
    names = ledger.agents.names(numbers)
    for one, other in combinations(numbers, 2):
        if reason := objection(ledger, one, other):
            raise InputError(f"{names[one]} and {names[other]} cannot be one: {reason}")
    survivor, *losers = numbers
    for loser in losers:
        ledger.agents.merge(loser, survivor)
    ledger.stale_agents.add(survivor)
    return f"merged {', '.join(names[loser] for loser in losers)} into {names[survivor]}"


def part_agents(ledger: Ledger, one: int, other: int) -> str:
    """Say that two agents differ. If a merge has made one part of the other, it comes back with its papers."""
    agents = ledger.agents
    if agents.survivor(one) == agents.survivor(other):
        one, other = (other, one) if agents.survivor(other) == other else (one, other)
        agents.unmerge(other)
        relearn(ledger, [agents.survivor(one), other])
    return _tell_apart(ledger, agents.survivor(one), agents.survivor(other))


def take_papers(ledger: Ledger, agent: int, papers: list[int]) -> str:
    """Give some of an agent's papers to a new agent of the same name."""
    was, own = ledger.agents.get(agent), set(ledger.mentions.papers_of(agent))
    if foreign := set(papers) - own:
        raise InputError(f"paper {ledger.records.paper(min(foreign)).id} does not name {was.name}")
    if own == set(papers):
        raise InputError(f"those are all the papers of {was.name}, so there is nothing to split them from")
    new = ledger.agents.next_number()
    ledger.agents.add([NewAgent(new, f"{was.iri} {min(papers)}", was.name, None, was.is_organization)])
    ledger.steps.log(AgentUnmerged(new, agent, False))  # so that undoing brings back the papers it gets later, too
    for paper, mentions in ledger.mentions.of_papers(papers).items():
        before = [mention for mention in mentions if mention.agent == agent]
        ledger.mentions.replace(paper, before, [mention._replace(agent=new) for mention in before])
    relearn(ledger, [agent, new])
    return _tell_apart(ledger, agent, new)


def _tell_apart(ledger: Ledger, one: int, other: int) -> str:
    ledger.agents.tell_apart(one, other)
    first, second = (f"{ledger.agents.get(number).name} ({ledger.agents.id(number)})" for number in (one, other))
    return f"split {second} from {first}"
