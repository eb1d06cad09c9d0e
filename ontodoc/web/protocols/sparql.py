"""The SPARQL 1.1 Protocol, read-only, and the page for writing and running queries."""

from fastapi import APIRouter, HTTPException, Response
from starlette.datastructures import ImmutableMultiDict

from ontodoc.errors import InputError, NotFoundError, OntoDocError
from ontodoc.graph.query import results
from ontodoc.graph.query.running import QueryLimitError
from ontodoc.graph.query.stored import StoredQuery
from ontodoc.web.visit import Reader, Visit, attachment, is_browser, preferences

router = APIRouter()

MOST_ROWS = 200  # on a page
PAGE_BYTES = 8 << 20
_FORMATS = results.RESULT_FORMATS | results.RDF_FORMATS
_OFFERED = [(format_.media_type.partition(";")[0], name) for name, format_ in _FORMATS.items()] + [
    *(("application/json", "json"), ("application/json", "jsonld")),
    *(("application/xml", "xml"), ("application/xml", "rdfxml"), ("text/plain", "ntriples")),
]
_SUFFIXES = {format_.media_type: format_.file_extension for format_ in _FORMATS.values()}
_RDFLIB_DEFAULT = "urn:x-rdflib:default"
_EXAMPLE = """SELECT ?title ?year ?paper
WHERE {
  ?paper a od:Document ; dcterms:title ?title .
  OPTIONAL { ?paper od:year ?year }
}
LIMIT 20"""


@router.api_route("/sparql", methods=["GET", "POST"])
async def endpoint(visit: Reader) -> Response:
    sent = await _arguments(visit)
    if "update" in sent:
        raise HTTPException(403, "This endpoint only reads.")
    if "query" not in sent and is_browser(visit.request):
        return visit.redirect("/query")
    if len(sent.getlist("query")) != 1:
        raise InputError("send one query, in the parameter 'query'")
    if {*sent.getlist("default-graph-uri"), *sent.getlist("named-graph-uri")} - {"", _RDFLIB_DEFAULT, visit.site.base}:
        raise InputError(f"a library is one graph: name none, or name it {visit.site.base}")
    try:
        media, body = await visit.ask(sent["query"], {}, formats_for(visit, sent.get("format")))
    except NotFoundError:
        raise InputError("the query is not valid SPARQL") from None
    return Response(body, media_type=media, headers={"Vary": "Accept"})


def formats_for(visit: Visit, named: str | None) -> list[str]:
    """By preference. Which of them fits is known only once the query's form is."""
    accepted = preferences(visit.request, dict(_OFFERED))
    formats = [name for media in accepted for offered, name in _OFFERED if offered == media]
    if not (formats := [named, *formats] if named in _FORMATS else formats):
        raise HTTPException(406, f"This endpoint answers in {', '.join(dict(_OFFERED))}.")
    return formats


@router.get("/query")
async def free_query(visit: Reader, query: str = "") -> Response:
    return await _page(visit, None, query, {}, run=bool(query))


@router.get("/query/{name}")
async def stored_query(visit: Reader, name: str) -> Response:
    stored, given = stored_with_parameters(visit, name)
    is_complete = all(parameter.default is not None or given[parameter.name] for parameter in stored.parameters)
    return await _page(visit, stored, name, given, run=is_complete)


def stored_with_parameters(visit: Visit, name: str) -> tuple[StoredQuery, dict[str, str]]:
    if not (stored := visit.library.stored_queries().get(name)):
        raise NotFoundError("there is no stored query of this name")
    return stored, {one.name: visit.request.query_params.get(one.name, "") for one in stored.parameters}


async def iris_found(visit: Visit, query: str) -> list[str]:
    """The resources in the answer to SPARQL, or to a stored query with the parameters in the address."""
    given = stored_with_parameters(visit, query)[1] if query in visit.library.stored_queries() else {}
    return _iris(results.from_json((await visit.ask(query, given, ["json"]))[1]))


def _iris(answer: results.Rows | bool | None) -> list[str]:
    rows = answer if isinstance(answer, list) else []
    return [value for row in rows for value in row.values() if isinstance(value, results.IRI)]


async def _arguments(visit: Visit) -> ImmutableMultiDict[str, str]:
    request = visit.request
    pairs = request.query_params.multi_items()
    if request.method == "POST":
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if kind in ("application/sparql-query", "application/sparql-update"):
            pairs.append((kind.rpartition("-")[2], (await request.body()).decode(errors="replace")))
        elif kind in ("application/x-www-form-urlencoded", "multipart/form-data"):
            pairs += [(name, str(value)) for name, value in (await visit.form()).multi_items()]
        else:
            raise HTTPException(415, "Post a form, or a query as application/sparql-query.")
    return ImmutableMultiDict(pairs)


def _page_limit(stored: StoredQuery | None, given: dict[str, str]) -> dict[str, str]:
    """A query that lists everything need fetch only one row more than a page shows."""
    defaults = {parameter.name: parameter.default for parameter in stored.parameters} if stored else {}
    return {"limit": str(MOST_ROWS + 1)} if (given.get("limit") or defaults.get("limit")) == "all" else {}


async def _page(visit: Visit, stored: StoredQuery | None, query: str, given: dict[str, str], *, run: bool) -> Response:
    if run and (download := visit.request.query_params.get("download")) in _FORMATS:
        media, body = await visit.ask(query, given, [download])
        name = f"{stored.name if stored else 'query'}.{_SUFFIXES[media]}"
        return Response(body, media_type=media, headers=attachment(name))
    answer: results.Rows | bool | None = None
    error: OntoDocError | None = None
    try:
        if run:
            answer = results.from_json(
                (await visit.ask(query, given | _page_limit(stored, given), ["json"], PAGE_BYTES))[1]
            )
    except (InputError, NotFoundError, QueryLimitError) as failure:
        error = failure
    return visit.page(
        "query",
        400 if error else 200,
        queries=visit.library.stored_queries(),
        stored=stored,
        given=given,
        text=stored.text if stored else query or _EXAMPLE,
        answer=answer,
        error=error,
        most=MOST_ROWS,
        has_papers=bool(visit.library.lookup_all(_iris(answer)[:20])),
    )
