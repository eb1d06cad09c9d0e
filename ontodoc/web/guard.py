"""What every request passes first, and what every response carries."""

from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontodoc.web.site import ENVELOPE, MAX_BODY, Site

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
READ_ONLY = ("/sparql", "/oai")  # these take a POST, and change nothing


def host_name(headers: Headers) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{headers.get('host', '')}").hostname or ""
    return ""


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self.app, self.site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if scope["method"] == "HEAD":
            scope = {**scope, "method": "GET"}  # the server drops the body
        for_all = self.site.public and scope["path"] in READ_ONLY

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (HEADERS | ({"Access-Control-Allow-Origin": "*"} if for_all else {})).items():
                    headers.setdefault(name, value)
            await send(message)

        headers, app = Headers(scope=scope), self.app
        if not self.site.answers_to(host_name(headers)):
            app = PlainTextResponse("This server does not answer to that host name: start it with --url.\n", 400)
        elif scope["method"] != "GET" and not for_all and self._is_from_another_site(headers):
            app = PlainTextResponse("A page of another site may not send this request.\n", 403)
        elif int(headers.get("content-length", 0)) > max(self.site.max_upload + ENVELOPE, MAX_BODY):
            app = PlainTextResponse(f"An upload may have up to {self.site.max_upload / 1e6:g} MB.\n", 413)
        return await app(scope, receive, send_with_headers)

    def _is_from_another_site(self, headers: Headers) -> bool:
        """Browsers say where a request comes from. Other clients say nothing, and no page can drive them."""
        if fetch_site := headers.get("sec-fetch-site"):
            return fetch_site not in ("same-origin", "none")
        origin = headers.get("origin")
        ours = (headers["host"], urlsplit(self.site.url or "").netloc or None)
        return origin is not None and origin.partition("://")[2] not in ours
