"""Running the application."""

import logging
import socket
import threading
from collections.abc import Callable
from contextlib import closing

import uvicorn

from ontodoc import workers
from ontodoc.errors import InputError, OntoDocError
from ontodoc.web import jobs
from ontodoc.web.app import create_app
from ontodoc.web.guard import Guard
from ontodoc.web.site import JOB_SECONDS, Site


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0].lower()
        raise InputError(f"cannot listen on {host} port {port}: {cause} (see --host and --port)") from None
    # asyncio does this only for sockets of its own. Without it, a short body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(site: Site) -> uvicorn.Server:
    config = uvicorn.Config(
        Guard(create_app(site), site),  # around all of it, so that even a crash's response has the headers
        log_level="warning",
        server_header=False,
        proxy_headers=bool(site.url),
        ws="none",
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def serve(site: Site, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Answer requests until the process is told to stop."""
    with closing(site):
        server = server_for(site)
        host, port = listener.getsockname()[:2]
        local = "localhost" if host in ("127.0.0.1", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = (site.url or f"http://{local}:{port}").rstrip("/")
        with site.library() as library:
            library.search(limit=0)  # brings the index up to date
            announce(f"Serving {site.folder} at {address}/" + " (anyone may read it)" * site.public)
            if not library.users.names():
                announce(f"Create the first account with this one-time link: {address}/setup?key={site.invitation}")
            if library.count():
                threading.Thread(target=_update_graph, args=[site], daemon=True).start()
        server.run([listener])


def _update_graph(site: Site) -> None:
    """So that the first query need not wait for it."""
    try:
        workers.run(jobs.update_graph, site.folder, seconds=JOB_SECONDS)
    except OntoDocError as error:
        logging.getLogger(__name__).warning("The graph will be brought up to date by the first query: %s", error)
