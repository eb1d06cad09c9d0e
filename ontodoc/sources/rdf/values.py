"""The Dublin Core values of a paper in an RDF file, whoever wrote the file."""

from ontodoc.graph.mapping.terms import digest, literal
from ontodoc.graph.mapping.triples import DEFAULTS, SHIPPED
from ontodoc.graph.ontology import ontology_classes
from ontodoc.graph.vocabulary import AREA, TERMS
from ontodoc.normalize.languages import language_code
from ontodoc.normalize.text import clean
from ontodoc.record import Subject, Value
from ontodoc.sources.rdf.nodes import Node, Nodes, is_link
from ontodoc.sources.rdf.parsing import Fact
from ontodoc.subjects.schemes import area_subject

NAMES = ("foaf:name", "rdfs:label", "skos:prefLabel", "schema:name", "dcterms:title", "dc:title", "rdf:value")


def take_classes(node: Node) -> None:
    """The graph states a node's class again by itself, and the classes above it follow."""
    node.take("rdf:type", where=lambda fact: fact.value in ontology_classes())


class ValueReader:
    cleaned = staticmethod(clean)

    def __init__(self, nodes: Nodes, node: Node) -> None:
        self.nodes, self.node = nodes, node
        self._mentions: dict[str, Value] = {}
        for mention in nodes.linked(node, "od:mention"):
            take_classes(mention)
            for target, label in zip(mention.take("od:target"), mention.take("rdfs:label"), strict=False):
                self._mentions[target.value] = self._text(label)

    def values(self, *names: str) -> list[Value]:
        facts = (member for fact in self.node.take(*names) for member in self.nodes.members(fact))
        return list(dict.fromkeys(value for fact in facts if (value := self.value(fact)).text or value.iri))

    def value(self, fact: Fact) -> Value:
        if not is_link(fact):
            return self._text(fact)
        iri, target = fact.value, self.nodes.get(fact.value)
        if named := self._mentions.get(iri):
            return named if iri.startswith(SHIPPED) else Value(named.text, named.language, iri)
        if iri.startswith(SHIPPED) or "od:Document" in target.types:
            return Value(iri=iri)
        name = self.name(target)
        is_only_a_name = self.nodes.is_blank(iri) or iri.endswith(digest(literal(name.text or "", name.language)))
        return name if name.text and is_only_a_name else Value(name.text, name.language, iri)

    def name(self, target: Node) -> Value:
        """A node with an IRI of its own keeps its description, unless OntoDoc wrote that."""
        if any(name.startswith("od:") for name in target.types):
            take_classes(target)
            names = target.take("foaf:name", "rdfs:label") or target.peek(*NAMES)
        elif self.nodes.is_blank(target.iri):
            names = target.take(*NAMES)
            target.take("rdf:type", where=lambda _: names)
        else:
            names = target.peek(*NAMES)
        return next((self._text(fact) for fact in names if not is_link(fact)), Value())

    def _text(self, fact: Fact) -> Value:
        return Value(self.cleaned(fact.value), language_code(fact.tag) if fact.tag else None)

    def subject(self, value: Value) -> Subject:
        area = area_subject(value.iri.removeprefix(AREA)) if value.iri and value.iri.startswith(AREA) else None
        return area or Subject(label=value.text, iri=value.iri)


def without_implied(terms: dict[str, list[Value]], implied: dict[str, list[Value]]) -> dict[str, list[Value]]:
    """The terms without the defaults, what the record's fields say, and what a sub-property says more exactly."""
    dropped = {name: set(implied.get(name, ())) for name in TERMS}
    for name, iri in DEFAULTS.items():
        if sum(bool(value.iri and value.iri.startswith(SHIPPED)) for value in terms.get(name, ())) == 1:
            dropped[name].add(Value(iri=iri))
    for name in terms.keys() | implied.keys():
        if parent := TERMS[name].parent:
            dropped[parent].update(terms.get(name, ()), implied.get(name, ()))
    kept = ((name, [value for value in values if value not in dropped[name]]) for name, values in terms.items())
    return {name: values for name, values in sorted(kept) if values}
