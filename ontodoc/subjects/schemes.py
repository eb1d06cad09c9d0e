"""ACM's two classification schemes, and their codes and concepts as papers and publishers write them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ontodoc.errors import NotFoundError
from ontodoc.normalize.text import fold, squeeze
from ontodoc.record import Subject

DATA = Path(__file__).with_name("data")
CCS1998, CCS2012 = "ccs1998", "ccs2012"
CCS2012_IRI = "https://dl.acm.org/topic/ccs2012/"

# "H.3.3", and the forms that authors type: "H3.3", "H.3.3.", "H. 3. 3", "h.5.M".
_CODE = re.compile(r"(?<![^\W_])([A-K])(?:\. ?|(?=\d\.))(\d|m)(?:\. ?(\d\d?|m))?(?![^\W_])", re.IGNORECASE)
_CONCEPT_ID = re.compile(r"(?<![\d.])100\d{5}(?:\.100\d{5})*(?!\d)")
_BETWEEN_CONCEPTS = re.compile(r"[;.•●▪■·∙*|\uf0b7]")
_ARROW = re.compile(r"[>~!\u2190-\u21ff\u2794-\u27bf\u27f6\uf0ae\uf0e0]")  # TeX's arrow can be read as "!"
_HEADING = re.compile(r"\A\W*(?:ACM )?CCS(?: Concepts)?\b", re.IGNORECASE)


class Area(NamedTuple):
    """A node of the CCS 1998 tree. Its descriptors are the uncoded fourth level."""

    code: str
    parent: str | None
    label: str
    descriptors: tuple[str, ...]


def _rows(name: str) -> list[list[str]]:
    return [row.split("\t") for row in (DATA / name).read_text(encoding="utf-8").splitlines()[1:]]


def parent_code(code: str) -> str | None:
    """Both schemes spell a node's path with dots."""
    return code.rpartition(".")[0] or None


@cache
def areas() -> dict[str, Area]:
    """All of CCS 1998 by code, parents before their children."""
    return {
        code: Area(code, parent_code(code), label, tuple(filter(None, descriptors.split("|"))))
        for code, label, descriptors in _rows("ccs1998.tsv")
    }


@cache
def ccs2012_labels() -> dict[str, str]:
    """The label of each CCS 2012 concept by its id, which is its path from the top."""
    return {row[0]: row[1] for row in _rows("ccs2012.tsv")}


def scheme_named(name: str, titles: Mapping[str, str]) -> str:
    """Which scheme is meant by an IRI, its last segment or a title. `titles` are by the schemes' names."""
    if name in titles:
        return name
    for scheme, title in titles.items():
        if fold(name) in (fold(title), fold(re.split("[/#]", scheme.rstrip("/#"))[-1])):
            return scheme
    raise NotFoundError(f"there is no scheme '{name}' to use; there are: {', '.join(titles)}")


def area_subject(code: str) -> Subject | None:
    """The area whose code is the whole text, such as "H.3.3", "h.3" or "H"."""
    code = code.strip().rstrip(".").upper().replace(".M", ".m")
    return Subject(code, areas()[code].label) if code in areas() else None


def codes_named(text: str) -> list[str]:
    """The area with this code, or else all those with this label."""
    if (subject := area_subject(text)) and subject.code:
        return [subject.code]
    return [area.code for area in areas().values() if fold(area.label) == fold(text)]


def codes_with_ancestors(subjects: Iterable[Subject]) -> set[str]:
    """A paper is in its ACM areas and in all those above them."""
    codes = set()
    for subject in subjects:
        code = None if subject.iri else subject.code
        while code:
            codes.add(code)
            code = parent_code(code)
    return codes


def ccs1998_subjects(text: str) -> list[Subject]:
    """The areas named in "H.3.3 [Information Storage and Retrieval]: ...". An unknown third level is dropped."""
    found = (
        area_subject(f"{top}.{second}.{third}") or area_subject(f"{top}.{second}")
        for top, second, third in _CODE.findall(text)
    )
    return list(dict.fromkeys(filter(None, found)))


def ccs2012_subjects(text: str) -> list[Subject]:
    """The concepts named by ACM's ids, or as in "• Information systems → Web mining; Clustering"."""
    labels = ccs2012_labels()
    named = [concept for concept in _CONCEPT_ID.findall(text) if concept in labels] or _printed_concepts(text)
    return [Subject(label=labels[concept], iri=CCS2012_IRI + concept) for concept in dict.fromkeys(named)]


def acm_subjects(text: str) -> list[Subject]:
    """The subjects of a "Categories and Subject Descriptors" or "CCS Concepts" passage, in either scheme."""
    return ccs1998_subjects(text) or ccs2012_subjects(text)


@cache
def _concepts_by_label() -> dict[str, list[str]]:
    """Shallowest first. A label also goes by its top concept's and its own, run together: a PDF may lose the arrow."""
    labels = ccs2012_labels()
    letters = {concept: squeeze(label) for concept, label in labels.items()}
    concepts = defaultdict(list)
    for concept in sorted(labels, key=len):
        concepts[letters[concept]].append(concept)
        concepts[letters[concept.partition(".")[0]] + letters[concept]].append(concept)
    return dict(concepts)


def _printed_concepts(text: str) -> list[str]:
    found = []
    top = ""
    for path in _BETWEEN_CONCEPTS.split(_HEADING.sub("", text)):
        concept = None
        for label in _ARROW.split(path):
            concept = _concept_named(label, concept or top) or concept
        if concept:
            found.append(concept)
            top = concept.partition(".")[0]
    return found


def _concept_named(label: str, ancestor: str) -> str | None:
    """Of the concepts with this label, one under `ancestor` if there is any."""
    candidates = _concepts_by_label().get(squeeze(label), [])
    below = [concept for concept in candidates if concept.startswith(ancestor)]
    return next(iter(below + candidates), None)
