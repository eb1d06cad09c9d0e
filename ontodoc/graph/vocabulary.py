"""Namespaces, and the properties of Qualified Dublin Core with the kind of value that each takes."""

from functools import lru_cache
from typing import Literal, NamedTuple

OD = "https://w3id.org/ontodoc/ns#"
AREA = "https://w3id.org/ontodoc/area/"
LANGUAGE = "https://w3id.org/ontodoc/language/"
IMT = "https://w3id.org/ontodoc/imt/"
DC = "http://purl.org/dc/elements/1.1/"
DCTERMS = "http://purl.org/dc/terms/"
DCMITYPE = "http://purl.org/dc/dcmitype/"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
FOAF = "http://xmlns.com/foaf/0.1/"
SKOS = "http://www.w3.org/2004/02/skos/core#"
PROV = "http://www.w3.org/ns/prov#"

PREFIXES = {
    "od": OD,
    "area": AREA,
    "language": LANGUAGE,
    "imt": IMT,
    "dc": DC,
    "dcterms": DCTERMS,
    "dcmitype": DCMITYPE,
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "foaf": FOAF,
    "skos": SKOS,
    "prov": PROV,
    "bibo": "http://purl.org/ontology/bibo/",
    "schema": "http://schema.org/",
}
_NAMESPACES = {namespace: prefix for prefix, namespace in PREFIXES.items()} | {
    "https://schema.org/": "schema",
    "http://purl.org/spar/fabio/": "fabio",
    "http://prismstandard.org/namespaces/basic/2.0/": "prism",
    "http://prismstandard.org/namespaces/basic/2.1/": "prism",
    "http://www.w3.org/2006/vcard/ns#": "vcard",
}

MEDIA_TYPES = ("application", "audio", "example", "image", "message", "model", "multipart", "text", "video")
DCMI_TYPES = (
    *("Collection", "Dataset", "Event", "Image", "InteractiveResource", "MovingImage"),
    *("PhysicalObject", "Service", "Software", "Sound", "StillImage", "Text"),
)

Kind = Literal["text", "date", "agent", "subject", "language", "type", "format", "coverage", "work"]


class Term(NamedTuple):
    """A property in the dcterms namespace. Text and dates are literals; every other kind is an individual."""

    name: str
    kind: Kind
    parent: str | None = None

    @property
    def label(self) -> str:
        return "".join(f" {letter.lower()}" if letter.isupper() else letter for letter in self.name).capitalize()

    @property
    def is_literal(self) -> bool:
        return self.kind in ("text", "date")


_FAMILIES: list[tuple[Kind, str]] = [  # a property, then its sub-properties
    ("text", "title alternative"),
    ("text", "description abstract tableOfContents"),
    ("date", "date created issued modified valid available dateSubmitted dateAccepted dateCopyrighted"),
    ("text", "identifier bibliographicCitation"),
    ("text", "rights accessRights license"),
    ("text", "audience educationLevel mediator"),
    ("text", "source"),
    ("text", "provenance"),
    ("agent", "creator"),
    ("agent", "contributor"),
    ("agent", "publisher"),
    ("agent", "rightsHolder"),
    ("subject", "subject"),
    ("language", "language"),
    ("type", "type"),
    ("format", "format medium extent"),
    ("coverage", "coverage spatial temporal"),
    (
        "work",
        "relation references isReferencedBy isPartOf hasPart isVersionOf hasVersion isFormatOf hasFormat"
        " replaces isReplacedBy requires isRequiredBy conformsTo",
    ),
]

TERMS = {
    name: Term(name, kind, family.split()[0] if position else None)
    for kind, family in _FAMILIES
    for position, name in enumerate(family.split())
}

# The terms that a Record has a field for. Further values of these, and all other terms, are in `Record.terms`.
RECORD_FIELDS = {
    "title": "title",
    "creator": "authors",
    "abstract": "abstract",
    "issued": "date",
    "subject": "subjects",
    "publisher": "publisher",
    "language": "language",
    "license": "license",
}


@lru_cache(4096)
def shorten(iri: str) -> str:
    """An IRI as a prefixed name, if its namespace is a known one."""
    cut = max(iri.rfind("/"), iri.rfind("#")) + 1
    return f"{_NAMESPACES[iri[:cut]]}:{iri[cut:]}" if iri[:cut] in _NAMESPACES else iri


@lru_cache(4096)
def prefixed(iri: str) -> str:
    """The inverse of `expand`. Unlike `shorten`, it uses only the prefixes that OntoDoc declares."""
    names = (f"{prefix}:{iri[len(start) :]}" for prefix, start in PREFIXES.items() if iri.startswith(start))
    return next(names, iri)


def expand(name: str) -> str:
    """The IRI that a prefixed name stands for. Anything else comes back as it is."""
    prefix, colon, local = name.partition(":")
    return PREFIXES[prefix] + local if colon and prefix in PREFIXES else name
