"""The Highwire and Dublin Core tags by which Google Scholar and reference managers read a paper's page."""

from collections.abc import Iterator

from ontodoc.graph.mapping.triples import identifiers
from ontodoc.normalize.kinds import kind_of
from ontodoc.normalize.languages import language_tag
from ontodoc.normalize.names import inverted_name
from ontodoc.record import Paper, Record

Tag = tuple[str, str | None]


def meta_tags(paper: Paper) -> list[Tag]:
    return [(name, value) for name, value in (*_highwire(paper.record), *_dublin_core(paper)) if value]


def _highwire(record: Record) -> Iterator[Tag]:
    yield "citation_title", record.title
    for author in record.authors:
        yield "citation_author", inverted_name(author)
        yield from (("citation_author_institution", name) for name in author.affiliations)
        yield "citation_author_orcid", author.orcid
    first, _, last = (record.pages or "").replace("–", "-").partition("-")
    yield from {
        "citation_publication_date": record.date and record.date.replace("-", "/"),
        kind_of(record.kind).highwire_venue: record.venue,
        "citation_volume": record.volume,
        "citation_issue": record.issue,
        "citation_firstpage": first,
        "citation_lastpage": last.lstrip("-"),
        "citation_publisher": record.publisher,
        "citation_doi": record.doi,
        "citation_arxiv_id": record.arxiv,
        "citation_language": record.language and language_tag(record.language),
        "citation_keywords": "; ".join(record.keywords),
        "citation_abstract": record.abstract,
        "citation_pdf_url": record.pdf_url,
    }.items()


def _dublin_core(paper: Paper) -> Iterator[Tag]:
    record = paper.record
    yield "DC.title", record.title
    yield from (("DC.creator", inverted_name(author)) for author in record.authors)
    yield from (("DC.subject", keyword) for keyword in record.keywords)
    yield from (("DC.identifier", address) for address in (paper.iri, *identifiers(record)))
    yield from {
        "DC.description": record.abstract,
        "DC.date": record.date,
        "DC.publisher": record.publisher,
        "DC.language": record.language,
        "DC.rights": record.license,
        "DC.type": "Text",
    }.items()
