"""Running a user's query: checked first, and if need be in a process that can be stopped."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ontodoc.errors import LibraryError, OntoDocError
from ontodoc.graph.query import results, sparql
from ontodoc.graph.store import Answer, Store

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_SERVICE = {"SERVICE": "SERVICE would send a request to another server, which is not allowed here"}
_DATASET = dict.fromkeys(("FROM", "GRAPH"), "a library is one graph: leave FROM and GRAPH out of the query")


class QueryLimitError(OntoDocError):
    """A query was stopped at its limit of time or size."""


@contextmanager
def answering(store: Store, text: str, *, allow_network: bool = False) -> Iterator[Answer]:
    """On a remote store, FROM and GRAPH would reach the server's other graphs; in the embedded one, nothing."""
    if not allow_network:
        sparql.refuse(text, _SERVICE | _DATASET)
    try:
        yield store.query(text)
    except (SyntaxError, RuntimeError) as error:
        raise sparql.query_error(text, error) from None


def document(store: Store, text: str, formats: Sequence[str], max_bytes: int, allow_network: bool) -> tuple[str, bytes]:
    """The media type and the bytes of an answer."""
    out = _Bounded(max_bytes)
    try:
        with answering(store, text, allow_network=allow_network) as answer:
            return results.write(answer, formats, out), out.getvalue()
    except OSError as error:
        if out.is_full:
            raise QueryLimitError(f"the answer is larger than {max_bytes:,} bytes: add a LIMIT") from None
        raise LibraryError(f"the query failed: {error}") from None


class _Bounded(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self.limit, self.is_full = limit, False

    def write(self, data: "ReadableBuffer") -> int:
        written = super().write(data)
        if self.tell() > self.limit:
            self.is_full = True
            raise OSError("too large")
        return written
