"""Turtle, RDF/XML, N-Triples and JSON-LD, written straight from the ledger."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any, BinaryIO

from pyoxigraph import RdfFormat, parse, serialize

from ontodoc.errors import InputError
from ontodoc.export import jsonld
from ontodoc.graph.inference import above, with_entailments
from ontodoc.graph.mapping.contents import chunks, descriptions, statements
from ontodoc.graph.mapping.triples import SHIPPED, A
from ontodoc.graph.ontology import ontology_lines
from ontodoc.graph.query.results import RDF_FORMATS
from ontodoc.graph.vocabulary import OD, OWL, PREFIXES
from ontodoc.ledger import Ledger
from ontodoc.record import Paper

_CHUNK = 1 << 20
_SHIPPED_NODE = re.compile(rf" (<(?:{'|'.join(map(re.escape, SHIPPED))})[^>]*>) \.\n")
_DECLARATION = re.compile(rb'@prefix \w+: <[^>]*>|xmlns:\w+="[^"]*"')
_UNNAMED_PROPERTY = re.compile(rb'<oxprefix: xmlns:oxprefix="([^"]*)"')  # its IRI does not end in an XML name
_LINKED_IRI = re.compile(r"<([^>\s]*)> \.$", re.MULTILINE)
_INDIVIDUAL = re.compile(rf"^(<[^>]*> {re.escape(A)}) <{re.escape(OD)}\w+> \.\n", re.MULTILINE)


def contents(ledger: Ledger, papers: Iterable[Paper], *, whole: bool, inferred: bool, ontology: bool) -> Iterator[str]:
    """N-Triples texts. A selection brings the statements about what it names; the whole library brings them all."""
    texts = descriptions(papers, ledger)
    texts = chain(texts, statements(ledger)) if whole else _with_statements(texts, ledger)
    texts = chunks(texts, _CHUNK // 64)
    texts = chain(["".join(ontology_lines())], texts) if ontology else _with_individuals(texts)
    return with_entailments(texts) if inferred else texts


def write(texts: Iterable[str], name: str, out: BinaryIO) -> None:
    pieces = chunks(texts, _CHUNK)
    if name == "ntriples":
        out.writelines(piece.encode() for piece in pieces)
        return
    if name == "rdfxml":  # OWL tools list only the individuals that are declared
        pieces = (_INDIVIDUAL.sub(_declare, piece) for piece in pieces)
    quads = chain.from_iterable(parse(piece, RdfFormat.N_TRIPLES, lenient=True) for piece in pieces)
    if name == "jsonld":
        jsonld.write(quads, out)
    else:
        serialize(quads, _Checked(out), RDF_FORMATS[name], prefixes=PREFIXES)
        out.write(b"\n")


class _Checked(io.BytesIO):
    """Oxigraph declares prefixes in an order that differs from run to run, and an export should not.

    It also writes ill-formed XML where it should refuse.
    """

    def __init__(self, out: BinaryIO) -> None:
        super().__init__()
        self._out, self._is_first = out, True

    def write(self, data: Any) -> int:
        if self._is_first:
            self._is_first, declarations = False, iter(sorted(_DECLARATION.findall(data)[: len(PREFIXES)]))
            data = _DECLARATION.sub(lambda _: next(declarations), data, len(PREFIXES))
        if unnamed := _UNNAMED_PROPERTY.search(data):
            raise InputError(f"RDF/XML cannot hold the property <{unnamed[1].decode()}>: export Turtle instead")
        self._out.write(data)
        return len(data)


def _declare(typing: re.Match[str]) -> str:
    return typing[0] if typing[0][1:].startswith(SHIPPED) else f"{typing[0]}{typing[1]} <{OWL}NamedIndividual> .\n"


def _with_statements(texts: Iterable[str], ledger: Ledger) -> Iterator[str]:
    seen: set[int] = set()
    for text in texts:
        yield text
        named = {line[1 : line.index(">")] for line in text.split("\n") if line} | set(_LINKED_IRI.findall(text))
        while found := "".join(statements(ledger, (iri for iri in named if hash(iri) not in seen))):
            seen.update(map(hash, named))
            named = {iri for iri in _LINKED_IRI.findall(found) if "/.well-known/genid/" in iri}
            yield found


def _with_individuals(texts: Iterable[str]) -> Iterator[str]:
    """The areas, languages, types and formats that the papers use follow them, so that the file stands alone."""
    used: set[str] = set()
    for text in texts:
        used.update(_SHIPPED_NODE.findall(text))
        yield text
    used.update(parent for node in list(used) for parent in above(f"{OD}isSubAreaOf").get(node, ()))
    about = (line for node in sorted(used) for line in _ontology_by_subject()[node])
    yield "".join(line for line in about if "#hasSubArea>" not in line or line.split()[2] in used)


@cache
def _ontology_by_subject() -> dict[str, list[str]]:
    found = defaultdict(list)
    for line in ontology_lines():
        found[line.partition(" ")[0]].append(line)
    return found
