"""What OntoDoc asks of a triple store."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol

from pyoxigraph import QueryBoolean, QuerySolutions, QueryTriples, Triple


class Solutions(NamedTuple):
    """The answer to a SELECT. A row holds a pyoxigraph term, or None, for each column."""

    columns: list[str]
    rows: Iterable[Iterable[Any]]


class Triples(NamedTuple):
    """The answer to a CONSTRUCT or a DESCRIBE."""

    triples: Iterable[Triple]


Answer = Solutions | Triples | bool


class Store(Protocol):
    """One graph, embedded or remote. An answer may be lazy: use it up on the thread that asked."""

    def query(self, text: str) -> Answer: ...

    def add(self, ntriples: str) -> None: ...

    def delete(self, triple: str, where: str) -> None:
        """Delete what one triple pattern gives for each solution of a group of patterns."""


def answer_of(result: QuerySolutions | QueryBoolean | QueryTriples) -> Answer:
    if isinstance(result, QuerySolutions):
        return Solutions([variable.value for variable in result.variables], result)
    return bool(result) if isinstance(result, QueryBoolean) else Triples(result)


def select(store: Store, query: str) -> Iterator[tuple[Any, ...]]:
    answer = store.query(query)
    assert isinstance(answer, Solutions)
    return map(tuple, answer.rows)
