"""Running a search: filters, a page of hits, and facets."""

import re

from tantivy import Query, Searcher

from ontodoc.errors import InputError
from ontodoc.ledger import Ledger
from ontodoc.normalize.names import parse_name
from ontodoc.normalize.text import fold
from ontodoc.resolve.personal_names import parse
from ontodoc.resolve.roster import agent_by_iri
from ontodoc.search import queries
from ontodoc.search.documents import byline_terms, terms
from ontodoc.search.results import Facet, Hit
from ontodoc.subjects.schemes import AREA_IRI, area_subject, areas

AUTHOR_FACETS = 24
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
    if subject := area_subject(area.removeprefix(AREA_IRI)):
        return [str(subject.code)]
    if "://" in area:
        return [area]
    if codes := [code for code, node in areas().items() if fold(node.label) == fold(area)]:
        return codes
    raise InputError(f"'{area}' is not an ACM area such as H.3.3 or 'Database Management'")


def author_filter(ledger: Ledger, author: str) -> Query:
    """One person by id or IRI, or everyone whom a surname or a name fits."""
    if agent := agent_by_iri(ledger, author):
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


def hits(ledger: Ledger, scores: dict[int, float]) -> list[Hit]:
    """The ledger has the last word on what is live, since the index may lag behind a busy writer."""
    live = {number: paper for number, paper in ledger.papers_by_number(scores).items() if paper.state == "live"}
    return [Hit(live[number], score) for number, score in scores.items() if number in live]


def facets(ledger: Ledger, searcher: Searcher, query: Query, area: str | None) -> dict[str, list[Facet]]:
    """Every year, the areas just below the chosen one, every subject, and the most frequent authors."""
    sizes = {"year": 1000, "area": 5000, "author": AUTHOR_FACETS}
    found = searcher.aggregate(
        query, {field: {"terms": {"field": field, "size": size}} for field, size in sizes.items()}
    )
    year, codes, people = ({b["key"]: b["doc_count"] for b in found[field]["buckets"]} for field in sizes)
    parents = area_filter(area) if area else [None]
    below = {code: areas()[code].label for code in codes if code in areas() and areas()[code].parent in parents}
    authors = [(agent, count) for iri, count in people.items() if (agent := agent_by_iri(ledger, iri))]
    return {
        "year": [Facet(str(int(value)), str(int(value)), year[value]) for value in sorted(year, reverse=True)],
        "area": [Facet(code, label, codes[code]) for code, label in below.items()],
        "subject": [
            Facet(term, areas()[term].label if term in areas() else term, count) for term, count in codes.items()
        ],
        "author": [Facet(agent.iri, agent.name, count) for agent, count in authors],
    }
