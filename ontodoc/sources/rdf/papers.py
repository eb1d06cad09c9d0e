"""Papers from an RDF file: OntoDoc's own exports exactly, and Dublin Core, BIBO and schema.org as far as they go."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ontodoc.graph.vocabulary import OD, PROV, RDF
from ontodoc.record import Paper
from ontodoc.sources.rdf.foreign import ForeignReader, foreign_papers
from ontodoc.sources.rdf.native import NativeReader, take_containers
from ontodoc.sources.rdf.nodes import Nodes
from ontodoc.sources.rdf.parsing import LINK, Fact, Subjects


class RdfFile(NamedTuple):
    """Use up `papers` first: `statements` are the N-Triples lines that no paper accounted for.

    A paper that OntoDoc exported has its sources and agents. Any other has only an IRI and a record.
    """

    papers: Iterator[Paper]
    statements: Iterator[str]


def read_rdf(path: Path, base: str) -> RdfFile:
    """Parse the whole file, or raise InputError. Blank nodes and relative IRIs get IRIs under `base`."""
    nodes = Nodes(Subjects(path, base))
    exported = [iri for iri in nodes.subjects.having(f"{OD}Document") if _is_exported(nodes.subjects.facts(iri))]
    foreign = foreign_papers(nodes, set(exported))
    return RdfFile(_papers(nodes, exported, foreign), nodes.statements())


def _is_exported(facts: list[Fact]) -> bool:
    has_source = any(fact.predicate == f"{PROV}wasDerivedFrom" and "source-" in fact.value for fact in facts)
    return has_source and Fact(f"{RDF}type", f"{OD}Document", LINK) in facts


def _papers(nodes: Nodes, exported: list[str], foreign: list[str]) -> Iterator[Paper]:
    for iri in exported:
        yield NativeReader(nodes, nodes.get(iri)).paper()
    take_containers(nodes)
    for iri in foreign:
        yield Paper(id="", iri=iri, record=ForeignReader(nodes, nodes.get(iri)).record())
