"""A record in the fields of DSpace's metadata registry."""

from collections import defaultdict

from ontodoc.export.bibliography import catalogue_name, given_subjects, page_ends, type_word
from ontodoc.graph.mapping.terms import printable, tag_of
from ontodoc.normalize.languages import language_tag
from ontodoc.record import Record, Value


def dspace_fields(record: Record) -> dict[str, list[str]]:
    """Those that have a value, named as in DSpace's CSV: "dcterms.alternative[en]"."""
    first_page, last_page = page_ends(record)
    own: dict[str, list[str | None]] = {
        "dc.title": [record.title],
        "dc.contributor.author": list(map(catalogue_name, record.authors)),
        "dc.contributor.editor": list(map(catalogue_name, record.editors)),
        "dc.contributor.advisor": list(map(catalogue_name, record.advisors)),
        "dc.description.abstract": [record.abstract],
        "dc.subject": list(record.keywords),
        "dc.subject.classification": list(given_subjects(record)),
        "dc.date.issued": [record.date],
        "dc.publisher": [record.publisher],
        "dc.type": [type_word(record)],
        "dc.language.iso": [record.language and language_tag(record.language)],
        "dc.rights.uri": [record.license],
        "dc.identifier.doi": [record.doi],
        "dc.identifier.isbn": list(record.isbn),
        "dc.identifier.issn": list(record.issn),
        "dc.identifier.uri": [record.url],
        "dc.identifier.other": [record.arxiv and f"arXiv:{record.arxiv}", record.number and f"Number: {record.number}"],
        "dc.relation.ispartof": [record.venue],
        "oaire.citation.volume": [record.volume],
        "oaire.citation.issue": [record.issue],
        "oaire.citation.startPage": [first_page],
        "oaire.citation.endPage": [last_page],
    }
    fields = defaultdict(list, own)
    terms = record.terms | {"hasFormat": [Value(iri=record.pdf_url), *record.terms.get("hasFormat", [])]}
    for term, values in terms.items():
        for value in values:
            tag = value.text and value.language and tag_of(value.language)
            fields[f"dcterms.{term}[{tag}]" if tag else f"dcterms.{term}"].append(value.text or value.iri)
    return {name: kept for name, texts in fields.items() if (kept := [printable(text) for text in texts if text])}
