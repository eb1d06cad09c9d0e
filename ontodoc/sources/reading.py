"""The work on claims that is worth spreading over cores: reading PDFs, cleaning and classifying."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from ontodoc import workers
from ontodoc.batches import by_weight
from ontodoc.errors import InputError, OntoDocError
from ontodoc.normalize.text import clean
from ontodoc.record import Claim, Record, Subject
from ontodoc.sources.targets import absolute, failure, is_location, is_unread

MAX_PDF_BYTES = 500_000_000
MAX_RECORD = 20_000_000  # characters
MAX_AUTHORS = 50_000  # the longest byline in print has about 15,000
CHUNK = 500  # records that go to a worker together; fewer are not worth the trip


class Settings(NamedTuple):
    reader: str = "pdfium"
    models: Path | None = None  # a library's own models, which go before the shipped ones
    keep_pdfs: bool = False
    jobs: int | None = None
    scheduler: str | None = None  # a Dask scheduler's address


class Reading(NamedTuple):
    """A claim ready for the ledger, with what is no part of the claim."""

    claim: Claim
    predicted: list[Subject]
    pdf: bytes | None = None


def complete(claims: Iterable[Claim], settings: Settings) -> Iterator[Reading]:
    """One reading per claim, in order."""
    if settings.scheduler:
        from ontodoc.sources.cluster import complete_on

        return complete_on(settings.scheduler, claims, settings)
    return read_in_order(claims, settings, partial(read_apart, settings=settings), settings.jobs)


def read_in_order(
    claims: Iterable[Claim], settings: Settings, read: Callable[[Claim], Reading], jobs: int | None
) -> Iterator[Reading]:
    def work(chunk: list[Claim]) -> list[Reading]:
        if is_unread(chunk[0]):
            return [read(chunk[0])]
        if sum(map(weight, chunk)) >= CHUNK:
            with suppress(UnicodeEncodeError):  # MessagePack holds no lone surrogate, as a file's name may have
                return msgpack.decode(workers.run(_finish_packed, msgpack.encode(chunk), settings), type=list[Reading])
        return finish(chunk, settings)

    for readings in workers.in_order(work, _chunks(claims), jobs):
        yield from readings


def weight(claim: Claim) -> int:
    """The work that a claim makes, in ordinary papers, so that batches of huge records stay small."""
    record = claim.record
    return 1 + (len(record.authors) + len(record.keywords)) // 20 + len(f"{record.title}{record.abstract}") // 20_000


def _within_limits(claim: Claim) -> Claim:
    if len(claim.record.authors) > MAX_AUTHORS:
        excess = f"has more than the limit of {MAX_AUTHORS:,} authors"
    elif len(repr(claim.record)) > MAX_RECORD:
        excess = f"is longer than the limit of {MAX_RECORD:,} characters"
    else:
        return claim
    return replace(claim, record=Record(error=f"the record '{clean((claim.record.title or '')[:60])}' {excess}"))


def _chunks(claims: Iterable[Claim]) -> Iterator[list[Claim]]:
    """A PDF goes alone."""
    for are_pdfs, run in groupby(map(_within_limits, claims), is_unread):
        yield from by_weight(run, weight, 1 if are_pdfs else CHUNK)


def read_apart(claim: Claim, settings: Settings, location: str | None = None) -> Reading:
    """Read a PDF in a worker. Whatever goes wrong is that file's error."""
    assert claim.path
    try:
        return workers.run(read_pdf, claim, location or absolute(claim.path), settings)
    except (OntoDocError, OSError) as error:
        return Reading(failure(claim.path, error), [])


def read_pdf(claim: Claim, location: Path | str, settings: Settings) -> Reading:
    if is_location(str(location)):
        from ontodoc.sources.locations import read_bytes

        data: bytes | None = read_bytes(str(location), MAX_PDF_BYTES + 1)
    else:
        data = Path(location).read_bytes() if Path(location).stat().st_size <= MAX_PDF_BYTES else None
    if data is None or len(data) > MAX_PDF_BYTES:
        raise InputError(f"larger than the limit of {MAX_PDF_BYTES // 10**6} MB")
    return read_pdf_bytes(claim, data, settings)


def read_pdf_bytes(claim: Claim, data: bytes, settings: Settings) -> Reading:
    """Everything that is done to one PDF. Call it in a worker: a hostile file can hang or crash the reader."""
    from ontodoc.extraction import extract_pdf

    model = settings.models / "extractor.npz" if settings.models else None
    try:
        record = extract_pdf(data, reader=settings.reader, model=model if model and model.exists() else None)
    except (OntoDocError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"the reader failed on it ({type(error).__name__}: {error})") from error
    sha256 = hashlib.sha256(data).hexdigest() if settings.keep_pdfs else None
    (reading,) = finish([replace(claim, key=f"pdf:{sha256}", pdf=sha256, record=record)], settings)
    return reading._replace(pdf=data if settings.keep_pdfs else None)


def finish(claims: list[Claim], settings: Settings) -> list[Reading]:
    """Clean the records, and predict subjects for those that came with no predictions."""
    from ontodoc.normalize.records import normalize

    readings = []
    for claim in claims:
        record = normalize(claim.record)
        inferred = [subject for subject in record.subjects if subject.origin == "predicted"]
        record.subjects = [subject for subject in record.subjects if subject.origin in ("given", "confirmed")]
        record.file = None
        key, companion = clean(claim.key), claim.companion and clean(claim.companion)  # SQLite's text ends at a NUL
        cleaned = replace(claim, key=key, companion=companion, source=clean(claim.source), record=record)
        readings.append(Reading(cleaned, inferred))
    wanting = [reading for reading in readings if not reading.predicted]
    for reading, subjects in zip(wanting, predict([r.claim.record for r in wanting], settings.models), strict=True):
        reading.predicted.extend(subjects)
    return readings


def _finish_packed(claims: bytes, settings: Settings) -> bytes:
    """Records cross to a worker several times faster as MessagePack than pickled."""
    return msgpack.encode(finish(msgpack.decode(claims, type=list[Claim]), settings))


def predict(records: list[Record], models: Path | None) -> list[list[Subject]]:
    if not any(record.title or record.abstract for record in records):
        return [[] for _ in records]  # spares loading the classifier
    from ontodoc.subjects import suggest

    return suggest(records, models=models)
