"""A library's graph on a SPARQL 1.1 server, in one named graph."""

import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from pyoxigraph import QueryResultsFormat as Results
from pyoxigraph import RdfFormat, parse, parse_query_results

from ontodoc.batches import batched
from ontodoc.errors import InputError, LibraryError
from ontodoc.files import locked
from ontodoc.graph.query.sparql import form_of, paged
from ontodoc.graph.store import Answer, Solutions, Triples, answer_of, select
from ontodoc.graph.stores.sync import Progress, can_catch_up, catch_up, fill, graph_version
from ontodoc.graph.vocabulary import OWL
from ontodoc.ledger import Ledger

SECONDS = 300
_LINES = 400  # triples in one INSERT DATA: Virtuoso compiles each request to SQL of bounded size


class RemoteStore:
    def __init__(self, query_url: str, update_url: str, graph: str) -> None:
        self.query_url, self.update_url, self.graph = query_url, update_url, graph
        self._client = httpx.Client(auth=_Credentials(), timeout=httpx.Timeout(SECONDS, connect=10))

    def __reduce__(self) -> tuple[object, tuple[str, ...]]:
        return RemoteStore, (self.query_url, self.update_url, self.graph)

    def close(self) -> None:
        self._client.close()

    def query(self, text: str) -> Answer:
        """Virtuoso cuts a long result short and says so only in a header; the rest is then fetched in pages."""
        answer, is_cut = self._ask(text)
        if not is_cut:
            return answer
        if not isinstance(answer, Solutions):
            raise LibraryError(f"{self.query_url} cut the answer short: raise its ResultSetMaxRows, or add a LIMIT")
        size, rows = len(list(answer.rows)), list[Any]()
        while is_cut:
            page, is_cut = self._ask(paged(text, answer.columns, size, len(rows)))
            assert isinstance(page, Solutions)
            rows += page.rows
        return Solutions(answer.columns, rows)

    def add(self, ntriples: str) -> None:
        for triples in map("\n".join, batched(ntriples.split("\n")[:-1], _LINES)):
            self._update(f"INSERT DATA {{ GRAPH <{self.graph}> {{\n{triples}\n}} }}")

    def delete(self, triple: str, where: str) -> None:
        self._update(f"DELETE {{ GRAPH <{self.graph}> {{ {triple} }} }} WHERE {{ GRAPH <{self.graph}> {{ {where} }} }}")

    def drop(self) -> None:
        self._update(f"DROP SILENT GRAPH <{self.graph}>")

    def _update(self, text: str) -> None:
        self._post(self.update_url, {"update": text}, "*/*")

    def _ask(self, text: str) -> tuple[Answer, bool]:
        gives_triples = form_of(text) in ("CONSTRUCT", "DESCRIBE")
        accept = "text/turtle" if gives_triples else "application/sparql-results+json"
        response = self._post(self.query_url, {"query": text, "default-graph-uri": self.graph}, accept)
        if response.headers.get("X-SQL-State"):
            raise LibraryError(f"{self.query_url} gave up on the query, and sent only part of the answer")
        try:  # Oxigraph's time-out can arrive in the middle of a 200
            if gives_triples:
                answer: Answer = Triples([quad.triple for quad in parse(response.content, RdfFormat.TURTLE)])
            else:
                answer = answer_of(parse_query_results(response.content, Results.JSON))
            if isinstance(answer, Solutions):
                answer = Solutions(answer.columns, [tuple(row) for row in answer.rows])
        except SyntaxError:
            raise LibraryError(
                f"{self.query_url} sent a broken answer, ending '{response.text[-80:].strip()}'"
            ) from None
        if isinstance(answer, Solutions) and answer.columns == ["__ASK_RETVAL"]:  # Virtuoso 7's answer to an ASK
            answer = bool(answer.rows)
        return answer, "X-SPARQL-MaxRows" in response.headers

    def _post(self, url: str, form: dict[str, str], accept: str) -> httpx.Response:
        try:
            response = self._client.post(url, data=form, headers={"Accept": accept})
        except httpx.HTTPError as error:
            raise LibraryError(f"cannot reach the library's store at {url}: {error}") from None
        if response.status_code in (401, 403):
            raise LibraryError(f"{url} refuses access: set ONTODOC_STORE_USER and ONTODOC_STORE_PASSWORD")
        if not response.is_success:
            said = response.text.strip().partition("\n")[0][:300]
            raise LibraryError(f"{url} answered {response.status_code}: {said}")
        return response


class _Credentials(httpx.Auth):
    """From the environment: a bearer token, or a user and a password in whichever scheme the server asks for."""

    def __init__(self) -> None:
        self._scheme: httpx.Auth | None = None

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        if token := os.environ.get("ONTODOC_STORE_TOKEN"):
            request.headers["Authorization"] = f"Bearer {token}"
        if self._scheme is None:
            response = yield request
            if response.status_code != 401 or not (user := os.environ.get("ONTODOC_STORE_USER")):
                return
            is_digest = "digest" in response.headers.get("WWW-Authenticate", "").lower()
            password = os.environ.get("ONTODOC_STORE_PASSWORD", "")
            self._scheme = (httpx.DigestAuth if is_digest else httpx.BasicAuth)(user, password)
        yield from self._scheme.auth_flow(request)


def check_address(url: str) -> str:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.userinfo:
        raise InputError("keep credentials out of the address: set ONTODOC_STORE_USER and ONTODOC_STORE_PASSWORD")
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError(f"'{url}' is not the http or https address of a SPARQL endpoint")
    return url


@contextmanager
def current(
    store: RemoteStore, lock: Path, ledger: Ledger, progress: Progress | None = None, *, rebuild: bool = False
) -> Iterator[None]:
    """Bring the server up to date, and keep this library's other processes from changing it meanwhile."""
    wanted = ledger.sequence
    while True:
        with locked(lock, shared=True):
            if not rebuild and wanted <= _sequence(store, ledger):
                yield
                return
        with locked(lock), ledger.snapshot():
            _bring_up(store, ledger, -1 if rebuild else _sequence(store, ledger), progress)
            if _sequence(store, ledger) != ledger.sequence:
                raise LibraryError(f"{store.query_url} does not show what was written to {store.update_url}")
        rebuild = False


def _sequence(store: RemoteStore, ledger: Ledger) -> int:
    """What the graph says of itself, so that a server that lost its data is noticed. -1 if it must be built."""
    for (stamp,) in select(store, f"SELECT ?stamp {{ <{store.graph}> <{OWL}versionInfo> ?stamp }}"):
        version, _, sequence = stamp.value.partition("-")
        return int(sequence) if version == graph_version(ledger) and ledger.has_passed(int(sequence)) else -1
    return -1


def _bring_up(store: RemoteStore, ledger: Ledger, sequence: int, progress: Progress | None) -> None:
    """The stamp is away while the graph changes, so an interrupted update leads to a rebuild."""
    if sequence == ledger.sequence:
        return
    stamp = f"<{store.graph}> <{OWL}versionInfo>"
    store.delete(f"{stamp} ?stamp", f"{stamp} ?stamp")
    if sequence >= 0 and can_catch_up(ledger, sequence):
        catch_up(store, ledger, sequence)
    else:
        store.drop()
        fill(store, ledger, progress)
    store.add(f'{stamp} "{graph_version(ledger)}-{ledger.sequence}" .\n')
