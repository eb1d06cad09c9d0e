"""The schemes that a library's papers can be filed under: ACM's two, and the SKOS vocabularies that were added."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from ontodoc.normalize.text import fold
from ontodoc.record import Subject
from ontodoc.subjects.model.tree import Concepts
from ontodoc.subjects.schemes import CCS1998, CCS2012, CCS2012_IRI, Area, areas, ccs2012_labels, parent_code

SKOS = "http://www.w3.org/2004/02/skos/core#"
_TITLES = ("http://www.w3.org/2000/01/rdf-schema#label", "http://purl.org/dc/terms/title")
_INVERSES = {"narrower": "broader", "hasTopConcept": "inScheme"}
_SYNONYMS = {"topConceptOf": "inScheme", "hiddenLabel": "altLabel", "scopeNote": "definition"}

Facts = dict[str, dict[str, list[str]]]  # by property, then by subject


@dataclass(frozen=True)
class Scheme:
    """`name` is "ccs1998", "ccs2012" or an IRI. `spellings` lead from folded labels and notations to concepts."""

    name: str
    title: str
    concepts: Concepts
    spellings: Mapping[str, str] = field(default_factory=dict)

    def keys(self, subjects: Iterable[Subject]) -> list[str]:
        """The concepts that a source gave or a person confirmed. Predictions never count."""
        stated = (subject for subject in subjects if subject.origin in ("given", "confirmed"))
        keys = (subject.iri or subject.code or self.spellings.get(fold(subject.label or "")) for subject in stated)
        return sorted({key for key in keys if key and key in self.concepts})


def acm_schemes() -> list[Scheme]:
    concepts = {
        CCS2012_IRI + id_: Area(CCS2012_IRI + id_, (parent := parent_code(id_)) and CCS2012_IRI + parent, label, ())
        for id_, label in ccs2012_labels().items()
    }
    return [Scheme(CCS1998, "ACM CCS 1998", areas()), Scheme(CCS2012, "ACM CCS 2012", concepts)]


def skos_schemes(statements: Iterable[str]) -> list[Scheme]:
    """The vocabularies in N-Triples lines. Concepts that name no scheme are grouped by their namespace."""
    facts = _facts(statements)
    parents = _parents(facts)
    homes: dict[str, list[str]] = {}
    members: dict[str, dict[str, Area]] = defaultdict(dict)
    for concept, parent in parents.items():
        homes[concept] = facts["inScheme"].get(concept) or homes.get(parent or "") or [_namespace(concept)]
        label, *other_labels = facts["prefLabel"].get(concept) or facts["title"].get(concept) or [concept]
        descriptors = (*other_labels, *facts["altLabel"].get(concept, ()), *facts["definition"].get(concept, ()))
        for home in homes[concept]:
            members[home][concept] = Area(concept, parent if parent in members[home] else None, label, descriptors)
    titles = facts["title"] | facts["prefLabel"]
    return [
        Scheme(name, titles.get(name, [name])[0], found, _spellings(found, facts)) for name, found in members.items()
    ]


def _namespace(iri: str) -> str:
    return re.sub("[^/#:]*$", "", iri.rstrip("/"))


def _facts(statements: Iterable[str]) -> Facts:
    """Labels come English first, then untagged, then in other languages."""
    lines = (line for line in statements if SKOS in line or any(title in line for title in _TITLES))
    triples = parse("\n".join(lines), RdfFormat.N_TRIPLES, lenient=True)
    facts: Facts = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in sorted(triples, key=lambda triple: _preference(triple.object)):
        name = "title" if predicate.value in _TITLES else predicate.value.removeprefix(SKOS)
        if value == NamedNode(f"{SKOS}Concept"):
            name = "Concept"
        if name in _INVERSES:
            name, subject, value = _INVERSES[name], value, subject
        facts[_SYNONYMS.get(name, name)][subject.value].append(value.value)
    return facts


def _preference(value: object) -> tuple[int, str]:
    language = (value.language or "") if isinstance(value, Literal) else ""
    return 0 if language.partition("-")[0] == "en" else 2 if language else 1, str(value)


def _parents(facts: Facts) -> dict[str, str | None]:
    """One parent for each concept, parents first. Of several the first by IRI is taken, and a cycle is cut."""
    broader = {concept: [min(parents)] for concept, parents in facts["broader"].items()}
    graph: dict[str, list[str]] = {concept: [] for concept in sorted({*facts["Concept"], *facts["inScheme"]})} | broader
    while True:
        try:
            order = TopologicalSorter(graph).static_order()
            return {concept: next(iter(graph.get(concept, ())), None) for concept in order}
        except CycleError as error:
            graph[min(error.args[1])] = []


def _spellings(concepts: Concepts, facts: Facts) -> dict[str, str]:
    """Sources often give a subject by its name alone. A name that two concepts share means neither."""
    owners = defaultdict(set)
    for concept in concepts:
        for name in ("prefLabel", "altLabel", "title", "notation"):
            for text in facts[name].get(concept, ()):
                owners[fold(text)].add(concept)
    return {text: found.pop() for text, found in owners.items() if text and len(found) == 1}
