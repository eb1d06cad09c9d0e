"""Records by DOI and by arXiv id, from the public services."""

import os
from urllib.parse import quote

from harvest.bibliography.csl import read_csl
from harvest.entry import Entry, HarvestError, Name
from harvest.web import Fetcher
from harvest.xml import Element, parse_xml, text_of


def look_up_doi(doi: str) -> Entry:
    """By content negotiation, which Crossref, DataCite and mEDRA all answer."""
    service = os.environ.get("ONTODOC_DOI_URL", "https://doi.org").rstrip("/")
    with Fetcher(service, delay=0.2) as fetcher:
        response = fetcher.get(f"{service}/{quote(doi)}", accept="application/vnd.citationstyles.csl+json")
    if response.status == 404:
        raise HarvestError("no such DOI is registered")
    if not response.checked().body.lstrip().startswith(b"{"):
        raise HarvestError("the DOI's agency offers no record of it; add the paper's page instead")
    entry = next(read_csl(response.body.decode(errors="replace")), Entry())
    entry.doi = entry.doi or doi
    return entry


def look_up_arxiv(arxiv: str) -> Entry:
    service = os.environ.get("ONTODOC_ARXIV_URL", "https://export.arxiv.org/api/query")
    with Fetcher(service, delay=3) as fetcher:  # the pace that arXiv's terms ask for
        feed = parse_xml(fetcher.get(f"{service}?id_list={quote(arxiv)}").checked().text)
    item = feed.find("{*}entry")
    if item is None or not _text(item, "title") or "/api/errors" in _text(item, "id"):
        raise HarvestError("arXiv has no paper with this id")
    pdfs = [link.get("href", "") for link in item.iterfind("{*}link") if link.get("title") == "pdf"]
    return Entry(
        title=_text(item, "title"),
        abstract=_text(item, "summary"),
        authors=[
            Name(_text(author, "name"), affiliations=list(map(text_of, author.iterfind("{*}affiliation"))))
            for author in item.iterfind("{*}author")
        ],
        classification=[category.get("term", "") for category in item.iterfind("{*}category")],
        date=_text(item, "published"),
        doi=_text(item, "doi"),
        arxiv=arxiv,
        kind="preprint",
        url=f"https://arxiv.org/abs/{arxiv}",
        pdf_url=next(iter(pdfs), ""),
    )


def _text(item: Element, name: str) -> str:
    return " ".join(text_of(item.find(f"{{*}}{name}")).split())
