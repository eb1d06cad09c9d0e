"""Copies of the graph for rdflib, owlready2 and HermiT."""

import io
import re
import shutil
import subprocess
from collections.abc import Iterable
from importlib.util import find_spec
from os import pathsep
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ontodoc.errors import LibraryError, OntoDocError
from ontodoc.graph.vocabulary import FOAF, OD, OWL, PREFIXES, XSD

if TYPE_CHECKING:
    import rdflib

# HermiT knows only the datatypes of OWL 2, and would fetch an import.
_KNOWN_TYPES = "string|integer|decimal|double|float|boolean"
_NOT_FOR_REASONER = re.compile(rf'"\^\^<(?!{XSD}(?:{_KNOWN_TYPES})>)[^>]*> \.$|^<[^>]*> <{OWL}imports> ')


class Year(str):
    """An xsd:gYear, which owlready2 has no type for."""


class YearMonth(str):
    """Likewise an xsd:gYearMonth."""


def to_rdflib(texts: Iterable[str]) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph(bind_namespaces="core")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    for text in texts:
        graph.parse(data=text, format="nt")
    return graph


def to_owlready(rdfxml: bytes) -> Any:
    import owlready2

    owlready2.declare_datatype(Year, f"{XSD}gYear", Year, str)
    owlready2.declare_datatype(YearMonth, f"{XSD}gYearMonth", YearMonth, str)
    world = owlready2.World()
    rdfxml = re.sub(rb"<owl:imports [^>]*/>", b"", rdfxml)
    ontology = world.get_ontology(OD).load(only_local=True, fileobj=io.BytesIO(rdfxml), format="rdfxml")
    with ontology:
        world[f"{FOAF}name"].python_name = "foaf_name"  # in owlready2, `name` is the end of an entity's IRI
    return ontology


def is_consistent(texts: Iterable[str]) -> bool:
    """Ask HermiT, which comes with owlready2."""
    if not (java := shutil.which("java")):
        raise OntoDocError("reasoning needs Java, and there is no 'java' on the PATH")
    spec = find_spec("owlready2")
    assert spec and spec.origin
    hermit = Path(spec.origin).with_name("hermit")
    with TemporaryDirectory() as folder:
        copy = Path(folder) / "library.nt"
        with copy.open("w", encoding="utf-8") as out:
            for text in texts:
                out.writelines(f"{line}\n" for line in text.split("\n") if not _NOT_FOR_REASONER.search(line))
        classes = f"{hermit}{pathsep}{hermit / 'HermiT.jar'}"
        command = [java, "-cp", classes, "org.semanticweb.HermiT.cli.CommandLine", "--consistency", copy.as_uri()]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    said = run.stdout + run.stderr
    if "InconsistentOntologyException" in said or "is not satisfiable" in said:
        return False
    if run.returncode or "is satisfiable" not in said:
        raise LibraryError(f"HermiT could not read the library: {said.strip().partition(chr(10))[0]}")
    return True
