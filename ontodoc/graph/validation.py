"""The SHACL shapes, checked by one SPARQL query for each constraint.

A general SHACL engine holds the whole graph in Python and takes hours on a large library. This runs in the store, and
covers the part of SHACL Core that shapes.ttl uses; anything else there is an error, not a pass.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from pyoxigraph import parse

from ontodoc.graph.inference import above
from ontodoc.graph.mapping.terms import literal
from ontodoc.graph.ontology import FOLDER
from ontodoc.graph.store import Store, select
from ontodoc.graph.vocabulary import RDF, RDFS, XSD
from ontodoc.ledger.database import DEFAULT_BASE

SHAPES = FOLDER / "shapes.ttl"
EXAMPLES = 20  # of each problem
_SH = "http://www.w3.org/ns/shacl#"
_NOT_ABOUT_A_VALUE = {"path", "message", "severity", "minCount", "maxCount"}
_NUMBERS = {f"{XSD}integer", f"{XSD}decimal"}


class Problem(NamedTuple):
    """One constraint, how many nodes break it, and the IRIs of the first few."""

    message: str
    property: str
    nodes: int
    examples: list[str]


class Validation(NamedTuple):
    """`consistent` is HermiT's verdict, or None if it was not asked. Warnings do not fail a library."""

    violations: list[Problem]
    warnings: list[Problem]
    consistent: bool | None = None

    @property
    def conforms(self) -> bool:
        return not self.violations and self.consistent is not False


def check_shapes(store: Store, base: str) -> Validation:
    found = Validation([], [])
    shapes = _Shapes(base)
    for shape, pattern in shapes.breaches():
        if nodes := [node.value for (node,) in select(store, f"SELECT DISTINCT ?focus {{ {pattern} }}")]:
            is_warning = any(severity.value == f"{_SH}Warning" for severity in shape.get("severity", ()))
            problem = Problem(shape["message"][0].value, shape["path"][0].value, len(nodes), sorted(nodes)[:EXAMPLES])
            (found.warnings if is_warning else found.violations).append(problem)
    return found


class _Shapes:
    def __init__(self, base: str) -> None:
        self._base = base
        self._nodes: dict[Any, dict[str, list[Any]]] = defaultdict(dict)
        for subject, predicate, value, _ in parse(path=SHAPES):
            self._nodes[subject].setdefault(predicate.value.removeprefix(_SH), []).append(value)

    def breaches(self) -> Iterator[tuple[dict[str, list[Any]], str]]:
        """Each property shape with the pattern that finds the nodes that break it."""
        for node in list(self._nodes.values()):
            for target in node.get("targetClass", ()):
                is_target = " UNION ".join(f"{{ ?focus a {name} }}" for name in _with_subclasses(target))
                for shape in (self._nodes[name] for name in node["property"]):
                    yield shape, self._breach(shape, is_target, self._is_a("?focus", target))

    def _breach(self, shape: dict[str, list[Any]], targets: str, is_target: str) -> str:
        """Starting from the property is quick, because most are seldom used."""
        path = f"?focus {shape['path'][0]} ?value"
        if self._count(shape, "minCount"):
            return f"{targets} FILTER NOT EXISTS {{ {path} }}"
        if self._count(shape, "maxCount"):
            counted = f"SELECT ?focus {{ {path} }} GROUP BY ?focus HAVING (COUNT(*) > 1)"
            return f"{{ {counted} }} FILTER({is_target})"
        return f"{path} FILTER(!{self._holds(shape)}) FILTER({is_target})"

    def _count(self, shape: dict[str, list[Any]], name: str) -> bool:
        if name in shape and (shape[name][0].value != "1" or shape.keys() - {"path", "message", "severity", name}):
            raise NotImplementedError(f"sh:{name} must be 1, in a shape of its own")
        return name in shape

    def _holds(self, shape: dict[str, list[Any]]) -> str:
        tests = (self._test(name, value) for name in shape if name not in _NOT_ABOUT_A_VALUE for value in shape[name])
        return f"({' && '.join(tests)})"

    def _test(self, constraint: str, value: Any) -> str:
        match constraint:
            case "class":
                return self._is_a("?value", value)
            case "datatype":
                well_formed = " && isNumeric(?value)" if value.value in _NUMBERS else ""
                return f"(isLiteral(?value) && DATATYPE(?value) = {value}{well_formed})"
            case "nodeKind" if value.value == f"{_SH}IRI":
                return "isIRI(?value)"
            case "pattern":
                own_base = re.sub(r"[.+*?()$]", r"\\\g<0>", self._base)
                return f"REGEX(STR(?value), {literal(value.value.replace(DEFAULT_BASE, own_base))})"
            case "minInclusive":
                return f"?value >= {value}"
            case "node":
                return self._holds(self._nodes[value])
            case "not":
                return f"!{self._holds(self._nodes[value])}"
            case "or":
                return f"({' || '.join(self._holds(self._nodes[shape]) for shape in self._list(value))})"
        raise NotImplementedError(f"sh:{constraint}")

    def _is_a(self, variable: str, name: Any) -> str:
        return f"({' || '.join(f'EXISTS {{ {variable} a {found} }}' for found in _with_subclasses(name))})"

    def _list(self, head: Any) -> list[Any]:
        cell = self._nodes[head]
        return [*cell[f"{RDF}first"], *self._list(cell[f"{RDF}rest"][0])] if cell else []


def _with_subclasses(name: Any) -> list[str]:
    return [str(name), *(child for child, parents in above(f"{RDFS}subClassOf").items() if str(name) in parents)]
