"""Cleaning claims and predicting their subjects."""

from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from ontodoc.normalize.text import clean
from ontodoc.record import Claim, Contents, Record, Subject


class Settings(NamedTuple):
    reader: str = "pdfium"
    models: Path | None = None  # a library's own models, which go before the shipped ones
    keep_pdfs: bool = False
    whole: bool = False  # read PDFs beyond their headers
    jobs: int | None = None
    scheduler: str | None = None  # a Dask scheduler's address


class ClassifiedClaim(NamedTuple):
    """A clean claim, with what is no part of it."""

    claim: Claim
    predicted: list[Subject]
    pdf: bytes | None = None
    remark: str | None = None  # why its PDF gave no title
    supersedes: str | None = None  # the key of the entry that it is a new version of
    contents: Contents | None = None
    body: Record | None = None  # with its PDF's sections and captions, where no library keeps it
    warning: str | None = None  # why only the header of its PDF was read


def normalize_and_classify(claims: list[Claim], models: Path | None) -> list[ClassifiedClaim]:
    """Records that come with predictions keep them."""
    from ontodoc.normalize.records import normalize

    results = []
    for claim in claims:
        record = normalize(claim.record)
        inferred = [subject for subject in record.subjects if subject.origin == "predicted"]
        record.subjects = [subject for subject in record.subjects if subject.origin in ("given", "confirmed")]
        record.file = None
        key, companion = clean(claim.key), claim.companion and clean(claim.companion)  # SQLite's text ends at a NUL
        names = {
            "key": key,
            "companion": companion,
            "source": clean(claim.source),
            "label": claim.label and clean(claim.label),
        }
        claim, contents = replace(claim, **names, record=record), None
        if record.references:
            from ontodoc.sources.preparing.references import listed

            claim.references = (contents := listed(record.references)).name
        record.text, record.references, record.sections, record.captions = None, [], [], []
        results.append(ClassifiedClaim(claim, inferred, contents=contents))
    wanting = [result for result in results if not result.predicted]
    for result, subjects in zip(wanting, predict([each.claim.record for each in wanting], models), strict=True):
        result.predicted.extend(subjects)
    return results


def normalize_and_classify_packed(claims: bytes, models: Path | None) -> bytes:
    """Records cross to a worker several times faster as MessagePack than pickled."""
    return msgpack.encode(normalize_and_classify(msgpack.decode(claims, type=list[Claim]), models))


def predict(records: list[Record], models: Path | None) -> list[list[Subject]]:
    if not any(record.title or record.abstract for record in records):
        return [[] for _ in records]  # spares loading the classifier
    from ontodoc.subjects import suggest

    return suggest(records, models=models)
