"""The application: its routes, its limits, and how its errors are told."""

import logging
from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ontodoc.errors import ConflictError, InputError, NotFoundError, OntoDocError
from ontodoc.graph.query.running import QueryLimitError
from ontodoc.normalize.text import clean
from ontodoc.web.api import routes as api
from ontodoc.web.guard import READ_ONLY
from ontodoc.web.openapi import description
from ontodoc.web.pages import accounts, duplicates, explore, resources, review
from ontodoc.web.protocols import grobid, oai, sparql
from ontodoc.web.rendering import STATIC, render
from ontodoc.web.site import ENVELOPE, MAX_BODY, Site
from ontodoc.web.visit import Reader, is_browser

_STATUSES = {InputError: 400, NotFoundError: 404, ConflictError: 409, QueryLimitError: 400}

manual = APIRouter()


@manual.get("/openapi.json")
def openapi(visit: Reader) -> Response:
    return JSONResponse(description(visit.request.app, visit.address))


@manual.get("/api")
def api_page(visit: Reader) -> Response:
    return visit.page("api", address=visit.address, paths=description(visit.request.app, visit.address)["paths"])


class _Static(StaticFiles):
    """Pages name each file with its checksum, so browsers may keep it."""

    def file_response(self, *arguments, **options) -> Response:  # type: ignore[no-untyped-def]
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "max-age=31536000"
        return response


def create_app(site: Site) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False, max_body_size=MAX_BODY)
    app.state.site = site
    app.mount("/static", _Static(directory=STATIC))
    for router in (api.upload_router, grobid.router):
        app.include_router(router, max_body_size=site.max_upload + ENVELOPE)
    app.include_router(review.upload_router, include_in_schema=False, max_body_size=site.max_upload + ENVELOPE)
    app.include_router(api.router)
    for pages in (accounts, duplicates, review, explore, resources, sparql, oai):
        app.include_router(pages.router, include_in_schema=False)
    for router in (manual, resources.fallback_router):
        app.include_router(router, include_in_schema=False)
    for kind in (OntoDocError, OSError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _on_error)
    return app


async def _on_error(request: Request, error: Exception) -> Response:
    status, message = _explained(request, error)
    message = clean(message)  # it may quote what was sent
    path, headers = request.scope["path"], dict(getattr(error, "headers", None) or {})
    if status == 401 and is_browser(request):
        back = {"next": path + "?" * bool(request.url.query) + request.url.query} if request.method == "GET" else {}
        return RedirectResponse(f"{request.app.state.site.root}/signin?{urlencode(back)}", 303)
    if status == 401:
        headers["WWW-Authenticate"] = 'Basic realm="OntoDoc"' if path in READ_ONLY else "Bearer"
    if is_browser(request):
        response: Response = render(request, "error", status, heading=HTTPStatus(status).phrase, message=message)
    elif path.startswith("/api/"):
        response = JSONResponse({"detail": message}, status)
    else:
        response = PlainTextResponse(f"{message}\n", status)
    response.headers.update(headers)
    return response


def _explained(request: Request, error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:5])
    if status := next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), None):
        return status, str(error)
    logging.getLogger(__name__).error("%s %r: %s", request.method, request.scope["path"], error)
    is_member = getattr(getattr(request.state, "visit", None), "user", None)
    return 500, str(error) if is_member else "the library cannot answer now"  # such messages name local paths
