"""From what people type as a query's parameters to RDF terms."""

import re
from collections.abc import Mapping
from typing import Any

from pyoxigraph import Literal, NamedNode

from ontodoc.errors import InputError, NotFoundError
from ontodoc.graph.mapping.terms import literal, resource
from ontodoc.graph.query.results import IRI
from ontodoc.graph.query.sparql import NO_LIMIT
from ontodoc.graph.query.stored import Parameter, StoredQuery
from ontodoc.graph.store import Store, select
from ontodoc.graph.vocabulary import AREA, FOAF, OD, expand
from ontodoc.ledger import Ledger
from ontodoc.normalize.identifiers import find_orcid
from ontodoc.normalize.names import parse_name
from ontodoc.normalize.text import clean, fold
from ontodoc.record import Agent, Paper
from ontodoc.subjects.schemes import codes_named

MAX_NAMESAKES = 500
_NOBODY = f"<{OD}nobody>"


class Binder:
    def __init__(self, ledger: Ledger, store: Store) -> None:
        self._ledger, self._store = ledger, store

    def terms(self, query: StoredQuery, given: Mapping[str, Any]) -> dict[str, str]:
        """A term in SPARQL's syntax for each parameter, given or by default. A person may be several IRIs."""
        declared = {parameter.name: parameter for parameter in query.parameters}
        if (unknown := given.keys() - declared.keys()) and declared:
            raise InputError(f"{query.name} has no parameter '{min(unknown)}'; it takes {', '.join(declared)}")
        terms = {name: _undeclared(given[name]) for name in unknown}
        for name, parameter in declared.items():
            value = parameter.default if given.get(name) in (None, "") else given[name]
            if value is None:
                raise InputError(f"{query.name} needs the parameter '{name}': {parameter.help}")
            terms[name] = self._term(parameter, value)
        return terms

    def _term(self, parameter: Parameter, value: Any) -> str:
        text = clean(value.iri if isinstance(value, Paper | Agent) else str(getattr(value, "value", value)))
        match parameter.type:
            case "integer" | "decimal":
                return _number(parameter, text)
            case "iri":
                return _iri(text)
            case "paper":
                return self._paper(text)
            case "person":
                return " ".join(self._people(text)) or _NOBODY
            case "area":
                return _area(text)
        return literal(text)

    def _paper(self, reference: str) -> str:
        """Among live papers, since the public must not learn of drafts. A cited work goes by its id or IRI."""
        reference, works = reference.removeprefix("<").removesuffix(">"), self._ledger.works
        work, number = works.find(reference.removeprefix(f"{self._ledger.base}work/")) or (None, None)
        if work and not number:
            return f"<{works.by_number([work])[work].iri}>"
        number = number or self._ledger.papers.find(reference, live=True)
        return f"<{self._ledger.papers.iri(number)}>"

    def _people(self, text: str) -> list[str]:
        """By IRI, id or ORCID; else everyone of that name; else everyone whose name has all of those words."""
        if agent := self._ledger.agents.with_iri(text.strip("<>")):
            return [f"<{agent.iri}>"]
        if orcid := find_orcid(text):
            return self._found(f"?person <{OD}orcid> {literal(orcid)}")
        if "://" in text:
            return [_iri(text)]
        name = parse_name(text).name or text
        for spelling in map(literal, dict.fromkeys((text, name, name.title()))):
            named = f"?person <{FOAF}name> {spelling}"
            printed = f"?place <{OD}printedName> {spelling} . ?place <{OD}agent> ?person"
            if people := self._found(f"{{ {named} }} UNION {{ {printed} }}"):
                return people
        return self._by_words(name)

    def _found(self, pattern: str) -> list[str]:
        return sorted(str(person) for (person,) in select(self._store, f"SELECT DISTINCT ?person {{ {pattern} }}"))

    def _by_words(self, name: str) -> list[str]:
        if not (words := set(fold(name).split())):
            return []
        rows = self._ledger.agents.names_with(max(words, key=len))
        people = [f"<{iri}>" for iri, known in rows if words <= set(fold(known).split())]
        if len(people) > MAX_NAMESAKES:
            raise InputError(f"'{name}' fits more than {MAX_NAMESAKES} people: give more of the name")
        return people


def _number(parameter: Parameter, text: str) -> str:
    if parameter.name == "limit" and text.lower() == "all":
        return NO_LIMIT
    if not re.fullmatch(r"\d{1,15}" if parameter.type == "integer" else r"-?\d{0,15}\.?\d{1,15}", text, re.ASCII):
        kind = "a whole number" if parameter.type == "integer" else "a number"
        raise InputError(f"the parameter '{parameter.name}' must be {kind}, not '{text}'")
    return text


def _iri(text: str) -> str:
    if node := resource(expand(text.removeprefix("<").removesuffix(">"))):
        return node
    raise InputError(f"'{text}' is not an IRI")


def _area(text: str) -> str:
    """By its code, its label or its IRI. Any other IRI may be a concept of the user's own."""
    codes = codes_named(expand(text).removeprefix(AREA))
    if len(codes) == 1:
        return f"<{AREA}{codes[0]}>"
    if "://" in text:
        return _iri(text)
    if codes:
        raise InputError(f"several areas are called '{text}': give a code ({', '.join(codes[:5])})")
    raise NotFoundError(f"no area has the code or the label '{text}'; codes look like H.3.3")


def _undeclared(value: Any) -> str:
    """With no declared type, a string may spell a number, an <IRI>, or in quotes a string that looks like either."""
    if isinstance(value, Paper | Agent | IRI):
        return _iri(value if isinstance(value, IRI) else value.iri)
    if isinstance(value, NamedNode | Literal):
        return str(value)
    if isinstance(value, bool | int | float):
        return str(Literal(value))
    text = str(value)
    if re.fullmatch(r"-?(0|[1-9]\d{0,14})", text, re.ASCII):
        return str(Literal(int(text)))
    if re.fullmatch(r"<\w+:\S+>", text) or (expand(text) != text and " " not in text):
        return _iri(text)
    return literal(text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text)
