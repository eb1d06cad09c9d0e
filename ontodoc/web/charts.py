"""The geometry of the charts. Templates draw it as SVG."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ontodoc.record import Agent
from ontodoc.search.browsing import Coauthors
from ontodoc.search.results import Facet
from ontodoc.subjects.schemes import areas

MAX_BARS = 50
ROW = 26  # between the names of a co-author graph
WIDTH = 760


class Bar(NamedTuple):
    """Papers of the years from `first` to `last`. `height` is a share of the tallest bar's."""

    first: int
    last: int
    papers: int
    height: float
    labelled: bool


class Node(NamedTuple):
    person: Agent
    papers: int
    x: float
    y: float
    radius: float
    is_left: bool


class Edge(NamedTuple):
    path: str
    width: float
    label: str


class Graph(NamedTuple):
    width: int
    height: int
    nodes: list[Node]
    edges: list[Edge]


def year_bars(facets: list[Facet], labels: int, span: Iterable[int] = ()) -> list[Bar]:
    """A bar for every year, or for every few when there are many. Charts with the same `span` share their axis."""
    if not (counts := {int(facet.value): facet.count for facet in facets}):
        return []
    years = {*counts, *span}
    first, last = min(years), max(years)
    step = _round_step((last - first + 1) / MAX_BARS)
    starts = range(first // step * step, last + 1, step)
    sums = [sum(counts.get(year, 0) for year in range(start, start + step)) for start in starts]
    every = step * _round_step(len(starts) / labels)
    return [
        Bar(start, start + step - 1, papers, papers / max(sums), start % every == 0)
        for start, papers in zip(starts, sums, strict=True)
    ]


def second_level(subjects: list[Facet]) -> list[Facet]:
    """Areas such as H.3: specific enough to say something, and none of them counted within another."""
    return [facet for facet in subjects if facet.value in areas() and facet.value.count(".") == 1]


def _round_step(least: float) -> int:
    return next(step for step in (1, 2, 5, 10, 20, 50, 100) if step >= least)


def coauthor_graph(coauthors: Coauthors) -> Graph:
    """People on a ring, co-authors next to each other. Rows are evenly spaced, so that names never overlap."""
    order = _neighbourly_order(coauthors)
    rows = math.ceil(len(order) / 2)
    height = max(rows * ROW, 120) + ROW
    most = max(papers for _, papers in coauthors.people) or 1
    nodes = {}
    for place, position in enumerate(order):
        is_left = place >= rows
        level = 2 * ((2 * rows - 1 - place if is_left else place) + 0.5) / rows - 1
        across = math.sqrt(1 - level**2) * min(height * 0.55, 170) * (-1 if is_left else 1)
        person, papers = coauthors.people[position]
        x, y = round(WIDTH / 2 + across, 1), round(height / 2 + level * (height - ROW) / 2, 1)
        nodes[position] = Node(person, papers, x, y, round(3 + 6 * math.sqrt(papers / most), 1), is_left)
    heaviest = max(coauthors.pairs.values(), default=1)
    edges = [_edge(nodes[a], nodes[b], papers, heaviest, height) for (a, b), papers in coauthors.pairs.items()]
    return Graph(WIDTH, height, list(nodes.values()), edges)


def _edge(one: Node, other: Node, papers: int, heaviest: int, height: int) -> Edge:
    bend = f"{(one.x + other.x + WIDTH) / 4:.0f} {(one.y + other.y + height) / 4:.0f}"  # halfway to the centre
    label = f"{one.person.name} and {other.person.name}: {papers}"
    return Edge(f"M{one.x} {one.y}Q{bend} {other.x} {other.y}", round(0.8 + 2.4 * papers / max(heaviest, 3), 1), label)


def _neighbourly_order(coauthors: Coauthors) -> list[int]:
    """From the first person, always on to the closest co-author not yet placed."""
    order, left = [0], list(range(1, len(coauthors.people)))
    while left:
        latest = order[::-1]
        order.append(max(left, key=lambda b: [coauthors.pairs.get((min(a, b), max(a, b)), 0) for a in latest]))
        left.remove(order[-1])
    return order
