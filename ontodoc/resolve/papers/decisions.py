"""People's merges and splits of papers. Each overrules matching from then on."""

from itertools import combinations, product

from ontodoc.errors import InputError
from ontodoc.ledger import Ledger
from ontodoc.ledger.events import Concerned
from ontodoc.resolve.papers.placing import regroup


def merge_papers(ledger: Ledger, numbers: list[int]) -> str:
    """The first one survives, and so do its values. Returns what was done, in words."""
    found = list(ledger.records.papers(numbers))
    if len({paper.state for paper in found}) > 1 or not all(paper.sources for paper in found):
        states = ", ".join(f"{paper.id} is {paper.state}" for paper in found)
        raise InputError(f"{states}: confirm or restore them first, so that a merge changes nothing of what is public")
    keys = ledger.claims.source_keys(*numbers)
    ledger.steps.log(Concerned(numbers[0]))
    ledger.matches.tie(combinations(keys, 2), "same")
    for loser in numbers[1:]:
        ledger.papers.merge(loser, numbers[0], chosen_in=ledger.steps.number())
    regroup(ledger, keys)
    return f"merged {', '.join(paper.id for paper in found[1:])} into {found[0].id} ({found[0].record.title})"


def part_claims(ledger: Ledger, groups: list[list[str]]) -> None:
    """Make each group of claims a paper of its own, if it is not yet."""
    keys = [key for group in groups for key in group]
    ledger.steps.log(*map(Concerned, set(ledger.claims.papers_of(keys).values())))
    ledger.matches.tie((pair for group in groups for pair in combinations(group, 2)), "same")
    ledger.matches.tie((pair for two in combinations(groups, 2) for pair in product(*two)), "apart")
    regroup(ledger, keys)
