"""The address of each paper, person and other resource, in HTML or RDF as the client asks."""

import io
from contextlib import suppress
from functools import partial
from typing import Any

from anyio import from_thread
from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from ontodoc.errors import NotFoundError
from ontodoc.export import FORMATS
from ontodoc.graph.query import results
from ontodoc.record import Paper, Value
from ontodoc.search.browsing import Reference
from ontodoc.web.pages.head import meta_tags
from ontodoc.web.rendering import path_of
from ontodoc.web.selection import PAGE_SIZE, Page, Selection
from ontodoc.web.visit import Member, Reader, Visit, preferences

router = APIRouter()
fallback_router = APIRouter()  # takes any path, so it comes last

MOST_LINKS = 200  # of one kind, on a paper's page
_OFFERED = {
    "text/html": None,
    **{FORMATS[name].media_type: name for name in results.RDF_FORMATS},
    "application/json": "jsonld",
}
_VARY = {"Vary": "Accept"}
_PARAMETER = "# A resource.\n# $node iri: its IRI\n"
_TRIPLES = f"""{_PARAMETER}CONSTRUCT {{ $node ?p ?o . ?s ?q $node }}
WHERE {{ {{ $node ?p ?o }} UNION {{ SELECT ?s ?q {{ ?s ?q $node }} LIMIT 10000 }} }}"""
_FACTS = f"""{_PARAMETER}SELECT ?property ?value ?inverse (SAMPLE(?name) AS ?label)
WHERE {{
  {{ VALUES (?property ?inverse) {{ (rdfs:label false) (foaf:name false) (rdf:type false) }} $node ?property ?value }}
  UNION {{ SELECT ?property ?value (false AS ?inverse) {{ $node ?property ?value }} LIMIT {MOST_LINKS} }}
  UNION {{ SELECT ?property ?value (true AS ?inverse) {{ ?value ?property $node }} LIMIT {MOST_LINKS} }}
  OPTIONAL {{ ?value ?naming ?name FILTER (?naming IN (dcterms:title, foaf:name, rdfs:label, skos:prefLabel)) }}
}}
GROUP BY ?property ?value ?inverse ORDER BY ?inverse DESC(isLiteral(?value)) DESC(?property) ?label"""


def wanted_rdf(visit: Visit) -> str | None:
    """The RDF format that the client asks for, or None for a page."""
    if (format_ := visit.request.query_params.get("format")) in results.RDF_FORMATS:
        return format_
    if not (accepted := preferences(visit.request, _OFFERED)):
        raise HTTPException(406, f"This address answers in {', '.join(_OFFERED)}.")
    return _OFFERED[accepted[0]]


def describe(visit: Visit, iri: str, format_: str) -> Response:
    media, body = _ask(visit, _TRIPLES, iri, format_)
    return Response(body, media_type=media, headers=_VARY)


def listing(visit: Visit, template: str, selection: Selection, page: int, **values: Any) -> Response:
    """The papers of a person, an area or a topic, with their charts."""
    filters = selection.filters(visit.library)
    found = visit.library.search(limit=PAGE_SIZE, offset=(page - 1) * PAGE_SIZE, facets=True, **filters)
    coauthors = visit.library.coauthors(facet.value for facet in found.facets["author"])
    return visit.page(template, found=found, filters=selection.parameters(), coauthors=coauthors, page=page, **values)


@router.get("/paper/{id_}")
def paper(visit: Reader, id_: str) -> Response:
    found = visit.paper(id_)
    if found.id != id_:
        return _moved(visit, f"/paper/{found.id}")
    if not (format_ := wanted_rdf(visit)):
        return _paper_page(visit, found)
    if found.state != "live":
        raise NotFoundError("only confirmed papers are in the graph")
    visit.library.export(format_, rdf := io.BytesIO(), papers=[found])
    return Response(rdf.getvalue(), media_type=FORMATS[format_].media_type, headers=_VARY)


@router.get("/paper/{id_}/pdf")
def pdf(visit: Member, id_: str) -> Response:
    found = visit.paper(id_)
    if not (path := visit.library.pdf_path(found)):
        raise NotFoundError("the library holds no PDF of this paper")
    headers = {
        "Content-Disposition": f'inline; filename="{found.id}.pdf"',
        "Content-Security-Policy": "frame-ancestors 'none'",  # the pages' policy would stop a browser's own viewer
    }
    return FileResponse(path, 200, headers, "application/pdf")


@router.get("/paper/{id_}/reviewers")
def reviewers(visit: Reader, id_: str) -> Response:
    found = visit.paper(id_)
    return visit.page("reviewers", paper=found, reviewers=visit.library.reviewers(found))


@router.get("/work/{id_}")
def work(visit: Reader, id_: str, page: Page = 1) -> Response:
    try:
        cited = visit.library.work(id_, PAGE_SIZE, (page - 1) * PAGE_SIZE)
    except NotFoundError:  # one that a record only names is known to the graph alone
        return other(visit)
    if cited.paper or cited.work.id != id_:
        return _moved(visit, f"/paper/{cited.paper.id}" if cited.paper else f"/work/{cited.work.id}")
    if format_ := wanted_rdf(visit):
        return describe(visit, cited.work.iri, format_)
    return visit.page("work", cited=cited, page=page)


@router.get("/person/{id_}")
@router.get("/organization/{id_}")
def agent(visit: Reader, id_: str, page: Page = 1) -> Response:
    try:
        return _agent(visit, id_, page)
    except NotFoundError:  # contributors and rights holders are known to the graph alone
        return other(visit)


@router.get("/resource")
def resource(visit: Reader, iri: str, page: Page = 1) -> Response:
    """For what keeps an IRI from elsewhere."""
    with suppress(NotFoundError):
        return _moved(visit, f"/paper/{visit.paper(iri).id}")
    with suppress(NotFoundError):
        return _agent(visit, iri, page)
    return _node(visit, iri)


@fallback_router.get("/{kind}/{name:path}")
def other(visit: Reader) -> Response:
    return _node(visit, visit.site.base + visit.request.scope["path"].lstrip("/"))


def _paper_page(visit: Visit, paper: Paper) -> Response:
    entries = visit.library.references(paper)
    terms = paper.record.terms | {"references": _references(entries, paper)}
    links = (value.iri for values in terms.values() for value in values[:MOST_LINKS] if value.iri)
    return visit.page(
        "paper",
        paper=paper,
        terms=terms,
        works={entry.work.iri: entry for entry in entries if entry.work},
        tags=meta_tags(paper) if paper.state == "live" else [],
        linked=visit.library.lookup_all(links),
        most=MOST_LINKS,
        similar=[hit.paper for hit in visit.library.search(like=paper, limit=5).hits],
        claims=visit.library.claims(paper) if visit.user else [],
        has_pdf=bool(visit.user and visit.library.pdf_path(paper)),
    )


def _references(entries: list[Reference], paper: Paper) -> list[Value]:
    """The printed list in its order, then what other sources add to it."""
    printed = [Value(entry.text, iri=cited.iri if (cited := entry.paper or entry.work) else None) for entry in entries]
    known = {part for value in printed for part in (value.text, value.iri)}
    return printed + [
        value for value in paper.record.terms.get("references", []) if (value.iri or value.text) not in known
    ]


def _agent(visit: Visit, id_or_iri: str, page: int) -> Response:
    profile = visit.library.profile(id_or_iri, PAGE_SIZE, (page - 1) * PAGE_SIZE)
    iri = profile.agent.iri
    if id_or_iri not in (iri, iri.rpartition("/")[2]):
        return _moved(visit, path_of(visit.site, iri))
    if format_ := wanted_rdf(visit):
        return describe(visit, iri, format_)
    if profile.agent.is_organization:
        return visit.page("organization", profile=profile, page=page)
    return listing(visit, "person", Selection(author=iri), page, profile=profile)


def _node(visit: Visit, iri: str) -> Response:
    if not (facts := results.from_json(_ask(visit, _FACTS, iri, "json")[1])):
        raise NotFoundError("this library knows nothing at this address")
    if format_ := wanted_rdf(visit):
        return describe(visit, iri, format_)
    return visit.page("resource", iri=iri, facts=facts, most=MOST_LINKS)


def _ask(visit: Visit, query: str, iri: str, format_: str) -> tuple[str, bytes]:
    return from_thread.run(partial(visit.ask, lane="describe"), query, {"node": iri}, [format_])


def _moved(visit: Visit, path: str) -> Response:
    """Not for good, since a merge can be undone."""
    query = visit.request.url.query if visit.request.scope["path"] != "/resource" else ""
    return visit.redirect(path + (("&" if "?" in path else "?") + query if query else ""), 302)
