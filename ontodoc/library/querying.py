"""Asking the graph: SPARQL, and where the graph is kept.

The graph catches up with the ledger when it is read. Its modules are imported then too, which keeps `add` quick.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from ontodoc.library.core import LibraryCore

if TYPE_CHECKING:
    from ontodoc.graph.query.results import Rows
    from ontodoc.graph.query.stored import StoredQuery
    from ontodoc.graph.store import Answer, Store
    from ontodoc.graph.stores.remote import RemoteStore
    from ontodoc.graph.stores.sync import Progress

Parameters = Mapping[str, Any] | None


class Querying(LibraryCore):
    @staticmethod
    def stored_queries() -> "dict[str, StoredQuery]":
        from ontodoc.graph.query.stored import stored_queries

        return stored_queries()

    def query(
        self, query: str | Path, params: Parameters = None, *, allow_network: bool = False, **more: Any
    ) -> "Rows | bool":
        """Run a stored query by its name, SPARQL text, or a Path. ASK gives a bool, and every other form gives Rows.

        Parameters come as a mapping or as keywords: `library.query("papers-by-year", year=2008)`.
        """
        from ontodoc.graph.query.results import as_python

        with self._answering(query, {**(params or {}), **more}, allow_network) as answer:
            return as_python(answer)

    def write_query(
        self, query: str | Path, params: Parameters, out: BinaryIO, *, format: str, allow_network: bool = False
    ) -> None:
        """Stream an answer as json, xml, csv or tsv, or its triples as turtle, rdfxml, ntriples or jsonld."""
        from ontodoc.graph.query.results import write

        with self._answering(query, params, allow_network) as answer:
            write(answer, [format], out)

    def query_document(
        self,
        query: str | Path,
        params: Parameters = None,
        *,
        format: str | Sequence[str] = ("json", "turtle"),
        timeout: float = 30,
        max_bytes: int = 64 << 20,
        allow_network: bool = False,
    ) -> tuple[str, bytes]:
        """An answer's media type and bytes, in the first format that suits the query's form.

        It runs in a process of its own, and past either limit it is stopped with a QueryLimitError.
        """
        from ontodoc import workers
        from ontodoc.graph.query.running import QueryLimitError, document

        formats = [format] if isinstance(format, str) else list(format)
        with self._graph() as store:
            text = self._text(query, params, store)
            try:
                return workers.run(document, store, text, formats, max_bytes, allow_network, seconds=timeout)
            except workers.WorkerError as error:
                raise QueryLimitError(f"the query {str(error).replace('stopped', 'was stopped')}") from None

    def update_graph(self, *, rebuild: bool = False, progress: "Progress | None" = None) -> None:
        """Do now what the next query would. `progress` gets the papers of a whole build and their count."""
        with self._graph(progress, rebuild=rebuild):
            pass

    @property
    def store(self) -> dict[str, str] | None:
        """The addresses and the named graph of a remote store, or None for the embedded one."""
        addresses: dict[str, str] | None = json.loads(self.ledger.setting("store") or "null")
        return addresses

    def use_store(self, url: str | None, update_url: str | None = None, *, progress: "Progress | None" = None) -> None:
        """Keep the graph on a SPARQL 1.1 server from now on, or with None in the library's folder again."""
        from ontodoc.graph.stores import remote

        addresses = None
        if url:
            addresses = {
                "query_url": remote.check_address(url),
                "update_url": remote.check_address(update_url or url),
                "graph": f"urn:uuid:{self.ledger.setting('identity')}",
            }
            with self._remote(addresses, progress):
                pass  # a server that does not work is never remembered
        self.ledger.set_setting("store", json.dumps(addresses))

    @contextmanager
    def _graph(self, progress: "Progress | None" = None, *, rebuild: bool = False) -> "Iterator[Store]":
        if addresses := self.store:
            with self._remote(addresses, progress, rebuild=rebuild) as store:
                yield store
        else:
            from ontodoc.graph.stores import embedded

            yield embedded.current(self.path / "graph", self.ledger, progress, rebuild=rebuild)

    @contextmanager
    def _remote(
        self, addresses: dict[str, str], progress: "Progress | None", *, rebuild: bool = False
    ) -> "Iterator[RemoteStore]":
        from ontodoc.graph.stores import remote

        with (
            closing(remote.RemoteStore(**addresses)) as store,
            remote.current(store, self.path / "graph" / "lock", self.ledger, progress, rebuild=rebuild),
        ):
            yield store

    @contextmanager
    def _answering(self, query: str | Path, params: Parameters, allow_network: bool = False) -> "Iterator[Answer]":
        from ontodoc.graph.query.running import answering

        with (
            self._graph() as store,
            answering(store, self._text(query, params, store), allow_network=allow_network) as answer,
        ):
            yield answer

    def _text(self, query: str | Path, params: Parameters, store: "Store") -> str:
        from ontodoc.graph.query import sparql
        from ontodoc.graph.query.parameters import Binder
        from ontodoc.graph.query.stored import find_query

        found = find_query(query)
        sparql.check_size(found.text)
        terms = Binder(self.ledger, store).terms(found, params or {})
        return sparql.with_prefixes(sparql.bind(found.text, terms))
