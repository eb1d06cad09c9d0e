"""Everything that a graph holds, as a stream of N-Triples text made from the ledger."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from pyoxigraph import Literal, RdfFormat, parse

from ontodoc.batches import batched, by_weight
from ontodoc.graph.mapping.triples import Description
from ontodoc.ledger import Ledger
from ontodoc.normalize.emails import may_hold_email, without_emails
from ontodoc.record import Paper

_BATCH = 100  # papers whose cited works are read together


def descriptions(papers: Iterable[Paper], ledger: Ledger) -> Iterator[str]:
    """A text for each paper, with the shared nodes that it is the first to name."""
    seen: set[int] = set()  # hashes take a third of the memory of IRIs
    for description in described(papers, ledger):
        fresh = [lines for node, lines in description.shared.items() if hash(node) not in seen]
        seen.update(map(hash, description.shared))
        yield "".join([description.own, *fresh])


def described(papers: Iterable[Paper], ledger: Ledger) -> Iterator[Description]:
    base, has_lists = ledger.base, ledger.citations.has_lists()
    for batch in batched(papers, _BATCH):
        works = ledger.works.cited_by(paper.iri for paper in batch) if has_lists else {}
        yield from (Description(paper, base, works.get(paper.iri, ())) for paper in batch)


def chunks(texts: Iterable[str], size: int) -> Iterator[str]:
    """Texts joined into pieces of about this many characters."""
    return map("".join, by_weight(texts, len, size))


def statements(ledger: Ledger, subjects: Iterable[str] | None = None) -> Iterator[str]:
    """The lines that are no paper's record. Those about a draft or a removed paper stay out with it."""
    for subject, lines in groupby(ledger.statements.about(subjects), lambda line: line[1 : line.index(">")]):
        number = ledger.papers.by_iri(subject)
        if number is None or ledger.papers.state(number) == "live":
            yield from (f"{kept}\n" for line in lines if (kept := _public(line)))


def _public(line: str) -> str | None:
    """With the e-mail addresses cut out of its text. One that has an address in an IRI is left out."""
    if not may_hold_email(line):
        return line
    (quad,) = parse(line, RdfFormat.N_TRIPLES, lenient=True)
    nodes = [term.value for term in quad.triple if not isinstance(term, Literal) and hasattr(term, "value")]
    if any(without_emails(iri) != iri for iri in nodes):
        return None
    if not isinstance(text := quad.object, Literal) or (bare := without_emails(text.value)) == text.value:
        return line
    return f"{quad.subject} {quad.predicate} {Literal(bare, language=text.language)} ."
