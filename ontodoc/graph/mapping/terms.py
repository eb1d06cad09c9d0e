"""RDF terms as N-Triples text, which SPARQL reads too."""

import re
from datetime import datetime
from hashlib import blake2b
from json.encoder import encode_basestring
from urllib.parse import quote

from pyoxigraph import NamedNode

from ontodoc.graph.vocabulary import XSD
from ontodoc.normalize.languages import language_code, language_tag

_DATE = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?)?)?)?", re.ASCII)
_DATE_TYPES = {4: "gYear", 7: "gYearMonth", 10: "date"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`\[\]\x7f-\x9f]|%(?![0-9A-Fa-f]{2})')


def printable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return text if text.isprintable() else _NOT_IN_XML.sub("", text)


def literal(text: str, language: str | None = None) -> str:
    quoted = encode_basestring(printable(text))  # JSON's escapes are all legal in N-Triples
    return f"{quoted}@{tag}" if language and (tag := tag_of(language)) else quoted


def tag_of(language: str) -> str | None:
    code = language_code(language)
    return language_tag(code) if code else None


def typed(value: object, datatype: str) -> str:
    return f'"{value}"^^<{XSD}{datatype}>'


def date_type(text: str) -> str | None:
    """The XSD type that keeps this date's precision, or None if the text is no valid date."""
    if not _DATE.fullmatch(text):
        return None
    try:
        datetime.fromisoformat(text + "-01-01"[len(text) - 4 :])
    except ValueError:
        return None
    return _DATE_TYPES.get(len(text), "dateTime")


def date(text: str) -> str:
    return typed(text, datatype) if (datatype := date_type(text)) else literal(text)


def resource(iri: str) -> str | None:
    """An IRI from outside, percent-encoded where it must be; None if it is no IRI at all."""
    try:
        return str(NamedNode(_NOT_IN_IRI.sub(lambda match: quote(match[0]), iri.strip())))
    except ValueError:
        return None


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
