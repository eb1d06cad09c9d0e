"""GROBID's services, so that its clients switch by changing a URL. They neither read nor change the library."""

from collections.abc import Callable
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.datastructures import FormData, UploadFile

from ontodoc import workers
from ontodoc.errors import InputError, MissingExtraError, NoTextError
from ontodoc.export import grobid
from ontodoc.export.grobid import BIBTEX, TEI, Options
from ontodoc.web.guard import host_name
from ontodoc.web.openapi import files, texts
from ontodoc.web.rendering import VERSION
from ontodoc.web.site import Site, is_loopback
from ontodoc.web.visit import anyone, member, preferences

router = APIRouter(prefix="/api")

MAX_CITATIONS = 20_000  # in one request

Service = Callable[[Any, Options], bytes]


async def local_or_member(request: Request) -> Site:
    """No sign-in is needed on loopback, unless a proxy may have brought the request there."""
    site: Site = request.app.state.site
    is_proxied = site.url or "x-forwarded-for" in request.headers or "forwarded" in request.headers
    if is_proxied or not (is_loopback(site.host) and is_loopback(host_name(request.headers))):
        async with asynccontextmanager(anyone)(request) as visit:
            await member(visit)
    return site


Allowed = Annotated[Site, Depends(local_or_member)]


@router.get("/isalive", response_class=PlainTextResponse)
async def is_alive() -> str:
    """Whether the server is up."""
    return "true"


@router.get("/version")
async def version() -> dict[str, str]:
    """OntoDoc's version."""
    return {"version": VERSION, "revision": "ontodoc"}


@router.put("/processHeaderDocument", include_in_schema=False)
@router.post("/processHeaderDocument", response_class=Response, openapi_extra=files("input"))
async def process_header(request: Request, site: Allowed) -> Response:
    """Read the header of the PDF in the part `input`: as TEI, or as BibTeX if Accept prefers it."""
    return await _of_pdf(request, site, grobid.header)


@router.put("/processFulltextDocument", include_in_schema=False)
@router.post("/processFulltextDocument", response_class=Response, openapi_extra=files("input"))
async def process_full_text(request: Request, site: Allowed) -> Response:
    """Read the header, the body and the references of the PDF in the part `input`, as TEI."""
    return await _of_pdf(request, site, grobid.full_text, (TEI,))


@router.put("/processReferences", include_in_schema=False)
@router.post("/processReferences", response_class=Response, openapi_extra=files("input"))
async def process_references(request: Request, site: Allowed) -> Response:
    """Read the references of the PDF in the part `input`: as TEI, or as BibTeX if Accept prefers it."""
    return await _of_pdf(request, site, grobid.references)


@router.put("/processCitation", include_in_schema=False)
@router.post("/processCitation", response_class=Response, openapi_extra=texts("citations"))
async def process_citation(request: Request, site: Allowed) -> Response:
    """Parse the reference in the field `citations`."""
    return await _of_citations(request, site, grobid.citation)


@router.put("/processCitationList", include_in_schema=False)
@router.post("/processCitationList", response_class=Response, openapi_extra=texts("citations"))
async def process_citation_list(request: Request, site: Allowed) -> Response:
    """Parse a reference from each field called `citations`."""
    return await _of_citations(request, site, grobid.citation_list)


async def _of_pdf(request: Request, site: Site, service: Service, offered: tuple[str, ...] = (TEI, BIBTEX)) -> Response:
    async with request.form() as form:
        if not isinstance(pdf := form.get("input"), UploadFile):
            return PlainTextResponse("[BAD_INPUT_DATA] The PDF belongs in a file part called 'input'.", 400)
        return await _answer(site, service, pdf.file.read, _options(request, form, offered))


async def _of_citations(request: Request, site: Site, service: Service) -> Response:
    async with request.form(max_fields=MAX_CITATIONS) as form:
        if not (given := [text for text in form.getlist("citations") if isinstance(text, str)]):
            return PlainTextResponse("[BAD_INPUT_DATA] Each reference belongs in a field called 'citations'.", 400)
        return await _answer(site, service, lambda: given, _options(request, form, (TEI, BIBTEX)))


def _options(request: Request, form: FormData, offered: tuple[str, ...]) -> Options:
    flags = (str(form.get(name)).lower() in ("1", "true") for name in ("includeRawAffiliations", "includeRawCitations"))
    return Options(next(iter(preferences(request, offered)), TEI), *flags)


async def _answer(site: Site, service: Service, read: Callable[[], Any], options: Options) -> Response:
    try:
        body = await site.run("reading", lambda: workers.run(service, read(), options))
    except HTTPException:
        raise
    except Exception as error:  # GROBID tells every fault of a file this way, and so its clients expect it
        return PlainTextResponse(f"[{_code(error)}] {error}", 500)
    return Response(body, media_type=f"{options.media}; charset=UTF-8") if body else Response(status_code=204)


def _code(error: Exception) -> str:
    if isinstance(error, NoTextError | MissingExtraError):  # a scan needs the OCR extra
        return "NO_BLOCKS"
    if isinstance(error, InputError):
        return "BAD_INPUT_DATA"
    return "TIMEOUT" if isinstance(error, workers.TimeLimitError) else "GENERAL"
