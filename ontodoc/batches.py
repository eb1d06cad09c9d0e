"""Taking a stream of items a batch at a time."""

import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from tempfile import TemporaryFile
from typing import Generic, TypeVar

Item = TypeVar("Item")

TRANSACTION = 2000  # papers that are written together
SECONDS = 1.0  # so that slow sources, too, are saved as they come


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """As itertools has it from Python 3.12 on."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def by_weight(items: Iterable[Item], weigh: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """Each batch ends with the item that brings it to the limit."""
    batch, weight = [], 0
    for item in items:
        batch.append(item)
        if (weight := weight + weigh(item)) >= limit:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def store_as_they_come(
    items: Iterable[Item], store: Callable[[list[Item]], None], weigh: Callable[[Item], int] = lambda _: 1
) -> None:
    """Store a transaction's worth at a time, or a second's. Whatever ends the items, those that came are stored."""
    batch: list[Item] = []
    weight, started = 0, time.monotonic()
    try:
        for item in items:
            batch.append(item)
            if (weight := weight + weigh(item)) >= TRANSACTION or time.monotonic() - started > SECONDS:
                full, batch = batch, []
                store(full)
                weight, started = 0, time.monotonic()
    finally:
        if batch:
            store(batch)


class Spool(Generic[Item]):
    """Items that wait on disk, so that their number does not matter. Append them all before reading any."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 (`close` does)
        self._count = 0

    def append(self, item: Item) -> None:
        pickle.dump(item, self._file)
        self._count += 1

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))

    def close(self) -> None:
        self._file.close()
