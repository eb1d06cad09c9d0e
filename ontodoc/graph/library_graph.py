"""A library's graph, wherever it is kept. It catches up with the ledger when it is read."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ontodoc import workers
from ontodoc.graph.query import running, sparql
from ontodoc.graph.query.parameters import Binder
from ontodoc.graph.query.results import iris_in
from ontodoc.graph.query.stored import find_query
from ontodoc.graph.store import Answer, Store
from ontodoc.graph.stores.sync import Progress
from ontodoc.ledger import Ledger

Parameters = Mapping[str, Any] | None


class LibraryGraph:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger

    @property
    def addresses(self) -> dict[str, str] | None:
        addresses: dict[str, str] | None = json.loads(self.ledger.setting("store") or "null")
        return addresses

    def move_to(self, url: str | None, update_url: str | None, progress: Progress | None) -> None:
        from ontodoc.graph.stores.remote import check_address

        addresses = None
        if url:
            addresses = {
                "query_url": check_address(url),
                "update_url": check_address(update_url or url),
                "graph": f"urn:uuid:{self.ledger.setting('identity')}",
            }
            with self._remote(addresses, progress):
                pass  # a server that does not work is never remembered
        self.ledger.set_setting("store", json.dumps(addresses))

    @contextmanager
    def current(self, progress: Progress | None = None, *, rebuild: bool = False) -> Iterator[Store]:
        """A read-only library keeps a graph of its own, since it may be a copy of the one that feeds a server."""
        if (addresses := self.addresses) and not self.ledger.is_read_only:
            with self._remote(addresses, progress, rebuild=rebuild) as store:
                yield store
        else:
            from ontodoc.graph.stores import embedded

            yield embedded.current(self.ledger.derived_folder / "graph", self.ledger, progress, rebuild=rebuild)

    @contextmanager
    def answering(self, query: str | Path, params: Parameters, allow_network: bool = False) -> Iterator[Answer]:
        with (
            self.current() as store,
            running.answering(store, self._text(query, params, store), allow_network=allow_network) as answer,
        ):
            yield answer

    def document(
        self,
        query: str | Path,
        params: Parameters,
        formats: Sequence[str],
        timeout: float,
        max_bytes: int,
        allow_network: bool,
    ) -> tuple[str, bytes]:
        with self.current() as store:
            text = self._text(query, params, store)
            try:
                return workers.run(
                    running.document, store, text, list(formats), max_bytes, allow_network, seconds=timeout
                )
            except workers.TimeLimitError:
                raise running.QueryLimitError(f"the query was stopped at the time limit of {timeout:g} s") from None
            except workers.WorkerError as error:
                raise running.QueryLimitError(f"the query {error}") from None

    def papers_found(self, query: str | Path, params: Parameters) -> list[int]:
        """All among a query's answers: a stored query's default limit suits a screen, not a selection."""
        unlimited = {parameter.name: "all" for parameter in find_query(query).parameters if parameter.name == "limit"}
        with self.answering(query, {**unlimited, **(params or {})}) as answer:
            return list(filter(None, map(self.ledger.papers.by_iri, iris_in(answer))))

    @contextmanager
    def _remote(
        self, addresses: dict[str, str], progress: Progress | None, *, rebuild: bool = False
    ) -> Iterator[Store]:
        from ontodoc.graph.stores import remote

        with (
            closing(remote.RemoteStore(**addresses)) as store,
            remote.current(store, self.ledger.folder / "graph" / "lock", self.ledger, progress, rebuild=rebuild),
        ):
            yield store

    def _text(self, query: str | Path, params: Parameters, store: Store) -> str:
        found = find_query(query)
        sparql.check_size(found.text)
        terms = Binder(self.ledger, store).terms(found, params or {})
        return sparql.with_prefixes(sparql.bind(found.text, terms))
