"""JSON-LD with prefixed keys and one node on each line. Oxigraph's own is expanded, and all on one line."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any, BinaryIO

from msgspec import json
from pyoxigraph import Literal, NamedNode, Quad

from ontodoc.graph.vocabulary import PREFIXES, RDF, XSD, prefixed

_TYPE = f"{RDF}type"


def write(quads: Iterable[Quad], out: BinaryIO) -> None:
    out.write(b'{"@context":%s,"@graph":[' % json.encode(PREFIXES))
    separator = b"\n"
    for subject, run in groupby(quads, attrgetter("subject")):
        values: dict[str, list[Any]] = {"@type": [], "@id": [subject.value]}  # the order of streaming JSON-LD
        for quad in run:
            predicate, value = quad.predicate.value, quad.object
            if predicate == _TYPE and isinstance(value, NamedNode):
                values["@type"].append(prefixed(value.value))
            else:
                values.setdefault(prefixed(predicate), []).append(_value(value))
        node = {key: found if found[1:] else found[0] for key, found in values.items() if found}
        out.write(separator + json.encode(node))
        separator = b",\n"
    out.write(b"\n]}\n")


def _value(term: Any) -> Any:
    if not isinstance(term, Literal):
        return {"@id": term.value}
    if term.language:
        return {"@value": term.value, "@language": term.language}
    datatype = term.datatype.value
    return term.value if datatype == f"{XSD}string" else {"@type": prefixed(datatype), "@value": term.value}
