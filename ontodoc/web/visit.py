"""One request: who sent it, what they may do, and the answers that routes give them."""

import hmac
from base64 import b64decode
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from mimeparse import quality
from starlette.datastructures import FormData

from ontodoc.ledger.tables.accounts import PREFIX
from ontodoc.library import Library
from ontodoc.record import Paper
from ontodoc.web.rendering import render
from ontodoc.web.site import MAX_BODY, Lane, Site

MAX_FIELDS = 50_000  # a byline can have thousands of names


def preferences(request: Request, offered: Iterable[str]) -> list[str]:
    """The media types that the client accepts, best first. Among equals, the order offered stands."""
    accept = request.headers.get("accept") or "*/*"
    try:
        ranks = {media: (quality(media, accept), media in accept) for media in offered}
    except ValueError:
        return list(offered)
    return sorted((media for media, rank in ranks.items() if rank[0]), key=ranks.__getitem__, reverse=True)


def is_browser(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}


@dataclass
class Visit:
    """`user` is None for the public, whose `library` gives only what anyone may see.

    `csrf` is set when a cookie signed them in, and their forms must carry it.
    """

    request: Request
    site: Site
    library: Library
    user: str | None = None
    csrf: str | None = None

    def paper(self, id_: str) -> Paper:
        return self.library.lookup(id_, private=bool(self.user))

    async def ask(
        self, query: str, given: dict[str, str], formats: list[str], max_bytes: int = 0, lane: Lane = "query"
    ) -> tuple[str, bytes]:
        """A query's answer and its media type, within the site's limits."""
        limits: dict[str, Any] = {"timeout": self.site.query_seconds, "max_bytes": max_bytes or self.site.max_answer}
        return await self.site.run(lane, partial(self.library.query_document, format=formats, **limits), query, given)

    async def form(self) -> FormData:
        return await self.request.form(max_fields=MAX_FIELDS, max_part_size=MAX_BODY)

    def page(self, template: str, status: int = 200, **values: Any) -> HTMLResponse:
        if self.user:
            values["waiting"] = self.library.count_waiting()
            if "done" in (given := self.request.query_params) and "paper" in given:
                values["acted_on"] = self.paper(given["paper"])  # for the notice that follows an action
        return render(self.request, template, status, **values)

    def redirect(self, path: str, status: int = 303, **parameters: Any) -> RedirectResponse:
        query = urlencode({name: value for name, value in parameters.items() if value is not None})
        return RedirectResponse(self.site.root + path + (f"?{query}" if query else ""), status)

    @property
    def address(self) -> str:
        """Where visitors reach the site, with no slash at the end."""
        return (self.site.url or str(self.request.base_url)).rstrip("/")


async def anyone(request: Request) -> AsyncIterator[Visit]:
    site: Site = request.app.state.site
    with site.library() as library:
        visit = request.state.visit = Visit(request, site, library)
        if token := _token(request):
            visit.user = library.users.holder("token", token)
            if not visit.user:
                raise HTTPException(401, "This API token is not valid.")
        elif (session := request.cookies.get(site.cookie)) and (user := library.users.holder("session", session)):
            visit.user, visit.csrf = user, hmac.new(session.encode(), b"csrf", "sha256").hexdigest()
        library.set_public(not visit.user)
        yield visit


Anyone = Annotated[Visit, Depends(anyone)]


async def reader(visit: Anyone) -> Visit:
    if not (visit.user or visit.site.public):
        raise HTTPException(401, "Sign in, or send an API token.")
    return visit


async def member(visit: Anyone) -> Visit:
    if not visit.user:
        raise HTTPException(401, "Sign in, or send an API token.")
    if visit.csrf and visit.request.method != "GET":
        sent = visit.request.headers.get("x-csrf-token") or (await visit.form()).get("csrf")
        if not hmac.compare_digest(str(sent).encode(), visit.csrf.encode()):
            raise HTTPException(403, "This form is from an earlier session. Load its page again.")
    return visit


Reader = Annotated[Visit, Depends(reader)]
Member = Annotated[Visit, Depends(member)]


async def posted(visit: Member) -> FormData:
    return await visit.form()


Posted = Annotated[FormData, Depends(posted)]


def _token(request: Request) -> str | None:
    """A bearer token, or Basic's password, since that is all that many SPARQL and OAI-PMH clients can send."""
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            password = b64decode(credentials).decode().partition(":")[2]
            return password if password.startswith(PREFIX) else None  # a proxy in front may have a sign-in of its own
    return credentials.strip() if scheme.lower() == "bearer" else None
