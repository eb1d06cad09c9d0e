"""What searches return."""

from itertools import pairwise
from os import PathLike
from typing import TypedDict

from msgspec import Struct

from ontodoc.record import Agent, Paper, Record

Like = Paper | Record | str | PathLike[str]


class Filters(TypedDict, total=False):
    year: int | str | None  # or a span such as "2005-2010"
    area: str | None  # an ACM code or label, with the areas below it, or any subject's IRI
    topic: str | None  # an IRI
    author: str | None  # a name, a surname, or a person's id or IRI
    like: Like | None  # ranks by likeness to it


class Passage(Struct):
    """Some words of a PDF's page. `marks` are the start and the end of each match in `text`."""

    page: int
    text: str
    marks: list[tuple[int, int]]

    def pieces(self) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether it is a match."""
        edges = [0, *(edge for mark in self.marks for edge in mark), len(self.text)]
        return [(self.text[start:end], bool(at % 2)) for at, (start, end) in enumerate(pairwise(edges))]


class Hit(Struct):
    paper: Paper
    score: float
    passage: Passage | None = None


class Facet(Struct):
    """How many of the papers found have a value. Pass `value` back as the filter of the facet's name."""

    value: str
    label: str
    count: int


class Results(Struct):
    """One page of hits out of `total`. Its `facets`, if asked for, are "year", "area", "subject" and "author"."""

    total: int
    hits: list[Hit]
    facets: dict[str, list[Facet]] = {}


class Reviewer(Struct):
    """A person, their latest institution, and their papers that are closest to the one under review."""

    person: Agent
    score: float
    papers: list[Paper]
    institution: str | None = None
