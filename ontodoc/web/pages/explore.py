"""The overview, the search, and the pages of areas and topics."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from ontodoc.errors import InputError, NotFoundError
from ontodoc.graph.vocabulary import AREA
from ontodoc.subjects.schemes import area_subject, areas
from ontodoc.topics.run import Topic
from ontodoc.web import jobs
from ontodoc.web.pages.resources import describe, listing, wanted_rdf
from ontodoc.web.selection import PAGE_SIZE, Page, Selected, Selection
from ontodoc.web.visit import Member, Reader, Visit

router = APIRouter()


@router.get("/")
def overview(visit: Reader) -> Response:
    found = visit.library.search(limit=5, facets=True)
    coauthors = visit.library.coauthors(facet.value for facet in found.facets["author"])
    return visit.page("overview", found=found, coauthors=coauthors)


@router.get("/search")
def search(visit: Reader, selection: Selected, page: Page = 1, newest: bool = False) -> Response:
    filters = selection.filters(visit.library)
    offset = (page - 1) * PAGE_SIZE
    found = visit.library.search(selection.q, limit=PAGE_SIZE, offset=offset, newest=newest, facets=True, **filters)
    labels = {facet.value: facet.label for facet in found.facets["author"]}
    labels |= {str(topic.iri): topic.name for topic in _topics(visit)}
    labels |= {selection.like: f"Like “{visit.paper(selection.like).record.title}”"} if selection.like else {}
    return visit.page("search", selection=selection, found=found, page=page, labels=labels, newest=newest)


@router.get("/areas")
def all_areas(visit: Reader) -> Response:
    facets = visit.library.search(limit=0, facets=["subject"]).facets["subject"]
    return visit.page("areas", counts={facet.value: facet.count for facet in facets})


@router.get("/area/{code}")
def area(visit: Reader, code: str, page: Page = 1) -> Response:
    if not (subject := area_subject(code)) or not subject.code:
        raise NotFoundError("ACM's classification has no such area")
    if format_ := wanted_rdf(visit):
        return describe(visit, AREA + subject.code, format_)
    return listing(visit, "area", Selection(area=subject.code), page, area=areas()[subject.code])


@router.get("/topics")
def all_topics(visit: Reader, page: Page = 1) -> Response:
    return _topics_page(visit, page)


@router.post("/topics")
async def find_topics(visit: Member, k: Annotated[int | None, Form()] = None) -> Response:
    try:
        await visit.site.delegate(jobs.find_topics, visit.site.folder, k)
    except InputError as error:
        return await visit.site.run("query", _topics_page, visit, 1, error)
    return visit.redirect("/topics")


@router.get("/topics/{run}/{number}")
def topic(visit: Reader, run: str, number: int, page: Page = 1) -> Response:
    iri = f"{visit.site.base}topics/{run}/{number}"
    if not (found := next((topic for topic in _topics(visit) if topic.iri == iri), None)):
        raise NotFoundError("there is no such topic; a later run may have replaced it")
    if format_ := wanted_rdf(visit):
        return describe(visit, iri, format_)
    return listing(visit, "topic", Selection(topic=iri), page, topic=found)


def _topics(visit: Visit) -> list[Topic]:
    run = visit.library.topics(with_papers=False)
    return run.topics if run else []


def _topics_page(visit: Visit, page: int, error: Exception | None = None) -> Response:
    run = visit.library.topics(with_papers=False)
    shown = run.topics[(page - 1) * PAGE_SIZE : page * PAGE_SIZE] if run else []
    topics = [(topic, visit.library.search(limit=0, facets=["year", "subject"], topic=topic.iri)) for topic in shown]
    years = [int(facet.value) for _, found in topics for facet in found.facets["year"]]
    return visit.page("topics", 400 if error else 200, run=run, topics=topics, span=years, page=page, error=error)
