"""Taking a stream of items a batch at a time."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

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
