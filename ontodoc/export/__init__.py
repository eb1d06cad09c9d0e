"""The formats that a library is written in. Each writer streams, and is imported only when it is chosen."""

from typing import NamedTuple


class Format(NamedTuple):
    """`writer` is "module:function" in this package, and takes papers and a binary stream. RDF has none."""

    label: str
    suffix: str
    media_type: str
    writer: str | None = None


FORMATS = {
    "turtle": Format("Turtle", ".ttl", "text/turtle"),
    "rdfxml": Format("OWL in RDF/XML", ".owl", "application/rdf+xml"),
    "ntriples": Format("N-Triples", ".nt", "application/n-triples"),
    "jsonld": Format("JSON-LD", ".jsonld", "application/ld+json"),
    "oai_dc": Format("Simple Dublin Core XML", ".xml", "application/xml", "dublin_core:write_oai_dc"),
    "qdc": Format("Qualified Dublin Core XML", ".xml", "application/xml", "dublin_core:write_qdc"),
    "dc-csv": Format("DSpace batch CSV", ".csv", "text/csv", "dc_csv:write"),
    "bibtex": Format("BibTeX", ".bib", "application/x-bibtex", "bibtex:write"),
    "ris": Format("RIS", ".ris", "application/x-research-info-systems", "ris:write"),
    "csl": Format("CSL-JSON", ".json", "application/vnd.citationstyles.csl+json", "csl:write"),
}


def format_of(suffix: str) -> str | None:
    """The format that a file name's ending stands for."""
    suffix = ".owl" if suffix.lower() == ".rdf" else suffix.lower()
    return next((name for name, format_ in FORMATS.items() if format_.suffix == suffix), None)
