"""The shipped ontologies as triples."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from pyoxigraph import BlankNode, NamedNode, Triple, parse

from ontodoc.graph.mapping.terms import digest
from ontodoc.graph.vocabulary import OWL

FOLDER = Path(str(files("ontodoc.ontologies")))
FILES = ("ontodoc.ttl", "research-area.ttl", "language.ttl")
ONTOLOGY = "https://w3id.org/ontodoc/ns"


@cache
def ontology_triples() -> tuple[Triple, ...]:
    """All three as one ontology, so that no tool goes looking for an import."""
    triples = dict.fromkeys(quad.triple for name in FILES for quad in parse(path=FOLDER / name))
    imports = NamedNode(f"{OWL}imports")
    imported = {triple.object for triple in triples if triple.predicate == imports}
    return tuple(triple for triple in triples if triple.predicate != imports and triple.subject not in imported)


@cache
def ontology_lines(blank: str = "_:axiom{}") -> list[str]:
    """The same as N-Triples, with the blank nodes numbered by the given pattern."""
    names: dict[object, str] = {}

    def name(term: object) -> str:
        return names.setdefault(term, blank.format(len(names))) if isinstance(term, BlankNode) else str(term)

    return [f"{name(subject)} {predicate} {name(value)} .\n" for subject, predicate, value in ontology_triples()]


@cache
def ontology_version() -> str:
    return digest("".join((FOLDER / name).read_text(encoding="utf-8") for name in FILES))


@cache
def ontology_classes() -> frozenset[str]:
    owl_class = NamedNode(f"{OWL}Class")
    declared = (subject for subject, _, value in ontology_triples() if value == owl_class)
    return frozenset({f"{OWL}NamedIndividual", *(node.value for node in declared if isinstance(node, NamedNode))})
