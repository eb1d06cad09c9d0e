"""The work on items that is worth spreading over cores: reading PDFs, cleaning and classifying."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any

from msgspec import msgpack

from ontodoc import workers
from ontodoc.batches import by_weight
from ontodoc.normalize.text import clean
from ontodoc.record import Claim, Record
from ontodoc.sources.items import Deletion, Failure, Item, PdfFile
from ontodoc.sources.preparing.classifying import (
    ClassifiedClaim,
    Settings,
    normalize_and_classify,
    normalize_and_classify_packed,
)
from ontodoc.sources.preparing.pdfs import read_in_worker

__all__ = ["ClassifiedClaim", "Prepared", "Settings", "prepare", "weight"]

MAX_RECORD = 20_000_000  # characters
MAX_AUTHORS = 50_000  # the longest byline in print has about 15,000
CHUNK = 500  # records that go to a worker together; fewer are not worth the trip

Prepared = ClassifiedClaim | Deletion | Failure


def prepare(items: Iterable[Item], settings: Settings) -> Iterator[Prepared]:
    """One result for each item, in order."""
    if not settings.scheduler:
        yield from _in_order(items, settings, partial(read_in_worker, settings=settings), settings.jobs)
        return
    from ontodoc.sources.preparing.cluster import pdf_reader

    with pdf_reader(settings.scheduler, settings) as (read, jobs):
        yield from _in_order(items, settings, read, jobs)


def weight(item: Item) -> int:
    """The work that an item makes, in ordinary papers, so that batches of huge records stay small."""
    if not isinstance(item, Claim):
        return 1
    record = item.record
    parts = (len(record.authors) + len(record.keywords)) // 20 + len(record.references)
    return 1 + parts + len(f"{record.title}{record.abstract}") // 20_000


def _in_order(
    items: Iterable[Item], settings: Settings, read: Callable[[PdfFile], Prepared], jobs: int | None
) -> Iterator[Prepared]:
    def work(chunk: list[Any]) -> list[Prepared]:
        if isinstance(chunk[0], PdfFile):
            return [read(chunk[0])]
        classified = iter(_classified([item for item in chunk if isinstance(item, Claim)], settings))
        return [next(classified) if isinstance(item, Claim) else item for item in chunk]

    runs = groupby(map(_within_limits, items), lambda item: isinstance(item, PdfFile))
    chunks = (chunk for are_pdfs, run in runs for chunk in by_weight(run, weight, 1 if are_pdfs else CHUNK))
    for results in workers.in_order(work, chunks, jobs):
        yield from results


def _classified(claims: list[Claim], settings: Settings) -> list[ClassifiedClaim]:
    if sum(map(weight, claims)) >= 0.9 * CHUNK:  # a full chunk may have lost a few to failures
        with suppress(UnicodeEncodeError):  # MessagePack holds no lone surrogate, as a file's name may have
            packed = workers.run(normalize_and_classify_packed, msgpack.encode(claims), settings.models)
            return msgpack.decode(packed, type=list[ClassifiedClaim])
    return normalize_and_classify(claims, settings.models)


def _within_limits(item: Item) -> Item:
    if not isinstance(item, Claim):
        return item
    if len(item.record.authors) > MAX_AUTHORS:
        excess = f"has more than the limit of {MAX_AUTHORS:,} authors"
    elif _length(item.record) + sum(map(len, item.extra.values())) > MAX_RECORD:
        excess = f"is longer than the limit of {MAX_RECORD:,} characters"
    else:
        return item
    return Failure(item.path or item.source, f"the record '{clean((item.record.title or '')[:60])}' {excess}")


def _length(record: Record) -> int:
    """In characters. Encoding it takes a tenth of the time of `repr`, and settles it for all but huge records."""
    with suppress(UnicodeEncodeError, OverflowError):
        if (size := len(msgpack.encode(record))) <= MAX_RECORD:
            return size
    return len(repr(record))
