"""What a person or an organization is known by: only what its live papers give, so that no other shows through."""

from collections.abc import Iterable
from itertools import islice

from ontodoc.batches import TRANSACTION, batched
from ontodoc.ledger import Ledger
from ontodoc.record import Record
from ontodoc.resolve.agents.evidence import Byline
from ontodoc.resolve.agents.organizations import best_name
from ontodoc.resolve.agents.people import People
from ontodoc.resolve.agents.personal_names import compatible, fullness, parse

_FEW = 20  # papers: a person with more keeps the clues of one that left, since finding out would read them all


def rename_stale_agents(ledger: Ledger) -> None:
    """Name the agents that have lost or gained papers after those that they have now."""
    stale, ledger.stale_agents = ledger.stale_agents, set()
    for number in sorted({ledger.agents.survivor(number) for number in stale}):
        agent = ledger.agents.get(number)
        if agent.is_organization:
            ledger.agents.rename(number, best_name(agent.name, ledger.mentions.of_agent(number)), agent.orcid)
        elif mentions := list(ledger.mentions.of_agent(number)) or list(ledger.mentions.of_agent(number, live=False)):
            shown, orcids = parse(agent.name), [mention.orcid for mention in mentions if mention.orcid]
            names = {mention.printed for mention in mentions}
            name = max(names, key=lambda name: (compatible(shown, parse(name)), fullness(name)))
            ledger.agents.rename(number, name, agent.orcid if agent.orcid in orcids else next(iter(orcids), None))


def relearn(ledger: Ledger, numbers: Iterable[int], former_clues: Iterable[int] = ()) -> None:
    """Give these people the clues of the papers that are theirs now, and take the former ones from them."""
    numbers = list(numbers)
    mentions = ledger.mentions.in_live_bylines(numbers)
    bylines = {paper: Byline(record) for paper, record in ledger.records.stated({m.paper for m in mentions}).items()}
    fitting = (mention for mention in mentions if mention.position <= len(bylines[mention.paper].names))
    found = [(mention.agent, bylines[mention.paper].clues(mention.position - 1)) for mention in fitting]
    clues = {clue for _, each in found for clue in each}
    ledger.agents.drop_clues(clues.union(former_clues), numbers)
    people = People(ledger, clues, numbers)
    for agent, each in found:
        people.learn(people[agent], each)
    people.save()
    ledger.stale_agents.update(numbers)


def forget_clues(ledger: Ledger, agents: set[int], clues: set[int]) -> None:
    """After papers have left these people, so that a new author is not taken for them on those papers' account."""
    people = set(agents) - ledger.agents.organizations_among(agents)
    few = (agent for agent in people if len(list(islice(ledger.mentions.of_agent(agent), _FEW + 1))) <= _FEW)
    relearn(ledger, few, clues)


def forget_unpublished(ledger: Ledger) -> None:
    """Format 1 went on showing the names and ORCIDs that only a removed paper or a draft had given."""
    for papers in batched(ledger.papers.numbers("removed", "draft"), TRANSACTION):
        agents = {mention.agent for mentions in ledger.mentions.of_papers(papers).values() for mention in mentions}
        ledger.stale_agents |= agents
        forget_clues(ledger, agents, clues_of(ledger.records.stated(papers).values()))
    rename_stale_agents(ledger)


def clues_of(records: Iterable[Record]) -> set[int]:
    bylines = map(Byline, records)
    return {clue for byline in bylines for index in range(len(byline.names)) for clue in byline.clues(index)}
