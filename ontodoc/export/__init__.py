"""The formats that a library is written in. Each writer streams, and is imported only when it is chosen."""

from typing import NamedTuple

from ontodoc.errors import InputError


class Format(NamedTuple):
    """`writer` is "module:function" in this package, and takes papers and a binary stream. RDF has none."""

    label: str
    suffix: str
    media_type: str
    writer: str | None = None


DSPACE_ROWS = 1_000  # that DSpace takes in one CSV file, unless it is set up for more
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "turtle": Format("Turtle", ".ttl", "text/turtle"),
    "rdfxml": Format("OWL in RDF/XML", ".owl", "application/rdf+xml"),
    "ntriples": Format("N-Triples", ".nt", "application/n-triples"),
    "jsonld": Format("JSON-LD", ".jsonld", "application/ld+json"),
    "oai_dc": Format("Simple Dublin Core XML", ".xml", "application/xml", "dublin_core:write_oai_dc"),
    "qdc": Format("Qualified Dublin Core XML", ".xml", "application/xml", "dublin_core:write_qdc"),
    "dc-csv": Format("DSpace batch CSV", ".csv", "text/csv", "dspace.batch_csv:write"),
    "saf": Format("DSpace Simple Archive", ".zip", "application/zip", "dspace.archive:write"),
    "bibtex": Format("BibTeX", ".bib", "application/x-bibtex", "bibliography.bibtex:write"),
    "ris": Format("RIS", ".ris", "application/x-research-info-systems", "bibliography.ris:write"),
    "csl": Format("CSL-JSON", ".json", "application/vnd.citationstyles.csl+json", "bibliography.csl:write"),
    "csv": Format("Table as CSV", ".csv", "text/csv", "table:write_csv"),
    "xlsx": Format("Table for Excel", ".xlsx", _WORKBOOK, "table:write_xlsx"),
    "jsonl": Format("JSON lines", ".jsonl", "application/jsonl", "table:write_jsonl"),
}


def format_of(suffix: str) -> str:
    """The format that a file name's ending stands for. With no ending, Turtle."""
    by_suffix = {format_.suffix: name for name, format_ in reversed(FORMATS.items())} | {".rdf": "rdfxml"}
    if suffix and suffix.lower() not in by_suffix:
        raise InputError(f"no format ends in {suffix}; use one of {', '.join(sorted(by_suffix))}, or give --format")
    return by_suffix.get(suffix.lower(), "turtle")
