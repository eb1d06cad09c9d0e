"""What GROBID would answer to each of its services. An answer is empty if nothing was found."""

import io
import re
from hashlib import md5
from typing import NamedTuple

from ontodoc.errors import NoHeaderError, OntoDocError
from ontodoc.record import Paper, Record

TEI, BIBTEX = "application/xml", "application/x-bibtex"


class Options(NamedTuple):
    media: str = TEI
    raw_affiliations: bool = False
    raw_citations: bool = False


def header(pdf: bytes, options: Options) -> bytes:
    if (record := _header(pdf)) is None:
        return b""
    return _document(pdf, record, options) if options.media == TEI else _bibtex(record, -1)


def full_text(pdf: bytes, options: Options) -> bytes:
    from ontodoc.extraction.whole import read_whole

    record = _header(pdf) or Record()
    try:
        body, _ = read_whole(pdf)
    except OntoDocError:
        if record == Record():
            raise
        body = Record()  # the header stands without it
    record.references, record.sections, record.captions = body.references, body.sections, body.captions
    return b"" if record == Record() else _document(pdf, record, options)


def references(pdf: bytes, options: Options) -> bytes:
    from ontodoc.extraction.whole import read_whole

    return _listed(read_whole(pdf)[0].references, options)


def citation(texts: list[str], options: Options) -> bytes:
    from ontodoc.export.tei import tei_citation
    from ontodoc.extraction.references.parsing import parse_reference

    if not (record := parse_reference(texts[0])).text:
        return b""
    return tei_citation(record, raw_citations=options.raw_citations) if options.media == TEI else _bibtex(record, -1)


def citation_list(texts: list[str], options: Options) -> bytes:
    """An empty text keeps its place, so that the answer stays in step with the request."""
    from ontodoc.extraction.references.parsing import parse_reference

    return _listed(list(map(parse_reference, texts)), options) if any(map(str.strip, texts)) else b""


def _header(pdf: bytes) -> Record | None:
    from ontodoc.extraction import extract_pdf
    from ontodoc.normalize.records import normalize

    try:
        return normalize(extract_pdf(pdf))
    except NoHeaderError:
        return None


def _document(pdf: bytes, record: Record, options: Options) -> bytes:
    from ontodoc.export.tei import tei_document

    return tei_document(
        record,
        md5=md5(pdf, usedforsecurity=False).hexdigest(),
        raw_affiliations=options.raw_affiliations,
        raw_citations=options.raw_citations,
    )


def _listed(records: list[Record], options: Options) -> bytes:
    from ontodoc.export.tei import tei_references

    if records and options.media == TEI:
        return tei_references(records, raw_citations=options.raw_citations)
    return b"".join(_bibtex(record, number) for number, record in enumerate(records))


def _bibtex(record: Record, key: int) -> bytes:
    from ontodoc.export.bibliography import bibtex

    bibtex.write([Paper(id="", iri="", record=record)], entry := io.BytesIO())
    return re.sub(rb"\{[^,]*,", b"{%d," % key, entry.getvalue(), count=1)
