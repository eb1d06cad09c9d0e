"""Erasing a paper for good, as a takedown demands."""

import shutil

from ontodoc.ingest.writing import Given, writing
from ontodoc.ledger import Ledger
from ontodoc.ledger import purge as traces
from ontodoc.ledger.database import SAFETY_COPY
from ontodoc.record import Claim, PaperName
from ontodoc.resolve.papers import blocking


def purge(ledger: Ledger, names: tuple[PaperName, ...]) -> None:
    """Only the IRIs stay, so that harvesters hear of the deletion."""
    with ledger.transaction():
        papers = [number for name in names for number in ledger.papers.with_merged(ledger.papers.find(name))]
        claims = [version.claim for number in papers for version in ledger.claims.versions(number)]
        agents = traces.ever_mentioned(ledger, papers)
        with writing(ledger, Given(may_merge=False)):
            blocking.forget(ledger, ledger.claims.source_keys(*papers))
            traces.delete_claims(ledger, papers)
        pdfs = {claim.pdf for claim in claims if claim.pdf and not traces.is_held(ledger, claim.pdf)}
        _forget_contents(ledger, pdfs, {claim.references for claim in claims if claim.references})
        traces.delete_agent_traces(ledger, agents)
    for pdf in pdfs:
        ledger.pdf_path(pdf).unlink(missing_ok=True)
    _delete_copies(ledger, claims)
    traces.compact(ledger)


def _forget_contents(ledger: Ledger, pdfs: set[str], lists: set[str]) -> None:
    from ontodoc.resolve.works.citations import drop_list

    for name in pdfs | {name for name in lists if not ledger.citations.is_claimed(name)}:
        drop_list(ledger, name)
    for pdf in pdfs:
        traces.delete_pdf_traces(ledger, pdf)


def _delete_copies(ledger: Ledger, claims: list[Claim]) -> None:
    """Harvested pages, the ledger of an earlier format, and the graph and the index, which are built again."""
    from harvest.crawl import page_file

    pages = [page_file(ledger.folder / "pages", claim.source) for claim in claims if claim.method == "page"]
    for file in (*pages, *ledger.folder.glob(SAFETY_COPY.format("*"))):
        file.unlink(missing_ok=True)
    for folder in ("graph", "search"):
        shutil.rmtree(ledger.folder / folder, ignore_errors=True)
