"""Fetching: named, paced, patient, bounded in size and time, and never steered to a private address."""

import email.utils
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple, Self

import httpx
from protego import Protego

from harvest.addresses import is_on_site, is_private, resolves_to_private, web_address
from harvest.entry import HarvestError
from harvest.pages.page import Page, decode_page
from harvest.pages.refusal import BotWallError, is_bot_wall
from harvest.text import without_session

PRODUCT = "OntoDoc"  # by which alone a robots.txt names this crawler
AGENT = f"{PRODUCT}/0.1 (scholarly metadata harvester)"
# Protego takes a group for "Onto" to be ours too.
_OTHER_AGENT = re.compile(
    rf"^[ \t]*user-agent[ \t]*:(?![ \t]*(?:\*|{PRODUCT}(?![\w-]))).*", re.IGNORECASE | re.MULTILINE
)
_PASSING = (408, 429, 500, 502, 503, 504)


class Limits(NamedTuple):
    bytes: int = 50_000_000
    pdf_bytes: int = 200_000_000
    silence: float = 60  # seconds without a byte
    seconds: float = 300  # for a whole response
    redirects: int = 10
    waits: tuple[float, ...] = (1, 3, 9)  # before each new attempt
    longest_wait: float = 600  # that a server may ask for


class UnavailableError(HarvestError):
    """The server kept failing."""


class GoAwayError(HarvestError):
    """The server asks to be left alone for longer than a harvest waits."""


class DisallowedError(HarvestError):
    """The crawler chose not to ask for this address."""


class Response(NamedTuple):
    url: str
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def text(self) -> str:
        return decode_page(self.body, httpx.Response(self.status, headers=self.headers).charset_encoding or "")

    @property
    def is_pdf(self) -> bool:
        return b"%PDF-" in self.body[:1024]

    def checked(self) -> Self:
        if self.status >= 300:
            raise HarvestError(f"the server answered {self.status} {httpx.codes.get_reason_phrase(self.status)}")
        return self


class Fetcher:
    """Requests on behalf of one address that the user named. Only that one's host may be private."""

    _last_request: ClassVar[dict[str, float]] = {}  # by host, so that the pace holds across fetchers
    _left_alone: ClassVar[dict[bytes, float]] = {}  # until when, by host and port
    sleep = staticmethod(time.sleep)

    def __init__(
        self, named: str, *, delay: float = 0, limits: Limits | None = None, say: Callable[[str], None] | None = None
    ) -> None:
        self.named, self.delay, self.limits = web_address(named), delay, limits or Limits()
        self._say = say or (lambda _: None)
        self._robots: dict[str, Protego] = {}
        self._delays: dict[str, float] = {}
        self._reached = False
        self._client = self._connect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def get(self, url: str, *, accept: str = "*/*", robots: bool = False, site: str = "") -> Response:
        """The answer after redirects and retries. Each step obeys robots.txt if asked to, and stays on `site`."""
        for _ in range(self.limits.redirects + 1):
            address = web_address(url)
            if site and not is_on_site(address, web_address(site)):
                raise DisallowedError(f"it leads off the site, to {address.netloc.decode()}")
            if not self._is_named(address) and resolves_to_private(address.host):
                raise DisallowedError(f"it leads to a private address ({address.netloc.decode()})")
            if robots and not self._robots_of(address).can_fetch(str(address), PRODUCT):
                raise DisallowedError("the site's robots.txt does not allow it")
            response = self._request_with_retries(address, accept)
            if response.status not in (301, 302, 303, 307, 308) or "location" not in response.headers:
                return response
            url = str(address.join(response.headers["location"]))
        raise HarvestError(f"more than {self.limits.redirects} redirects")

    def pause(self, seconds: float, reason: str) -> None:
        if seconds > self.limits.longest_wait:
            raise GoAwayError(f"the server asks for a pause of {seconds:,.0f} s; try again after that")
        self._say(f"{reason}; trying again in {seconds:.0f} s")
        self.sleep(seconds)

    def _connect(self) -> httpx.Client:
        return httpx.Client(headers={"User-Agent": AGENT, "Accept-Encoding": "gzip"}, timeout=self.limits.silence)

    def _is_named(self, address: httpx.URL) -> bool:
        return (address.host, address.port) == (self.named.host, self.named.port)

    def _robots_of(self, address: httpx.URL) -> Protego:
        """By RFC 9309, a missing file allows everything and one that cannot be fetched nothing."""
        url = str(address.join("/robots.txt"))
        if url not in self._robots:
            response = self.get(url)
            if response.status >= 500:
                raise UnavailableError(f"its robots.txt answered {response.status}, which forbids crawling for now")
            text = response.text if 200 <= response.status < 300 else ""
            rules = self._robots[url] = Protego.parse(_OTHER_AGENT.sub("User-agent: another", text))
            self._delays[address.host] = rules.crawl_delay(PRODUCT) or 0
            if self._delays[address.host] > self.limits.longest_wait:
                raise GoAwayError(f"robots.txt asks for more than {self.limits.longest_wait:.0f} s between pages")
        return self._robots[url]

    def _request_with_retries(self, address: httpx.URL, accept: str) -> Response:
        waits, asked = list(self.limits.waits), 0
        if (rest := self._left_alone.get(address.netloc, 0) - time.monotonic()) > 0:
            raise GoAwayError(
                f"the server has asked for a pause, of which {rest:,.0f} s are left; try again after that"
            )
        while True:
            try:
                response = self._request(address, accept)
                if response.status >= 400 and _is_wall(response):
                    raise BotWallError
                if response.status not in _PASSING:
                    return response
                problem, wait = f"the server answered {response.status}", _retry_after(response.headers)
                is_throttled = response.status == httpx.codes.TOO_MANY_REQUESTS
            except httpx.RequestError as error:
                problem, wait, is_throttled = f"no answer ({error or type(error).__name__})", None, False
                if isinstance(error, httpx.ConnectError) and not self._reached:
                    waits = []  # more likely a typing error than a passing fault
            asked += wait is not None
            if wait and wait > self.limits.longest_wait:
                self._left_alone[address.netloc] = time.monotonic() + wait
            if asked > 10 or (wait is None and not waits):
                raise (GoAwayError if asked or is_throttled else UnavailableError)(problem)
            self.pause(waits.pop(0) if wait is None else wait, problem)

    def _request(self, address: httpx.URL, accept: str) -> Response:
        delay = max(self.delay, self._delays.get(address.host, 0))
        self.sleep(max(0, self._last_request.get(address.host, -delay) + delay - time.monotonic()))
        if self._client.is_closed:
            self._client = self._connect()
        # httpx limits each read, not their sum. Closing the client ends an answer that trickles.
        deadline = threading.Timer(self.limits.seconds, self._client.close)
        deadline.start()
        try:
            extensions = {} if self._is_named(address) else {"trace": _peer_check(address.host)}
            with self._client.stream("GET", address, headers={"Accept": accept}, extensions=extensions) as answer:
                self._reached = True
                return Response(without_session(str(address)), answer.status_code, answer.headers, self._body(answer))
        except httpx.InvalidURL as error:
            raise HarvestError("it redirects to something that is not an address") from error
        except httpx.RequestError as error:
            if self._client.is_closed:
                raise HarvestError(f"the answer took longer than the limit of {self.limits.seconds:g} s") from error
            raise
        finally:
            deadline.cancel()
            self._last_request[address.host] = time.monotonic()

    def _body(self, answer: httpx.Response) -> bytes:
        if re.search(r",|br|zstd", answer.headers.get("content-encoding", "").lower()):  # these can unpack to gigabytes
            raise HarvestError("the answer is compressed in a way that was not asked for")
        body = bytearray()
        for chunk in answer.iter_bytes():
            body += chunk
            limit = self.limits.pdf_bytes if body.startswith(b"%PDF-") else self.limits.bytes
            if len(body) > limit:
                raise HarvestError(f"the answer is larger than the limit of {limit / 10**6:g} MB")
        return bytes(body)


def _peer_check(host: str) -> Callable[[str, dict[str, Any]], None]:
    """A name may resolve differently the second time, so the connection is checked too, before anything is sent."""
    is_direct = False

    def trace(event: str, info: dict[str, Any]) -> None:
        nonlocal is_direct
        if event == "connection.connect_tcp.started":
            is_direct = info["host"] == host  # a proxy may well be private
        elif event == "connection.connect_tcp.complete" and is_direct:
            stream = info["return_value"]
            if is_private(stream.get_extra_info("server_addr")[0]):
                stream.close()
                raise DisallowedError(f"it leads to a private address ({host})")

    return trace


def _is_wall(response: Response) -> bool:
    if response.headers.get("cf-mitigated") == "challenge":
        return True
    return b"<title" in response.body[:20_000].lower() and is_bot_wall(Page(response.text))


def _retry_after(headers: httpx.Headers) -> float | None:
    value = headers.get("retry-after", "").strip()
    with suppress(ValueError):
        seconds = (
            int(value) if value.isdecimal() else email.utils.parsedate_to_datetime(value).timestamp() - time.time()
        )
        return max(0.0, seconds)
    return None
