"""Everything that a graph holds, as a stream of N-Triples text made from the ledger."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ontodoc.batches import by_weight
from ontodoc.graph.mapping.triples import Description
from ontodoc.ledger import Ledger
from ontodoc.record import Paper


def descriptions(papers: Iterable[Paper], base: str) -> Iterator[str]:
    """A text for each paper, with the shared nodes that it is the first to name."""
    seen: set[int] = set()  # hashes take a third of the memory of IRIs
    for paper in papers:
        description = Description(paper, base)
        fresh = [lines for node, lines in description.shared.items() if hash(node) not in seen]
        seen.update(map(hash, description.shared))
        yield "".join([description.own, *fresh])


def chunks(texts: Iterable[str], size: int) -> Iterator[str]:
    """Texts joined into pieces of about this many characters."""
    return map("".join, by_weight(texts, len, size))


def statements(ledger: Ledger, subjects: Iterable[str] | None = None) -> Iterator[str]:
    """The lines that are no paper's record. Those about a draft or a removed paper stay out with it."""
    for subject, lines in groupby(ledger.statements(subjects), lambda line: line[1 : line.index(">")]):
        number = ledger.by_iri(subject)
        if number is None or ledger.value(
            "SELECT state = 'live' OR iri != ? FROM papers WHERE number = ?", subject, number
        ):
            yield from (f"{line}\n" for line in lines)
