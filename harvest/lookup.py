"""Records by DOI and by arXiv id, from the public services."""

import os
import re
from urllib.parse import quote

from harvest.bibliography.json import entries_in, parse_json
from harvest.entry import Entry, HarvestError, Name, Term
from harvest.web import Fetcher
from harvest.xml import Element, parse_xml, text_of

_YEAR = re.compile(r"(?<![\d:–-])(?:19|20)\d\d(?![\d–-])")  # no part of a range of pages
_LONGEST_WAIT = 10  # years between a preprint and its publication
_PROCEEDINGS = re.compile(r"conf|workshop|sympos|\bLN[CA][SI]\b|\bPMLR\b|NeurIPS", re.IGNORECASE)


def look_up_doi(doi: str) -> Entry:
    """By content negotiation, which Crossref, DataCite and mEDRA all answer."""
    service = os.environ.get("ONTODOC_DOI_URL", "https://doi.org").rstrip("/")
    with Fetcher(service, delay=0.2) as fetcher:
        response = fetcher.get(f"{service}/{quote(doi)}", accept="application/vnd.citationstyles.csl+json")
    if response.status == 404:
        raise HarvestError("no such DOI is registered")
    if not response.checked().body.lstrip().startswith(b"{"):
        raise HarvestError("the DOI's agency offers no record of it; add the paper's page instead")
    entry = next(iter(entries_in(parse_json(response.body.decode(errors="replace")), "the record")), Entry())
    if entry.error:
        raise HarvestError(entry.error)
    entry.doi = entry.doi or doi
    return entry


def look_up_arxiv(arxiv: str) -> Entry:
    service = os.environ.get("ONTODOC_ARXIV_URL", "https://export.arxiv.org/api/query")
    with Fetcher(service, delay=3) as fetcher:  # the pace that arXiv's terms ask for
        response = fetcher.get(f"{service}?id_list={quote(arxiv)}")
    is_error_feed = response.status == 400 and b"/api/errors" in response.body
    item = parse_xml((response if is_error_feed else response.checked()).text).find("{*}entry")
    if item is None or not _text(item, "title"):
        raise HarvestError("arXiv has no paper with this id")
    if "/api/errors" in _text(item, "id"):
        raise HarvestError(f"arXiv has no paper with this id ({_text(item, 'summary')})")
    pdfs = [link.get("href", "") for link in item.iterfind("{*}link") if link.get("title") == "pdf"]
    entry = Entry(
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
    if citation := _text(item, "journal_ref"):
        _note_publication(entry, citation)
    return entry


def _note_publication(entry: Entry, citation: str) -> None:
    """arXiv's date is that of the first version. The citation is free text, in which only the year can be trusted."""
    entry.terms.append(Term("bibliographicCitation", citation))
    submitted = int(entry.date[:4]) if entry.date[:4].isdecimal() else 0
    if years := [year for year in _YEAR.findall(citation) if abs(int(year) - submitted) <= _LONGEST_WAIT]:
        entry.terms.append(Term("dateSubmitted", entry.date))
        entry.date = next((year for year in years if f"({year})" in citation), years[-1])
        entry.kind = "conference paper" if _PROCEEDINGS.search(citation) else "journal article"


def _text(item: Element, name: str) -> str:
    return " ".join(text_of(item.find(f"{{*}}{name}")).split())
