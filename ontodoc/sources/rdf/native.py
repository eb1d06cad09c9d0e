"""A paper read back from the triples that OntoDoc wrote for it."""

import re
from typing import Any, get_args

from msgspec.structs import replace
from rapidfuzz import fuzz

from ontodoc.graph.mapping.triples import CONTRIBUTORS, LISTS, ORIGINS, STRINGS, WORK_STRINGS, identifiers, issue_date
from ontodoc.graph.vocabulary import LANGUAGE, OD, TERMS, shorten
from ontodoc.normalize.text import clean_paragraphs, fold
from ontodoc.record import Agent, Author, Method, Paper, Record, Source, Subject, Value
from ontodoc.sources.rdf.nodes import Node, Nodes, is_link, is_text
from ontodoc.sources.rdf.parsing import Fact
from ontodoc.sources.rdf.values import ValueReader, take_classes, without_implied

_CONTAINERS = {"od:Venue", "od:Issue", "od:Proceedings"}
_CONTAINER_IRI = re.compile(r"/venue/[0-9a-f]{16}(/|$)")
_WORK_IRI = re.compile(r"/work/[0-9a-f]{12}$")
_NUMBER = re.compile(r"\d{1,9}(\.\d*)?", re.ASCII)
_METHODS: dict[str | None, Method] = {method: method for method in get_args(Method)}


def take_containers(nodes: Nodes) -> None:
    """Venues, issues and proceedings follow from the records."""
    for iri in nodes.subjects.having(*(OD + name.removeprefix("od:") for name in _CONTAINERS)):
        if _CONTAINER_IRI.search(iri):
            take_classes(node := nodes.get(iri))
            node.take("rdfs:label", "dcterms:isPartOf", "dcterms:hasPart", "dcterms:relation")


class NativeReader(ValueReader):
    cleaned = staticmethod(clean_paragraphs)  # the line breaks in an export were typed

    def paper(self) -> Paper:
        node = self.node
        take_classes(node)
        self._organizations: dict[str, Agent] = {}
        self._agents: dict[str, set[str]] = {"creator": set(), "contributor": set()}  # those whom a field names
        byline = self._people("od:authorship", "creator")
        record = self._record([author for author, _ in byline])
        return Paper(
            id=node.iri.rpartition("/")[2],
            iri=node.iri,
            record=record,
            sources=self._sources(),
            creators=[agent for _, agent in byline if agent] if all(agent for _, agent in byline) else [],
            organizations=self._organizations,
            aliases=[fact.value for fact in node.take("owl:sameAs", where=is_link)],
        )

    def _record(self, authors: list[Author]) -> Record:
        node = self.node
        fields: dict[str, Any] = {field: self._first(shorten(predicate)) for field, predicate in STRINGS.items()}
        fields |= {field: node.texts(shorten(predicate)) for field, predicate in LISTS.items()}
        for field, role in CONTRIBUTORS.items():
            fields[field] = [person for person, _ in self._people(f"od:{role}ship", "contributor")]
            node.take(f"od:{role}", where=lambda fact: fact.value in self._agents["contributor"])
        year = _number(node, "od:year")
        record = Record(**fields, authors=authors, subjects=self._subjects())
        record.year = int(year) if year else None
        record.date = next((fact.value for fact in node.peek("dcterms:issued") if is_text(fact)), None)
        languages = (fact.value for fact in node.peek("dcterms:language") if fact.value.startswith(LANGUAGE))
        record.language = next((iri.removeprefix(LANGUAGE) for iri in languages), None)
        if record.publisher:
            self._organize([record.publisher], self.nodes.linked(node, "dcterms:publisher")[:1])
        cited = [fact for fact in node.peek("dcterms:references") if _is_cited_work(self.nodes.get(fact.value))]
        iris = {fact.value for fact in cited}
        node.take("dcterms:references", "dcterms:relation", where=lambda fact: fact.value in iris)
        record.references = [_cited_work(self.nodes.get(iri)) for iri in sorted(iris)]
        record.terms = self._terms(record, iris)
        return record

    def _first(self, name: str) -> str | None:
        """The first untagged string. Any others stay for `terms` or the statements."""
        first = next((fact for fact in self.node.peek(name) if not fact.kind), None)
        return self.cleaned(self.node.take(name, where=lambda fact: fact is first)[0].value) if first else None

    def _terms(self, record: Record, works: set[str]) -> dict[str, list[Value]]:
        node = self.node
        node.take("od:venue", "dcterms:isPartOf", "dcterms:relation", where=_is_container)
        implied = {name: [Value(getattr(record, name))] for name in ("title", "abstract", "license")}
        implied["issued"] = [Value(issue_date(record))]
        implied["identifier"] = [Value(text) for text in identifiers(record)]
        implied["language"] = [Value(iri=f"{LANGUAGE}{record.language}")]
        terms = {}
        for name in TERMS:
            if f"dcterms:{name}" in node and name != "subject":
                facts = node.take(f"dcterms:{name}", where=lambda fact: not _is_container(fact))
                facts = [
                    fact for fact in facts if fact.value not in works and fact.value not in self._agents.get(name, ())
                ]
                terms[name] = [self.value(fact) for fact in facts[name == "publisher" and bool(record.publisher) :]]
        return without_implied(terms, implied)

    def _people(self, link: str, term: str) -> list[tuple[Author, Agent | None]]:
        places = sorted(self.nodes.linked(self.node, link), key=lambda n: _number(n, "od:position") or 0)
        byline = []
        for place in places:
            take_classes(place)
            linked = self.nodes.linked(place, "od:agent")
            self._agents[term].update(node.iri for node in linked)
            agent = next(filter(None, map(_agent, linked)), None)
            affiliations = place.texts("od:printedAffiliation")
            self._organize(affiliations, self.nodes.linked(place, "od:affiliation"))
            if name := place.text("od:printedName") or (agent and agent.name):
                orcid, family = place.text("od:printedOrcid"), place.text("od:familyName")
                author = Author(name, affiliations, None, orcid, family, bool(agent and agent.is_organization))
                byline.append((author, agent))
        return byline

    def _organize(self, names: list[str], nodes: list[Node]) -> None:
        """Pair printed names with organizations by likeness, since RDF keeps no order."""
        if agents := list(filter(None, map(_agent, nodes))):
            for name in names:
                likeness = [fuzz.WRatio(fold(name), fold(agent.name)) if agents[1:] else 0 for agent in agents]
                self._organizations[name] = agents[likeness.index(max(likeness))]

    def _subjects(self) -> list[Subject]:
        scores: dict[str, float | None] = {}
        for scoring in self.nodes.linked(self.node, "od:scoring"):
            take_classes(scoring)
            scores |= {fact.value: _number(scoring, "od:score") for fact in scoring.take("od:concept")}
        origins: dict[str, list[Any]] = {}
        for origin, predicate in ORIGINS.items():
            for fact in self.node.take(shorten(predicate)):
                origins.setdefault(fact.value, []).append(origin)
        subjects = []
        for fact in self.node.take("dcterms:subject"):
            is_entailed = any(other.startswith(f"{fact.value}.") for other in origins)
            for origin in origins.get(fact.value, [] if is_entailed else ["given"]):
                subjects.append(replace(self.subject(self.value(fact)), origin=origin, score=scores.get(fact.value)))
        return subjects

    def _sources(self) -> list[Source]:
        sources = []
        for node in self.nodes.linked(self.node, "prov:wasDerivedFrom"):
            take_classes(node)
            method, fields = _METHODS.get(node.text("od:method"), "rdf"), (node.text("od:supplied") or "").split()
            name, time = node.text("rdfs:label") or "", node.text("prov:generatedAtTime") or ""
            pdf = node.text("od:sha256") or ""
            sources.append(
                Source(name, method, time, tuple(fields), pdf if re.fullmatch("[0-9a-f]{64}", pdf) else None)
            )
        return sources


def _is_container(fact: Fact) -> bool:
    return is_link(fact) and _CONTAINER_IRI.search(fact.value) is not None


def _is_cited_work(node: Node) -> bool:
    return "od:Work" in node.types and "dcterms:bibliographicCitation" in node and bool(_WORK_IRI.search(node.iri))


def _cited_work(node: Node) -> Record:
    """The graph forms it again from this reference."""
    take_classes(node)
    fields: dict[str, Any] = {field: node.text(shorten(predicate)) for field, predicate in WORK_STRINGS.items()}
    node.take("rdfs:label", "dcterms:identifier", "dcterms:isReferencedBy", "dcterms:relation")
    authors = []
    for name in filter(None, (node.text("od:citedAuthors") or "").split("; ")):
        family, _, given = name.partition(", ")
        is_group = name.startswith("{")
        authors.append(
            Author(name[1:-1], is_organization=True) if is_group else Author(f"{given} {family}".strip(), family=family)
        )
    return Record(**fields, authors=authors, year=int(_number(node, "od:citedYear") or 0) or None)


def _number(node: Node, name: str) -> float | None:
    return next((float(fact.value) for fact in node.take(name, where=lambda fact: _NUMBER.fullmatch(fact.value))), None)


def _agent(node: Node) -> Agent | None:
    if not (name := node.text("foaf:name")):
        return None
    take_classes(node)
    aliases = tuple(fact.value for fact in node.take("owl:sameAs", where=is_link))
    return Agent(node.iri, name, node.text("od:orcid"), "od:Organization" in node.types, aliases)
