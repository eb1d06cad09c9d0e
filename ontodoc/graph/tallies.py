"""The answers of area-growth and area-experts, kept ready for each ACM area as a database keeps a materialised view.

Both count over every paper of an area, which takes seconds in a large one. The .rq files remain their definition.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from ontodoc.graph.inference import above
from ontodoc.graph.sparql import with_prefixes
from ontodoc.graph.store import Store, select
from ontodoc.graph.vocabulary import AREA, OD

TOP = 100  # experts kept for an area

Counts = Counter[tuple[str, str, str]]  # of papers, by area, property and value; nodes are in N-Triples form
_YEAR, _CREATOR = "od:year", "dcterms:creator"


class Tally(Struct):
    years: dict[str, int] = {}
    experts: dict[str, int] = {}  # best first


def ready_query(tallies: Mapping[str, Tally], name: str, terms: Mapping[str, str]) -> str | None:
    """A query with the same answer as a stored one, if the tallies hold that answer."""
    if (tally := tallies.get(terms.get("area", ""))) is None:
        return None
    if name == "area-growth":
        return f"SELECT ?year ?papers {{ VALUES (?year ?papers) {{ {_rows(tally.years.items())} }} }} ORDER BY ?year"
    if name == "area-experts" and (limit := int(terms["limit"])) <= TOP:
        values = f"VALUES (?person ?papers) {{ {_rows(list(tally.experts.items())[:limit])} }}"
        return f"SELECT ?name ?papers ?person {{ {values} ?person foaf:name ?name }} ORDER BY DESC(?papers) ?name"
    return None


def tally_all(store: Store) -> dict[str, Tally]:
    if _has_own_sub_areas(store):
        return {}
    used = (str(area) for (area,) in _select(store, "SELECT DISTINCT ?area { ?paper dcterms:subject ?area }"))
    return {area: _tally(store, area) for area in sorted(_with_parents(used))}


def tally_again(tallies: Mapping[str, Tally], old: Store, new: Store, changed: Iterable[str]) -> dict[str, Tally]:
    """The tallies of a store that differs from an older one in what it says of these IRIs."""
    if not tallies or _has_own_sub_areas(new):
        return tally_all(new)
    papers = " ".join(f"<{iri}>" for iri in set(changed))
    adjusted = {area: Tally(dict(tally.years), tally.experts) for area, tally in tallies.items()}
    _adjust(adjusted, new, _shares(old, papers), _shares(new, papers))
    return adjusted


def _has_own_sub_areas(store: Store) -> bool:
    """Users may hang concepts of their own under ACM's, and then only the queries themselves know the tree."""
    query = "SELECT ?low { ?low skos:broader ?area . ?area a od:ResearchArea }"
    return len(_select(store, query)) != len(above(f"{OD}isSubAreaOf"))


def _shares(store: Store, papers: str) -> Counts:
    """What these papers add to the tallies."""
    values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for link in ("dcterms:subject", _YEAR, _CREATOR):
        for paper, value in _select(
            store, f"SELECT ?paper ?value {{ VALUES ?paper {{ {papers} }} ?paper {link} ?value }}"
        ):
            values[paper.value][link].add(str(value))
    return Counter(
        (area, link, value)
        for found in values.values()
        for area in _with_parents(found["dcterms:subject"])
        for link in (_YEAR, _CREATOR)
        for value in found[link]
    )


def _adjust(tallies: dict[str, Tally], store: Store, before: Counts, after: Counts) -> None:
    """Follow a change of some papers, from their shares before and after it."""
    changes: dict[str, set[str]] = defaultdict(set)
    for key in before.keys() | after.keys():
        area, link, value = key
        if not (change := after[key] - before[key]):
            continue
        years = tallies.setdefault(area, Tally()).years
        if link == _CREATOR:
            changes[area].add(value)
        elif total := years.pop(value, 0) + change:
            years[value] = total
    counts = {person: _papers_by_area(store, person) for person in set().union(*changes.values())}
    for area, people in changes.items():
        old = tallies[area].experts
        new = _best(old | {person: counts[person][area] for person in people})
        last, was_last = ([*map(_rank, experts.items())][TOP - 1 :] for experts in (new, old))
        is_sure = not was_last or (last and last <= was_last)  # else someone who was never listed may now belong
        tallies[area].experts = new if is_sure else _tally(store, area).experts


def _tally(store: Store, area: str) -> Tally:
    papers = f"{{ SELECT DISTINCT ?paper {{ ?within skos:broader* {area} . ?paper dcterms:subject ?within }} }}"
    years, experts = (
        _select(store, f"SELECT ?value (COUNT(*) AS ?n) {{ {papers} ?paper {link} ?value }} GROUP BY ?value")
        for link in (_YEAR, _CREATOR)
    )
    return Tally({str(year): int(n.value) for year, n in years}, _best({str(who): int(n.value) for who, n in experts}))


def _papers_by_area(store: Store, person: str) -> Counter[str]:
    subjects = defaultdict(list)
    for paper, area in _select(store, f"SELECT ?paper ?area {{ ?paper {_CREATOR} {person} ; dcterms:subject ?area }}"):
        subjects[paper.value].append(str(area))
    return Counter(area for areas in subjects.values() for area in _with_parents(areas))


def _best(papers: dict[str, int]) -> dict[str, int]:
    return dict(sorted(((person, count) for person, count in papers.items() if count), key=_rank)[:TOP])


def _rank(expert: tuple[str, int]) -> tuple[int, str]:
    return -expert[1], expert[0][:-1]


def _with_parents(subjects: Iterable[str]) -> set[str]:
    parents = above(f"{OD}isSubAreaOf")
    return {area for node in subjects if node.startswith(f"<{AREA}") for area in (node, *parents.get(node, ()))}


def _select(store: Store, query: str) -> list[tuple[Any, ...]]:
    return select(store, with_prefixes(query))


def _rows(pairs: Iterable[tuple[str, int]]) -> str:
    return " ".join(f"({value} {count})" for value, count in pairs)
