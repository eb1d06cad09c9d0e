"""What the tables of particular databases pack into their cells."""

import re
from collections.abc import Sequence

from harvest.bibliography.indexes import scopus_addresses, scopus_references, wos_addresses, wos_orcids
from harvest.bibliography.json.csl import SENSES
from harvest.bibliography.tables.cells import parted
from harvest.bibliography.tables.headings import HEADINGS
from harvest.entry import Entry, Name
from harvest.fields import ROLES, Fields, keywords_in
from harvest.text import plain

_RUN_TOGETHER = re.compile(r"(?<=[^\W\dA-Z])(?<!\bMc)(?<!\bMac)(?<!\b[DL][aei])(?=[A-ZÀ-ÞČŁŠŽ])")
_PUBMED_CITATION = re.compile(r"\. (\d{4}[^;:.]*);([^(:.]+)(?:\((.*?)\))?(?::([^.]+))?")
_EMBASE_SOURCE = re.compile(r"(.{1,300}?) \((\d{4})\)(?: ([^:(.]+?)(?::([^(.]+?))?)?(?: \(([^()]+)\))?\.(?: |$)")
_DIMENSIONS_AUTHOR = re.compile(r"([^;()]{1,200})\(((?:[^()]|\([^()]*\))*)\)")
_DATABASE = re.compile(
    r"scopus|pubmed|medline|embase|web of science|wos|google scholar|ieee(?: xplore)?|acm(?: dl)?|\w*ebsco\w*|proquest"
    r"|arxiv|crossref|openalex|dimensions|cochrane|cinahl|psycinfo|springer|science ?direct|manual|snowball\w*",
    re.IGNORECASE,
)


def refine(entry: Entry, fields: Fields, columns: Sequence[str]) -> None:
    """Some headings mean one thing in one database's export and another elsewhere, so `columns` tell whose it is."""
    is_own = "asexported" in columns
    for role in ROLES:
        if cells := HEADINGS.every(fields, role):
            setattr(entry, role, [name for cell in cells for name in _names(plain(cell), columns)])
    entry.authors += [Name(group, is_organization=True) for group in parted(_cell(fields, "groupauthors"))]
    entry.author_details = _details(fields, entry.authors)
    entry.files = [path.strip() for cell in entry.files for path in cell.split(";")]
    if is_own:
        entry.keywords, entry.classification = parted(_cell(fields, "keywords")), parted(_cell(fields, "subjects"))
        entry.kind = (SENSES | {"document": "other document"}).get(entry.kind, entry.kind)
        entry.extra = {name: text for name, text in entry.extra.items() if name not in ("asexported", "subjects")}
    elif not entry.keywords:
        entry.keywords = keywords_in(fields.get("subjects", []))
    if entry.references:
        text = entry.references[0]
        entry.references = text.split("; ") if "citedreferences" in columns else scopus_references(text)
    if "abstractnote" in columns:  # Zotero's Type says what sort of thesis or report it is
        entry.degree = _cell(fields, "type") if entry.kind == "thesis" else ""
    elif "number" in fields and "issue" not in columns and "report" not in entry.kind.lower():
        entry.issue, entry.number = entry.number if "volume" in columns else "", ""
        entry.extra["number"] = _cell(fields, "number")
    if "pmid" in columns and (citation := _PUBMED_CITATION.search(_cell(fields, "citation"))):
        entry.date, entry.volume, entry.issue, entry.pages = citation.groups("")
    if (source := _cell(fields, "source")) and set(columns).isdisjoint(HEADINGS.parts["venue"]):
        _add_source(entry, plain(source))


def _cell(fields: Fields, name: str) -> str:
    return fields[name][0] if fields.get(name) else ""


def _names(byline: str, columns: Sequence[str]) -> list[Name]:
    if "asexported" in columns or "abstractnote" in columns:  # OntoDoc and Zotero part names by semicolons alone
        return [Name(name) for name in parted(byline)]
    if "itemtitle" in columns:
        byline = _RUN_TOGETHER.sub(";", byline)
    elif "eid" in columns:  # Scopus's editors: "Pell N.Okafor A."
        byline = re.sub(r"(?<=[ .][A-Z]\.)(?=[A-Z][^\W\dA-Z])", ";", byline)
    elif "pmid" in columns and "citation" in columns:
        byline = byline.removesuffix(".").replace(",", ";")
    return [Name(name) for name in parted(byline)] if ";" in byline else [Name(byline, is_list=True)]


def _details(fields: Fields, authors: list[Name]) -> list[Name]:
    if "authorswithaffiliations" in fields:
        return scopus_addresses(plain(_cell(fields, "authorswithaffiliations")), plain(_cell(fields, "affiliations")))
    if "authoraffiliations" in fields:  # IEEE's and OpenAlex's lists are in step with the authors
        return [Name(affiliations=[place]) for place in plain(_cell(fields, "authoraffiliations")).split(";")]
    if "authorshipsauthororcid" in fields:
        return [Name(orcid=orcid) for orcid in _cell(fields, "authorshipsauthororcid").split("|")]
    if text := _cell(fields, "authorsrawaffiliation") or _cell(fields, "authorsaffiliations"):
        return [Name(name.strip(), affiliations=parted(places)) for name, places in _DIMENSIONS_AUTHOR.findall(text)]
    return wos_addresses(_cell(fields, "addresses"), authors) + wos_orcids(_cell(fields, "orcids"))


def _add_source(entry: Entry, source: str) -> None:
    """In a table of one's own, the source is as likely to be the database in which the paper was found."""
    if match := _EMBASE_SOURCE.match(source):
        entry.venue, entry.date, entry.volume, entry.issue, entry.pages = match.groups("")
    elif not _DATABASE.fullmatch(source):
        entry.venue = source
