"""Running a search: filters, a page of hits, and facets."""

import re
from collections.abc import Collection

from tantivy import Query, Searcher

from ontodoc.errors import InputError
from ontodoc.graph.vocabulary import AREA
from ontodoc.ledger import Ledger
from ontodoc.normalize.names import parse_name
from ontodoc.resolve.agents.personal_names import parse
from ontodoc.search import queries
from ontodoc.search.documents import byline_terms, terms
from ontodoc.search.passages import best_passage
from ontodoc.search.results import Facet, Hit
from ontodoc.subjects.schemes import areas, codes_named

FACETS = {"year": "year", "area": "area", "subject": "area", "author": "author"}  # and the fields that they count
AUTHORS = 24
_YEARS = re.compile(r"(\d{4})?\s*(-|–|\.\.|:|to)?\s*(\d{4})?")


def year_filter(year: int | str) -> Query:
    """A year, or a span such as "2005-2010", "2005-" or "-2010"."""
    match = _YEARS.fullmatch(str(year).strip())
    if not match or not (match[1] or match[3]):
        raise InputError(f"'{year}' is not a year or a span such as 2005-2010, 2005- or -2010")
    first, last = (int(end) if end else None for end in (match[1], match[3] if match[2] or match[3] else match[1]))
    return queries.between(*sorted((first, last))) if first and last else queries.between(first, last)


def area_filter(area: str) -> list[str]:
    """The terms for an ACM code or label, or for the IRI of any subject."""
    if codes := codes_named(area.removeprefix(AREA)):
        return codes
    if "://" in area:
        return [area]
    raise InputError(f"'{area}' is not an ACM area such as H.3.3 or 'Database Management'")


def author_filter(ledger: Ledger, author: str) -> Query:
    """One person by id or IRI, or everyone whom a surname or a name fits."""
    if agent := ledger.agents.with_iri(author):
        return queries.term("author", agent.iri)
    name = parse_name(author)
    given, (surname, initial, whole) = parse(name.name).given, byline_terms(name.name)
    term = queries.term("byline", surname if not given else initial if len(given[0]) == 1 else whole)
    words = terms(author, "names")  # as printed: a group's name, or a compound surname
    return queries.any_of([term, *([queries.phrase("names", words)] if len(words) > 1 else [])])


def ranked(
    searcher: Searcher, query: Query, limit: int, offset: int = 0, *, newest: bool = False
) -> tuple[dict[int, float], int]:
    """The scores of one page of papers by their numbers, best first, and how many match in all."""
    limit, offset = (max(0, min(count, searcher.num_docs)) for count in (limit, offset))
    found = searcher.search(query, limit or 1, True, "year" if newest else None, offset)
    page = found.hits[:limit]
    numbers = searcher.fast_field_values("number", [address for _, address in page])
    scores = {int(number or 0): 0.0 if newest else score for number, (score, _) in zip(numbers, page, strict=True)}
    return scores, found.count  # type: ignore[attr-defined]  # missing from Tantivy's stubs


def hits(ledger: Ledger, scores: dict[int, float], words: str = "") -> list[Hit]:
    """The ledger has the last word on what is live, since the index may lag behind a busy writer.

    With `words`, each hit has the passage of its PDF that shows them.
    """
    live = {number: paper for number, paper in ledger.records.by_number(scores).items() if paper.state == "live"}
    passages = {number: best_passage(ledger.texts.of_paper(number), words) for number in live if words.strip()}
    return [Hit(live[number], score, passages.get(number)) for number, score in scores.items() if number in live]


def facets(
    ledger: Ledger, searcher: Searcher, query: Query, names: Collection[str], area: str | None
) -> dict[str, list[Facet]]:
    """Of these, the ones named: every year, the areas just below the chosen one, every subject, the top authors."""
    fields = {FACETS[name] for name in names}
    request = {field: {"terms": {"field": field, "size": AUTHORS if field == "author" else 10_000}} for field in fields}
    counts = {
        field: {bucket["key"]: bucket["doc_count"] for bucket in found["buckets"]}
        for field, found in searcher.aggregate(query, request).items()
    }
    years, subject_counts, people = (counts.get(field, {}) for field in ("year", "area", "author"))
    subjects = [
        Facet(term, areas()[term].label if term in areas() else term, count) for term, count in subject_counts.items()
    ]
    parents: list[str | None] = [*area_filter(area)] if area else [None]
    made = {
        "year": [Facet(str(int(year)), str(int(year)), years[year]) for year in sorted(years, reverse=True)],
        "area": [facet for facet in subjects if facet.value in areas() and areas()[facet.value].parent in parents],
        "subject": subjects,
        "author": [Facet(who.iri, who.name, n) for iri, n in people.items() if (who := ledger.agents.with_iri(iri))],
    }
    return {name: made[name] for name in names}
