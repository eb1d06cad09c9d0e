"""The work on claims that is worth spreading over cores: reading PDFs, cleaning and classifying."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ontodoc import workers
from ontodoc.errors import InputError, OntoDocError
from ontodoc.normalize.text import clean
from ontodoc.record import Claim, Record, Subject
from ontodoc.sources.targets import failure, is_unread

MAX_PDF_BYTES = 500_000_000
CHUNK = 500  # records that go to a worker together; fewer are not worth the trip


class Settings(NamedTuple):
    reader: str = "pdfium"
    models: Path | None = None  # a library's own models, which go before the shipped ones
    keep_pdfs: bool = False


class Reading(NamedTuple):
    """A claim ready for the ledger, with what is no part of the claim."""

    claim: Claim
    predicted: list[Subject]
    pdf: bytes | None = None


def complete(claims: Iterable[Claim], settings: Settings, jobs: int | None = None) -> Iterator[Reading]:
    """One reading per claim, in order."""

    def work(chunk: list[Claim]) -> list[Reading]:
        if is_unread(chunk[0]):
            return [_read_apart(chunk[0], settings)]
        return workers.run(finish, chunk, settings) if len(chunk) == CHUNK else finish(chunk, settings)

    for readings in workers.in_order(work, _chunks(claims), jobs):
        yield from readings


def _chunks(claims: Iterable[Claim]) -> Iterator[list[Claim]]:
    chunk: list[Claim] = []
    for claim in claims:
        if chunk and (is_unread(claim) or len(chunk) == CHUNK):
            yield chunk
            chunk = []
        if is_unread(claim):
            yield [claim]
        else:
            chunk.append(claim)
    if chunk:
        yield chunk


def _read_apart(claim: Claim, settings: Settings) -> Reading:
    assert claim.path
    try:
        return workers.run(read_pdf, claim, Path(claim.path).absolute(), settings)
    except (OntoDocError, OSError) as error:
        return Reading(failure(claim.path, error), [])


def read_pdf(claim: Claim, path: Path, settings: Settings) -> Reading:
    if path.stat().st_size > MAX_PDF_BYTES:
        raise InputError(f"larger than the limit of {MAX_PDF_BYTES // 10**6} MB")
    return read_pdf_bytes(claim, path.read_bytes(), settings)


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
        readings.append(Reading(replace(claim, source=clean(claim.source), record=record), inferred))
    wanting = [reading for reading in readings if not reading.predicted]
    for reading, subjects in zip(wanting, predict([r.claim.record for r in wanting], settings.models), strict=True):
        reading.predicted.extend(subjects)
    return readings


def predict(records: list[Record], models: Path | None) -> list[list[Subject]]:
    if not any(record.title or record.abstract for record in records):
        return [[] for _ in records]  # spares loading the classifier
    from ontodoc.subjects import suggest

    return suggest(records, models=models)
