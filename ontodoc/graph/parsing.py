"""An RDF file, parsed without touching the network and held on disk by subject, so that its size does not matter."""

import hashlib
import mmap
import re
import sqlite3
import weakref
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lxml import etree
from msgspec import Struct, msgpack
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from harvest.text import decode
from ontodoc.errors import InputError
from ontodoc.graph.terms import literal, resource
from ontodoc.graph.vocabulary import XSD

FORMATS = {
    **dict.fromkeys((".ttl", ".turtle", ".n3"), RdfFormat.TURTLE),
    **dict.fromkeys((".rdf", ".owl", ".rdfs", ".rdfxml", ".xml"), RdfFormat.RDF_XML),
    **dict.fromkeys((".jsonld", ".json"), RdfFormat.JSON_LD),
    **dict.fromkeys((".nt", ".ntriples"), RdfFormat.N_TRIPLES),
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
}
LINK = "<"

_SMALL = 64 << 20  # bytes; a larger file was written by a program, in UTF-8, and is not read into memory
_OUR_JSON_LD = b'{"@context":{"od":'
_SCHEMA_CONTEXT = re.compile(rb'("@context"\s*:\s*\[?\s*)"https?:\\?/\\?/schema\.org[^"]*"')
_SCHEMA_TERMS = rb'\1{"@vocab": "http://schema.org/", "id": "@id", "type": "@type"}'
_UTF8_XML = re.compile(rb"<\?xml[^>]*(?i:utf-8)[^>]*>\s*<\w")


class Fact(Struct, array_like=True, frozen=True, gc=False):
    """A predicate with its object. `kind` is LINK, "" for a string, "@" and a language tag, or a datatype's IRI."""

    predicate: str
    value: str
    kind: str

    @property
    def tag(self) -> str | None:
        return self.kind[1:] if self.kind.startswith("@") else None

    def line(self, subject: str) -> str:
        if self.kind == LINK:
            return f"<{subject}> <{self.predicate}> <{self.value}> ."
        suffix = self.kind if not self.kind or self.tag else f"^^<{self.kind}>"
        return f"<{subject}> <{self.predicate}> {literal(self.value)}{suffix} ."


_decode = msgpack.Decoder(list[Fact]).decode


class Subjects:
    """The facts of a file by subject, in the file's order. Blank nodes get IRIs that depend on the file's content."""

    def __init__(self, path: Path, base: str) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)  # a temporary database, which spills to disk
        weakref.finalize(self, self._db.close)
        self._blanks: dict[str, str] = {}
        try:
            with path.open("rb") as stream:
                content = hashlib.file_digest(stream, "sha256").hexdigest()[:16]
            self.blank_prefix = f"{base}.well-known/genid/{content}-"
            self._db.execute("CREATE TABLE runs (subject TEXT, facts BLOB)")
            self._db.executemany("INSERT INTO runs VALUES (?, ?)", self._runs(_quads(path, base)))
            self._db.execute("CREATE INDEX by_subject ON runs (subject)")
        except (SyntaxError, ValueError) as error:
            raise InputError(_cause(error)) from error

    def facts(self, subject: str) -> list[Fact]:
        rows = self._db.execute("SELECT facts FROM runs WHERE subject = ? ORDER BY rowid", [subject])
        return list(dict.fromkeys(fact for (facts,) in rows for fact in _decode(facts)))

    def having(self, *texts: str) -> list[str]:
        """A quick superset of the subjects that have one of these as a predicate or an object."""
        test = " OR ".join("instr(facts, ?)" for _ in texts)
        rows = self._db.execute(f"SELECT subject FROM runs WHERE {test}", [text.encode() for text in texts])
        return list(dict.fromkeys(subject for (subject,) in rows))

    def __iter__(self) -> Iterator[str]:
        return (subject for (subject,) in self._db.execute("SELECT DISTINCT subject FROM runs"))

    def _runs(self, quads: Iterator[Quad]) -> Iterator[tuple[str, bytes]]:
        rows = ((quad.subject, quad) for quad in quads)
        for subject, run in groupby(rows, itemgetter(0)):
            yield self._iri(subject), msgpack.encode([self._fact(quad) for _, quad in run])

    def _fact(self, quad: Quad) -> tuple[str, str, str]:
        predicate, value = self._iri(quad.predicate), quad.object
        if not isinstance(value, Literal):
            return predicate, self._iri(value), LINK
        if tag := value.language:
            return predicate, value.value, _tag(tag)
        datatype = self._iri(value.datatype)
        return predicate, value.value, "" if datatype == f"{XSD}string" else datatype

    def _iri(self, node: Any) -> str:
        if isinstance(node, NamedNode):
            return _valid(node.value)
        if isinstance(node, BlankNode):
            return self._blanks.setdefault(node.value, f"{self.blank_prefix}{len(self._blanks)}")
        raise ValueError("RDF 1.2 triple terms are not supported")


@lru_cache(4096)
def _valid(iri: str) -> str:
    if (node := resource(iri)) is None:
        raise ValueError(f"<{iri}> is not an IRI")
    return node[1:-1]


def _tag(tag: str) -> str:
    tag = tag.replace("_", "-")
    try:
        return f"@{Literal('', language=tag).language}"
    except ValueError:
        return ""


def _quads(path: Path, base: str) -> Iterator[Quad]:
    """Parsing is lenient because real files hold DOIs with brackets and tags such as en_US; both are mended here."""
    if (rdf_format := FORMATS.get(path.suffix.lower())) is None:
        raise ValueError(f"RDF files end in {', '.join(FORMATS)}")
    if not path.stat().st_size:
        raise ValueError("the file is empty")
    with path.open("rb") as stream:
        with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            source = _rewritten(data, rdf_format) or stream
            if data[: len(_OUR_JSON_LD)] == _OUR_JSON_LD:  # JSON-LD in any other order has to be held whole
                rdf_format = RdfFormat.STREAMING_JSON_LD
        yield from parse(source, rdf_format, base_iri=f"{base}file/{quote(path.name)}", lenient=True)


def _rewritten(data: mmap.mmap, rdf_format: RdfFormat) -> bytes | None:
    """The file as Oxigraph can safely read it, where that differs from the file."""
    if rdf_format == RdfFormat.RDF_XML:
        if _UTF8_XML.match(data):
            return None
        # libxml2 knows the other encodings, and bounds the expansion of entities.
        parser = etree.XMLParser(resolve_entities="internal", no_network=True)  # type: ignore[arg-type]
        return etree.tostring(etree.fromstring(data[:], parser), encoding="utf-8")
    if len(data) > _SMALL and data[:1].isascii():
        return None
    text = decode(data[:]).encode()
    return _SCHEMA_CONTEXT.sub(_SCHEMA_TERMS, text) if rdf_format == RdfFormat.JSON_LD else text


def _cause(error: Exception) -> str:
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    if "LoadDocumentCallback" in message:
        return "its JSON-LD context is on the web, and OntoDoc fetches none: put the context in the file"
    return f"not valid RDF: {message}"
