"""A file's subjects as nodes from which a reader takes facts. What nobody takes is kept as plain statements."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from pyoxigraph import BlankNode

from ontodoc.graph.ontology import ONTOLOGY, ontology_triples
from ontodoc.graph.vocabulary import OD, RDF, shorten
from ontodoc.normalize.text import clean
from ontodoc.sources.rdf.parsing import LINK, Fact, Subjects

_PRIVATE_PREDICATES = {"foaf:mbox", "schema:email", "vcard:email", "vcard:hasEmail"}
_PRIVATE_VALUE = re.compile(r"(?i:mailto|file):\S|[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+$")


class Node:
    """The facts about one subject, found by the prefixed names of their predicates."""

    def __init__(self, iri: str, facts: list[Fact], taken: dict[int, int]) -> None:
        self.iri, self._key, self._taken = iri, hash(iri), taken
        self._facts: dict[str, list[tuple[int, Fact]]] = {}
        for position, fact in enumerate(facts):
            if not _is_private(fact):
                self._facts.setdefault(shorten(fact.predicate), []).append((position, fact))
        self.types = {shorten(fact.value) for fact in self.peek("rdf:type")}

    def __contains__(self, name: str) -> bool:
        return name in self._facts

    def peek(self, *names: str) -> list[Fact]:
        return [fact for name in names for _, fact in self._facts.get(name, ())]

    def take(self, *names: str, where: Callable[[Fact], object] | None = None) -> list[Fact]:
        """The facts with any of these predicates that pass the test, which then count as read."""
        facts, mask = [], 0
        for name in names:
            for position, fact in self._facts.get(name, ()):
                if where is None or where(fact):
                    facts.append(fact)
                    mask |= 1 << position
        if mask:
            self._taken[self._key] = self._taken.get(self._key, 0) | mask
        return facts

    def texts(self, *names: str) -> list[str]:
        return list(dict.fromkeys(text for fact in self.take(*names, where=is_text) if (text := clean(fact.value))))

    def text(self, *names: str) -> str | None:
        return next(iter(self.texts(*names)), None)


class Nodes:
    def __init__(self, subjects: Subjects) -> None:
        self.subjects = subjects
        self._taken: dict[int, int] = {}  # by a subject's hash, one bit for each of its facts
        self.get = lru_cache(4096)(lambda iri: Node(iri, subjects.facts(iri), self._taken))

    def is_blank(self, iri: str) -> bool:
        return iri.startswith(self.subjects.blank_prefix)

    def linked(self, node: Node, *names: str) -> list[Node]:
        return [self.get(fact.value) for fact in node.take(*names, where=is_link)]

    def members(self, fact: Fact) -> list[Fact]:
        """The items of an rdf:List or an rdf:Seq in their order, or else the fact itself."""
        if not is_link(fact):
            return [fact]
        node, items, seen = self.get(fact.value), list[Fact](), set()
        while f"rdf:_{len(items) + 1}" in node:
            items.append(node.take(f"rdf:_{len(items) + 1}", "rdf:type")[0])
        while "rdf:first" in node and node.iri not in seen:
            seen.add(node.iri)
            items += node.take("rdf:first")
            node = next(iter(self.linked(node, "rdf:rest")), node)
        return items or ([] if fact.value == f"{RDF}nil" else [fact])

    def statements(self) -> Iterator[str]:
        """N-Triples lines for what is left, without OntoDoc's ontologies, e-mail addresses and local files."""
        axioms = self._axioms()
        for subject in self.subjects:
            if subject.startswith(OD) or subject == ONTOLOGY or subject in axioms or _PRIVATE_VALUE.match(subject):
                continue
            taken = self._taken.get(hash(subject), 0)
            for position, fact in enumerate(self.subjects.facts(subject)):
                if taken >> position & 1 or _is_private(fact) or fact.value in axioms:
                    continue
                if (subject, fact.predicate, fact.value) not in _shipped():
                    yield fact.line(subject)

    def _axioms(self) -> set[str]:
        """The blank nodes that spell out the ontology's restrictions and lists."""
        found: set[str] = set()
        waiting = [iri.value for iri, _, value in ontology_triples() if isinstance(value, BlankNode)]
        while waiting:
            blanks = {fact.value for fact in self.subjects.facts(waiting.pop()) if self.is_blank(fact.value)}
            waiting += blanks - found
            found |= blanks
        return found


def is_link(fact: Fact) -> bool:
    return fact.kind == LINK


def is_text(fact: Fact) -> bool:
    return fact.kind != LINK


def _is_private(fact: Fact) -> bool:
    return shorten(fact.predicate) in _PRIVATE_PREDICATES or _PRIVATE_VALUE.match(fact.value) is not None


@cache
def _shipped() -> set[tuple[str, ...]]:
    return {tuple(getattr(term, "value", "") for term in triple) for triple in ontology_triples()}
