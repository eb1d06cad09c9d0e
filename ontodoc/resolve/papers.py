"""Which paper each claim is about."""

from ontodoc.ledger import Ledger, digest
from ontodoc.record import Claim, Paper, State


def place(ledger: Ledger, claims: list[Claim], state: State) -> None:
    """Store new or changed claims, each with its paper. New papers start in the given state."""
    for claim in claims:
        paper = ledger.paper_of(claim.key) or ledger.paper_of(claim.companion or "")
        if not paper and claim.record.doi:
            paper = ledger.value("SELECT paper FROM handles WHERE handle = ?", digest(claim.record.doi))
        ledger.put_claim(claim, paper or ledger.create_paper(claim.key, state))


def adopt(ledger: Ledger, paper: Paper, claims: list[Claim], state: State) -> int:
    """Store a paper that comes from RDF with an IRI that the library does not know. Its claims stay together."""
    number = ledger.create_paper(paper.iri, state, iri=paper.iri)
    for alias in paper.aliases:
        if ledger.by_iri(alias) is None:
            ledger.merge(ledger.create_paper(alias, "draft", iri=alias), number)
    for claim in claims:
        ledger.put_claim(claim, number)
    return number
