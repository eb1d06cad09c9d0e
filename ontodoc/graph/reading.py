"""Papers from an RDF file: OntoDoc's own exports exactly, and Dublin Core, BIBO and schema.org as far as they go."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ontodoc.graph.foreign import ForeignReader, foreign_papers
from ontodoc.graph.native import NativeReader, take_containers
from ontodoc.graph.nodes import Nodes
from ontodoc.graph.parsing import Subjects
from ontodoc.graph.vocabulary import OD
from ontodoc.record import Paper


class RdfFile(NamedTuple):
    """Use up `papers` first: `statements` are the N-Triples lines that no paper accounted for.

    A paper that OntoDoc exported has its sources and agents. Any other has only an IRI and a record.
    """

    papers: Iterator[Paper]
    statements: Iterator[str]


def read_rdf(path: Path, base: str) -> RdfFile:
    """Parse the whole file, or raise InputError. Blank nodes and relative IRIs get IRIs under `base`."""
    nodes = Nodes(Subjects(path, base))
    return RdfFile(_papers(nodes), nodes.statements())


def _papers(nodes: Nodes) -> Iterator[Paper]:
    exported = set()
    for iri in nodes.subjects.having(f"{OD}Document"):
        node = nodes.get(iri)
        if "od:Document" in node.types and "prov:wasDerivedFrom" in node:
            exported.add(iri)
            yield NativeReader(nodes, node).paper()
    take_containers(nodes)
    for node in foreign_papers(nodes, exported):
        yield Paper(id="", iri=node.iri, record=ForeignReader(nodes, node).record())
