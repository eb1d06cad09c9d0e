"""Simple and qualified Dublin Core XML. Each record declares its own namespaces, so it is valid on its own."""

from collections.abc import Callable, Iterable, Iterator
from html import escape
from pathlib import Path
from typing import BinaryIO

from ontodoc.export.bibliography import type_word
from ontodoc.graph.mapping.terms import date_type, printable, tag_of
from ontodoc.graph.mapping.triples import DEFAULTS, SHIPPED, identifiers, issue_date, shipped_individual
from ontodoc.graph.vocabulary import DC, DCMI_TYPES, DCTERMS, TERMS
from ontodoc.normalize.languages import languages
from ontodoc.normalize.names import inverted_name
from ontodoc.record import Paper, Record, Value

OAI_DC = "http://www.openarchives.org/OAI/2.0/oai_dc/"
QDC = "https://w3id.org/ontodoc/qdc/"
QDC_SCHEMA = Path(__file__).with_name("qdc.xsd")
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

_NAMESPACES = f'xmlns:dc="{DC}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
_OAI_DC_START = (
    f'<oai_dc:dc xmlns:oai_dc="{OAI_DC}" {_NAMESPACES}'
    f' xsi:schemaLocation="{OAI_DC} http://www.openarchives.org/OAI/2.0/oai_dc.xsd">\n'
)
_QDC_START = f'<qdc:qualifieddc xmlns:qdc="{QDC}" xmlns:dcterms="{DCTERMS}" {_NAMESPACES}>\n'
_ELEMENTS = {name for name, term in TERMS.items() if not term.parent} - {"audience", "provenance", "rightsHolder"}
_ORDER = {name: place for place, name in enumerate(("title", "creator", "subject", "description", "date"), -5)}


def oai_dc(paper: Paper) -> str:
    """A sub-property is stated as its property. The three properties that simple Dublin Core lacks are left out."""
    values = ((TERMS[name].parent or name, value) for name, value in _values(paper, venue_as="source"))
    elements = (_element(f"dc:{name}", value) for name, value in values if name in _ELEMENTS)
    return f"{_OAI_DC_START}{''.join(dict.fromkeys(elements))}</oai_dc:dc>\n"


def qdc(paper: Paper) -> str:
    elements = (
        _element(f"{'dc' if name in _ELEMENTS else 'dcterms'}:{name}", value, _scheme(name, value.text or ""))
        for name, value in _values(paper, venue_as="bibliographicCitation")
    )
    return f"{_QDC_START}{''.join(dict.fromkeys(elements))}</qdc:qualifieddc>\n"


RECORDS = {"oai_dc": oai_dc, "qdc": qdc}


def write_oai_dc(papers: Iterable[Paper], out: BinaryIO) -> None:
    _write(papers, out, oai_dc)


def write_qdc(papers: Iterable[Paper], out: BinaryIO) -> None:
    _write(papers, out, qdc)


def _write(papers: Iterable[Paper], out: BinaryIO, record: Callable[[Paper], str]) -> None:
    out.write(f"{DECLARATION}<records>\n".encode())
    for paper in papers:
        out.write(record(paper).encode())
    out.write(b"</records>\n")


def _values(paper: Paper, venue_as: str) -> list[tuple[str, Value]]:
    """The record's own fields come before its other terms, since readers take the first title and date."""
    values = [(name, Value(text)) for name, text in _fields(paper.record, venue_as) if text]
    defaults = {name: iri.rpartition("/")[2] for name, iri in DEFAULTS.items()}
    for name in filter(paper.record.terms.__contains__, TERMS):
        for value in paper.record.terms[name]:
            iri = value.iri or shipped_individual(TERMS[name], value.text or "")
            if iri and iri.startswith(SHIPPED):
                defaults.pop(name, None)
                values.append((name, Value(iri.rpartition("/")[2])))
            elif text := (value.iri if TERMS[name].kind == "work" else value.text) or value.text or value.iri:
                values.append((name, Value(text, value.language if text == value.text else None)))
    values += [(name, Value(text)) for name, text in (*defaults.items(), ("identifier", paper.iri))]
    return sorted(values, key=lambda pair: _ORDER.get(TERMS[pair[0]].parent or pair[0], 0))


def _fields(record: Record, venue_as: str) -> Iterator[tuple[str, str | None]]:
    yield "title", record.title
    yield from (("creator", inverted_name(author)) for author in record.authors)
    yield from (("contributor", inverted_name(person)) for person in record.editors + record.advisors)
    yield "type", type_word(record)
    for subject in record.subjects:
        if subject.origin != "topic":
            yield "subject", " ".join(filter(None, (subject.code, subject.label))) or subject.iri
    yield from (("subject", keyword) for keyword in record.keywords)
    yield from (("abstract", record.abstract), ("issued", issue_date(record)), ("publisher", record.publisher))
    yield from (("identifier", text) for text in identifiers(record))
    yield from (("identifier", f"urn:{field}:{text}") for field in ("isbn", "issn") for text in getattr(record, field))
    yield "identifier", record.number and f"Number: {record.number}"
    yield from (("language", record.language), ("license", record.license), ("hasFormat", record.pdf_url))
    if record.venue:
        volume, issue = record.volume and f"Vol. {record.volume}", record.issue and f"No. {record.issue}"
        numbers = " ".join(filter(None, (volume, issue)))
        if numbers or record.pages or venue_as == "source":
            yield venue_as, "; ".join(filter(None, (record.venue, numbers, record.pages)))
        if venue_as != "source":
            yield "isPartOf", record.venue


def _scheme(name: str, text: str) -> str | None:
    if TERMS[name].kind == "date":
        return "W3CDTF" if date_type(text) else None
    if name == "type":
        return "DCMIType" if text in DCMI_TYPES else None
    return "ISO639-2" if name == "language" and text in languages() else None


def _element(tag: str, value: Value, scheme: str | None = None) -> str:
    language = value.language and tag_of(value.language)
    attribute = f' xsi:type="dcterms:{scheme}"' if scheme else f' xml:lang="{language}"' if language else ""
    return f"  <{tag}{attribute}>{escape(printable(value.text or ''), quote=False)}</{tag}>\n"
