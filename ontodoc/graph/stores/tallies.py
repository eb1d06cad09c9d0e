"""The answers of area-growth and area-experts, kept ready for each ACM area as a database keeps a materialised view.

Both count over every paper of an area, which takes seconds in a large one. The .rq files remain their definition.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from sys import intern
from typing import Any

from msgspec import Struct

from ontodoc.graph.inference import above
from ontodoc.graph.query.sparql import NO_LIMIT, with_prefixes
from ontodoc.graph.stores.store import Store, select
from ontodoc.graph.vocabulary import AREA, OD

TOP = 100  # experts kept for an area

Shares = dict[tuple[str, str], Counter[str]]  # by area and property, the papers with each value, in N-Triples form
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
    if name == "area-experts" and terms["limit"] != NO_LIMIT and (limit := int(terms["limit"])) <= TOP:
        values = f"VALUES (?person ?papers) {{ {_rows(list(tally.experts.items())[:limit])} }}"
        return f"SELECT ?name ?papers ?person {{ {values} ?person foaf:name ?name }} ORDER BY DESC(?papers) ?name"
    return None


def tally_all(store: Store) -> dict[str, Tally]:
    if _has_own_sub_areas(store):
        return {}
    shares = _shares(store, "")
    return {area: Tally(dict(shares[area, _YEAR]), _best(shares[area, _CREATOR])) for area in {a for a, _ in shares}}


def tally_again(tallies: Mapping[str, Tally], old: Store, new: Store, changed: Iterable[str]) -> dict[str, Tally]:
    """The tallies of a store that differs from an older one in what it says of these IRIs."""
    if not tallies or _has_own_sub_areas(new):
        return tally_all(new)
    papers = f"VALUES ?paper {{ {' '.join(f'<{iri}>' for iri in set(changed))} }}"
    adjusted = dict(tallies)
    _adjust(adjusted, new, _shares(old, papers), _shares(new, papers))
    return adjusted


def _has_own_sub_areas(store: Store) -> bool:
    """Users may hang concepts of their own under ACM's, and then only the queries themselves know the tree."""
    query = "SELECT ?low { ?low skos:broader ?area . ?area a od:ResearchArea }"
    return len(list(_select(store, query))) != len(above(f"{OD}isSubAreaOf"))


def _shares(store: Store, papers: str) -> Shares:
    """What papers add to the tallies: those of a VALUES clause, or with none all of them."""
    subjects = defaultdict(list)
    for paper, area in _select(store, f"SELECT ?paper ?area {{ {papers} ?paper dcterms:subject ?area }}"):
        subjects[paper.value].append(intern(str(area)))
    areas = {paper: tuple(_with_parents(found)) for paper, found in subjects.items()}
    shares: Shares = defaultdict(Counter)
    for link in (_YEAR, _CREATOR):
        for paper, value in _select(store, f"SELECT ?paper ?value {{ {papers} ?paper {link} ?value }}"):
            node = intern(str(value))
            for area in areas.get(paper.value, ()):
                shares[area, link][node] += 1
    return shares


def _adjust(tallies: dict[str, Tally], store: Store, before: Shares, after: Shares) -> None:
    """Follow a change of some papers, from their shares before and after it."""
    papers_by_area = cache(partial(_papers_by_area, store))
    for area in {area for area, _ in (*before, *after)}:
        old = tallies.get(area, Tally())
        years = Counter(old.years) + after[area, _YEAR] - before[area, _YEAR]
        was, now = before[area, _CREATOR], after[area, _CREATOR]
        experts = _best(old.experts | {who: papers_by_area(who)[area] for who in was | now if was[who] != now[who]})
        last, was_last = ([*map(_rank, found.items())][TOP - 1 :] for found in (experts, old.experts))
        if was_last and not (last and last <= was_last):  # someone who was never listed may now belong
            experts = _experts(store, area)
        tallies[area] = Tally(dict(years), experts)


def _experts(store: Store, area: str) -> dict[str, int]:
    papers = f"{{ SELECT DISTINCT ?paper {{ ?within skos:broader* {area} . ?paper dcterms:subject ?within }} }}"
    rows = _select(store, f"SELECT ?who (COUNT(*) AS ?papers) {{ {papers} ?paper {_CREATOR} ?who }} GROUP BY ?who")
    return _best({str(who): int(count.value) for who, count in rows})


def _papers_by_area(store: Store, person: str) -> Counter[str]:
    subjects = defaultdict(list)
    for paper, area in _select(store, f"SELECT ?paper ?area {{ ?paper {_CREATOR} {person} ; dcterms:subject ?area }}"):
        subjects[paper.value].append(str(area))
    return Counter(area for areas in subjects.values() for area in _with_parents(areas))


def _best(papers: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(((person, count) for person, count in papers.items() if count), key=_rank)[:TOP])


def _rank(expert: tuple[str, int]) -> tuple[int, str]:
    return -expert[1], expert[0][:-1]


def _with_parents(subjects: Iterable[str]) -> set[str]:
    parents = above(f"{OD}isSubAreaOf")
    return {area for node in subjects if node.startswith(f"<{AREA}") for area in (node, *parents.get(node, ()))}


def _select(store: Store, query: str) -> Iterator[tuple[Any, ...]]:
    return select(store, with_prefixes(query))


def _rows(pairs: Iterable[tuple[str, int]]) -> str:
    return " ".join(f"({value} {count})" for value, count in pairs)
