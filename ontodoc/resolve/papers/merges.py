"""What matching has merged, for a person to check."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from ontodoc.ledger import Ledger
from ontodoc.record import Paper, Record
from ontodoc.resolve.papers.grouping import group
from ontodoc.resolve.papers.matching import compare
from ontodoc.resolve.papers.sketches import sketch


class Merged(Struct):
    """One of a paper's sources. `claim` is its number in the paper's history."""

    claim: int
    source: str
    record: Record


class UnsureMerge(Struct):
    paper: Paper
    one: Merged
    other: Merged
    reason: str


class SourceCount(Struct):
    """`merged` of a source's `records` joined a paper that an earlier record had brought."""

    source: str
    records: int
    merged: int


def unsure_merges(ledger: Ledger) -> list[UnsureMerge]:
    """In live papers, the least sure first."""
    with ledger.snapshot():
        pairs = groupby(ledger.matches.within_papers(), key=lambda row: row[0])
        found = [each for paper, rows in pairs for each in _unsure(ledger, paper, [row[1:] for row in rows])]
    return [merge for _, merge in sorted(found, key=lambda each: each[0])]


def source_counts(ledger: Ledger) -> list[SourceCount]:
    return [SourceCount(*row) for row in ledger.matches.counts_by_source()]


def _unsure(ledger: Ledger, paper: int, pairs: list[tuple[str, str]]) -> Iterator[tuple[int, UnsureMerge]]:
    """The best match between each two groups of sources that nothing sure connects."""
    claims = ledger.matches.as_compared(ledger.claims.source_keys(paper))
    items, sketches = {key: item for item, key in enumerate(claims)}, {k: sketch(c) for k, (_, c) in claims.items()}
    matches = {(a, b): compare(sketches[a], sketches[b]) for a, b in pairs}
    sure = [pair for pair, match in matches.items() if match.is_sure]
    sure += [pair for pair, tie in ledger.matches.ties(claims).items() if tie != "apart" and pair[1] in items]
    groups = group(len(items), ((0, items[a], items[b]) for a, b in sure), lambda *_: False)
    heads, seen = {item: members[0] for members in groups for item in members}, set[frozenset[int]]()
    for pair, match in sorted(matches.items(), key=lambda each: -each[1].score):
        if len(joined := frozenset(heads[items[key]] for key in pair)) == 2 and joined not in seen:
            seen.add(joined)
            one, other = (Merged(number, claim.source, claim.record) for number, claim in map(claims.__getitem__, pair))
            yield match.score, UnsureMerge(ledger.records.paper(paper), one, other, match.reason)
