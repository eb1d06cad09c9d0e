"""The quads in an RDF file of any syntax and encoding, parsed without touching the network."""

import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

import msgspec
from lxml import etree
from pyoxigraph import Quad, RdfFormat, parse

from harvest.text import decode
from ontodoc.errors import InputError

FORMATS = {
    **dict.fromkeys((".ttl", ".turtle", ".n3"), RdfFormat.TURTLE),
    **dict.fromkeys((".rdf", ".owl", ".rdfs", ".rdfxml", ".xml"), RdfFormat.RDF_XML),
    **dict.fromkeys((".jsonld", ".json"), RdfFormat.JSON_LD),
    **dict.fromkeys((".nt", ".ntriples"), RdfFormat.N_TRIPLES),
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
}
_SMALL = 64 << 20  # bytes; a larger file was written by a program, in UTF-8, and is not read into memory
_OUR_JSON_LD = b'{"@context":{"od":'
_SCHEMA_CONTEXT = re.compile(rb'("@context"\s*:\s*\[?\s*)"https?:\\?/\\?/schema\.org[^"]*"')
_SCHEMA_TERMS = rb'\1{"@vocab": "http://schema.org/", "id": "@id", "type": "@type"}'
_DOCTYPE = re.compile(rb"<!(?i:doctype)")  # Oxigraph takes one anywhere, and expands its entities without bound
_UTF8_XML = re.compile(rb"<\?xml[^>]*(?i:utf-8)[^>]*>\s*<\w")


def quads(path: Path, base: str) -> Iterator[Quad]:
    """Parsing is lenient because real files hold DOIs with brackets and tags such as en_US; both are mended here."""
    if (rdf_format := FORMATS.get(path.suffix.lower())) is None:
        raise ValueError(f"RDF files end in {', '.join(FORMATS)}")
    if not path.stat().st_size:
        raise ValueError("the file is empty")
    with path.open("rb") as stream:
        with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            source = _rewritten(data, rdf_format) or stream
            _check_nesting(source if isinstance(source, bytes) else data, rdf_format)
            if data[: len(_OUR_JSON_LD)] == _OUR_JSON_LD:  # JSON-LD in any other order has to be held whole
                rdf_format = RdfFormat.STREAMING_JSON_LD
        yield from parse(source, rdf_format, base_iri=f"{base}file/{quote(path.name)}", lenient=True)


def _rewritten(data: mmap.mmap, rdf_format: RdfFormat) -> bytes | None:
    """The file as Oxigraph can safely read it, where that differs from the file."""
    if rdf_format == RdfFormat.RDF_XML:
        if _UTF8_XML.match(data) and not _DOCTYPE.search(data):
            return None
        # libxml2 knows the other encodings, and bounds the expansion of entities.
        parser = etree.XMLParser(resolve_entities="internal", no_network=True)  # type: ignore[arg-type]
        return etree.tostring(etree.fromstring(data[:], parser), encoding="utf-8")
    if len(data) > _SMALL and data[:1].isascii():
        return None
    text = decode(data[:]).encode()
    return _SCHEMA_CONTEXT.sub(_SCHEMA_TERMS, text) if rdf_format == RdfFormat.JSON_LD else text


class _Discarding:
    """As a parser's target, it spares libxml2 building a tree."""

    def close(self) -> None:
        """There is no result."""


def _check_nesting(data: bytes | mmap.mmap, rdf_format: RdfFormat) -> None:
    """Oxigraph's time and memory grow with the square of the depth. Other faults are left for it to name."""
    if rdf_format == RdfFormat.JSON_LD:
        try:
            with suppress(msgspec.DecodeError):
                msgspec.json.decode(data, type=msgspec.Raw)
        except RecursionError:
            raise InputError("it is nested deeper than the limit of about 1,000 levels") from None
    elif rdf_format == RdfFormat.RDF_XML:
        parser = etree.XMLParser(target=_Discarding(), recover=True)  # type: ignore[arg-type]
        with suppress(etree.XMLSyntaxError):
            etree.parse(BytesIO(data) if isinstance(data, bytes) else data, parser)  # type: ignore[arg-type]
        if any("Excessive depth" in entry.message for entry in parser.error_log):
            raise InputError("it is nested deeper than the limit of 256 levels")


@contextmanager
def translate_errors() -> Iterator[None]:
    """Oxigraph and libxml2 have no types for their faults, so this module alone reads their messages."""
    try:
        yield
    except MemoryError as error:
        is_limit = "buffer" in str(error)
        cause = "a value in it is longer than the limit of 16 MiB" if is_limit else "it ran out of memory"
        raise InputError(cause) from None
    except (SyntaxError, ValueError) as error:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
        if "LoadDocumentCallback" in message:
            cause = "its JSON-LD context is on the web, and OntoDoc fetches none: put the context in the file"
            raise InputError(cause) from None
        raise InputError(f"not valid RDF: {message}") from None
