"""One served library: how it was asked to be served, and what its requests share."""

import ipaddress
import secrets
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException

from ontodoc import workers
from ontodoc.library import Library
from ontodoc.web.throttle import Throttle

Result = TypeVar("Result")
Lane = Literal["reading", "picture", "query", "describe", "batch", "password"]

MAX_BODY = 5_000_000  # bytes, of any request but an upload
MOST_WAITING: dict[Lane, int] = {"describe": 25}  # these wait in the threads that pages need, of which there are 40
ENVELOPE = 10_000  # bytes of a multipart body that are not the file
SPARE_LIBRARIES = 8
JOB_SECONDS = 3600


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"


@dataclass(kw_only=True)
class Site:
    """`url` is the address that visitors see, where a proxy stands in front."""

    folder: Path
    host: str = "127.0.0.1"
    url: str | None = None
    public: bool = False
    name: str = "OntoDoc"
    admin_email: str = "admin@localhost.invalid"
    query_seconds: float = 30
    max_answer: int = 64 << 20  # bytes
    max_upload: int = 100_000_000
    jobs: int | None = None
    invitation: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)

    def __post_init__(self) -> None:
        self.folder = self.folder.absolute()
        self.root = urlsplit(self.url or "").path.rstrip("/")
        self.throttle = Throttle()
        self._spare = [library := Library(self.folder)]
        self.base = library.base
        # Browsers send a cookie to every port of a host, so each library has its own.
        self.cookie = f"ontodoc-{library.identity[:8]}"
        self._lanes: dict[Lane, CapacityLimiter] = {}

    @contextmanager
    def library(self) -> Iterator[Library]:
        """A Library that no other request is using. They are kept, with their open indexes."""
        try:
            library = self._spare.pop()
        except IndexError:
            library = Library(self.folder, create=False)
        try:
            self.base = library.base  # an empty library can still be given another
            yield library
        finally:
            if len(self._spare) < SPARE_LIBRARIES:
                self._spare.append(library)
            else:
                library.close()

    def close(self) -> None:
        while self._spare:
            self._spare.pop().close()

    async def run(self, lane: Lane, function: Callable[..., Result], *arguments: Any) -> Result:
        """Slow work waits its turn in a lane of its kind, so that it never takes the threads that pages need."""
        if lane not in self._lanes:
            self._lanes[lane] = CapacityLimiter(self.jobs or max(workers.cores(), 2))
        if self._lanes[lane].statistics().tasks_waiting >= MOST_WAITING.get(lane, 100):
            raise HTTPException(503, "The server is busy. Try again in a moment.", {"Retry-After": "2"})
        return await to_thread.run_sync(function, *arguments, limiter=self._lanes[lane])

    async def delegate(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Work on the whole library goes to a worker process."""
        return await self.run("batch", partial(workers.run, function, *arguments, seconds=JOB_SECONDS))

    def answers_to(self, host: str) -> bool:
        """A web page can reach a local server under a name of its own, but not under a bare address."""
        with suppress(ValueError):
            return ipaddress.ip_address(host).is_loopback or host in self._names or not is_loopback(self.host)
        return host in self._names

    @cached_property
    def _names(self) -> set[str | None]:
        own = set() if is_loopback(self.host) else {self.host.lower(), socket.gethostname().lower()}
        return {"localhost", urlsplit(self.url or "").hostname, *own} - {None}
