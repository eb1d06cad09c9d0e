"""GROBID's header service, so that its clients switch by changing a URL. It neither reads nor changes the library."""

from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.datastructures import UploadFile

from ontodoc import workers
from ontodoc.errors import InputError, MissingExtraError, NoTextError
from ontodoc.web.guard import host_name
from ontodoc.web.jobs import BIBTEX, TEI, header_document
from ontodoc.web.openapi import files
from ontodoc.web.rendering import VERSION
from ontodoc.web.site import Site, is_loopback
from ontodoc.web.visit import anyone, member, preferences

router = APIRouter(prefix="/api")


async def local_or_member(request: Request) -> Site:
    """No sign-in is needed on loopback, unless a proxy may have brought the request there."""
    site: Site = request.app.state.site
    is_proxied = site.url or "x-forwarded-for" in request.headers or "forwarded" in request.headers
    if is_proxied or not (is_loopback(site.host) and is_loopback(host_name(request.headers))):
        async with asynccontextmanager(anyone)(request) as visit:
            await member(visit)
    return site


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
async def process_header(request: Request, site: Annotated[Site, Depends(local_or_member)]) -> Response:
    """Read the header of the PDF in the part `input`: as TEI, or as BibTeX if Accept prefers it."""
    async with request.form() as form:
        if not isinstance(pdf := form.get("input"), UploadFile):
            return PlainTextResponse("[BAD_INPUT_DATA] The PDF belongs in a file part called 'input'.", 400)
        media = next(iter(preferences(request, (TEI, BIBTEX))), TEI)
        raw = str(form.get("includeRawAffiliations")).lower() in ("1", "true")
        try:
            body = await site.run("reading", lambda: workers.run(header_document, pdf.file.read(), media, raw))
        except HTTPException:
            raise
        except Exception as error:  # GROBID tells every fault of a file this way, and so its clients expect it
            return PlainTextResponse(f"[{_code(error)}] {error}", 500)
    return Response(body, media_type=f"{media}; charset=UTF-8") if body else Response(status_code=204)


def _code(error: Exception) -> str:
    if isinstance(error, NoTextError | MissingExtraError):  # a scan needs the OCR extra
        return "NO_BLOCKS"
    if isinstance(error, InputError):
        return "BAD_INPUT_DATA"
    return "TIMEOUT" if isinstance(error, workers.TimeLimitError) else "GENERAL"
