"""Merging and splitting whatever a person names: papers, people or organizations."""

from collections.abc import Sequence

from ontodoc.curation.editing import described
from ontodoc.errors import InputError, NotFoundError
from ontodoc.ingest.writing import writing
from ontodoc.ledger import Ledger
from ontodoc.ledger.tables.steps import Step
from ontodoc.normalize.text import clean
from ontodoc.record import Agent, Paper, PaperName
from ontodoc.resolve.agents.decisions import find_agent, merge_agents, part_agents, take_papers
from ontodoc.resolve.papers.decisions import merge_papers, part_claims

Thing = Agent | PaperName


def merge(ledger: Ledger, things: Sequence[Thing]) -> Step:
    with ledger.steps.open("merge", ""), writing(ledger):
        are_papers, numbers = _numbers(ledger, things)
        numbers = list(dict.fromkeys(numbers if are_papers else map(ledger.agents.survivor, numbers)))
        if len(numbers) < 2:
            raise InputError("they are one already")
        return ledger.steps.summarize((merge_papers if are_papers else merge_agents)(ledger, numbers))


def split(ledger: Ledger, thing: Thing, other: Thing | None, sources: list[str], papers: list[Thing]) -> Step:
    if other is not None and (sources or papers):
        raise InputError("name either the other thing or what is to be split off, not both")
    things = [thing] if other is None else [thing, other]
    with ledger.steps.open("split", ""), writing(ledger):
        are_papers, numbers = _numbers(ledger, things)
        if are_papers and not papers:
            return ledger.steps.summarize(_split_paper(ledger, numbers, things, sources))
        if are_papers or (other is None and not papers):
            raise InputError("a paper is split by its sources, and a person or an organization by naming papers")
        if other is None:
            are_papers, theirs = _numbers(ledger, papers)
            if not are_papers:
                raise InputError("only papers can be split off a person or an organization")
            return ledger.steps.summarize(take_papers(ledger, ledger.agents.survivor(numbers[0]), theirs))
        if numbers[0] == numbers[1]:
            raise InputError("those are two names for one node; say which of its papers to split off")
        return ledger.steps.summarize(part_agents(ledger, *numbers))


def _numbers(ledger: Ledger, things: Sequence[Thing]) -> tuple[bool, list[int]]:
    """Whether they are papers, and their numbers."""
    kinds, numbers = zip(*(_number(ledger, thing) for thing in things), strict=True)
    if len(set(kinds)) > 1:
        raise InputError("name either papers, or people and organizations, not both")
    return kinds[0], list(numbers)


def _number(ledger: Ledger, thing: Thing) -> tuple[bool, int]:
    if isinstance(thing, Agent):
        return False, find_agent(ledger, thing.iri)
    try:
        return True, ledger.papers.find(thing)
    except NotFoundError:
        return False, find_agent(ledger, clean(str(thing)))


def _split_paper(ledger: Ledger, numbers: list[int], things: list[Thing], sources: list[str]) -> str:
    paper, keys = ledger.records.paper(numbers[0]), ledger.claims.source_keys(numbers[0])
    if len(set(numbers)) == 2:
        part_claims(ledger, [keys, ledger.claims.source_keys(numbers[1])])
        return f"split {described(paper)} from {ledger.records.paper(numbers[1]).id}"
    if len(keys) < 2:
        raise InputError(f"{paper.id} has only one source, so there is nothing to split")
    groups = [[key] for key in keys]
    if len(numbers) == 2 or sources:
        leaving = _named_sources(ledger, numbers[0], sources) if sources else _merged_in(ledger, things)
        groups = [[key for key in keys if key not in leaving], [key for key in keys if key in leaving]]
        if not all(groups):
            raise InputError(f"name some of the sources of {paper.id} to split off, but not all")
    part_claims(ledger, groups)
    return f"split {described(paper)}"


def _named_sources(ledger: Ledger, number: int, names: list[str]) -> set[str]:
    """Claims by their key, file name, path, URL, or their number in the paper's history."""
    versions = [each for each in ledger.claims.versions(number) if each.claim.is_source]
    keys = set()
    for name in names:
        found = {v.claim.key for v in versions if name in (v.claim.key, v.claim.source, v.claim.path, str(v.number))}
        if not found:
            known = ", ".join(dict.fromkeys(each.claim.source for each in versions))
            raise NotFoundError(f"'{name}' is not among its sources: {known}")
        keys |= found
    return keys


def _merged_in(ledger: Ledger, things: list[Thing]) -> set[str]:
    """The claims that came from whichever of these was merged away."""
    for thing in reversed(things):
        number = ledger.papers.by_iri(thing.iri if isinstance(thing, Paper) else str(thing), follow_merges=False)
        if number and (keys := ledger.papers.keys_merged_from(number)):
            return set(keys)
    return set()
