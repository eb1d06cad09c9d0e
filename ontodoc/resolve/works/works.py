"""Keeps the cited works in line with the entries of live papers, whatever the order in which those came."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ontodoc.ledger import Ledger, digest, mint
from ontodoc.ledger.tables.works import Group
from ontodoc.record import Record
from ontodoc.resolve.works.identity import citation_of, described, grouped


def work_keys(entries: Iterable[tuple[int, Record]]) -> list[tuple[int, int]]:
    """With the id that each entry's work would have if it stood alone, so that a former IRI still leads somewhere."""
    citations = ((number, citation_of(record)) for number, record in entries)
    return [(digest(key), number) for number, each in citations for key in (*each.keys(), mint(each.name))]


def regroup(ledger: Ledger, entries: Iterable[int]) -> set[int]:
    """Form again the works of these entries, and of all that are tied to them. Returns the entries that it saw."""
    seen = ledger.works.tied_to(entries)
    members = defaultdict(list)
    for number, record, cited in ledger.works.live_entries(seen):
        members[citation_of(record, cited)].append((number, record))
    groups, taken = [], Counter[str]()
    for citations in grouped(members):
        record = described([record for citation in citations for _, record in members[citation]])
        taken[name := citation_of(record).name] += 1
        paper = max(citation.paper for citation in citations) or None
        numbers = [number for citation in citations for number, _ in members[citation]]
        groups.append(Group(mint(name if taken[name] == 1 else f"{name} {taken[name]}"), record, paper, numbers))
    ledger.works.replace(seen, groups)
    return seen
