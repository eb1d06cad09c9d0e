"""From a PDF to its claim."""

import hashlib
from pathlib import Path

from harvest.text_file import MAX_BYTES
from ontodoc import workers
from ontodoc.errors import InputError, MissingExtraError, NoTextError, OntoDocError
from ontodoc.normalize.emails import without_emails
from ontodoc.record import Claim, Contents, Record
from ontodoc.sources.items import Failure, PdfFile, absolute, is_location
from ontodoc.sources.preparing.classifying import ClassifiedClaim, Settings, normalize_and_classify


def read_in_worker(pdf: PdfFile, settings: Settings, location: str | None = None) -> ClassifiedClaim | Failure:
    """A hostile file can hang or crash the reader. Whatever goes wrong is that file's failure."""
    location = location or absolute(pdf.location)
    try:
        read = workers.run(read_pdf, pdf, location, settings)
    except (OntoDocError, OSError) as error:
        return Failure.of(pdf.shown, error)
    return _with_body(read, location, settings) if settings.whole else read


def _with_body(read: ClassifiedClaim, location: str, settings: Settings) -> ClassifiedClaim:
    """In a call of its own, so that not even a crash or a hang in the body costs the header."""
    try:
        body, pages = workers.run(read_body, read.pdf or location, settings.reader)
    except (OntoDocError, OSError) as error:
        return read._replace(warning=str(error))
    if read.claim.pdf:
        return read._replace(contents=Contents(read.claim.pdf, body.references, pages))
    return read._replace(body=body)


def read_body(pdf: bytes | str, reader: str = "pdfium") -> tuple[Record, list[str]]:
    """Of a PDF or its location."""
    from ontodoc.extraction.whole import read_whole

    return read_whole(_contents(pdf) if isinstance(pdf, str) else pdf, reader)


def read_pdf(pdf: PdfFile, location: str, settings: Settings) -> ClassifiedClaim:
    data, remark = _contents(location), None
    try:
        record = _header(data, settings)
    except (NoTextError, MissingExtraError) as error:
        if not settings.keep_pdfs:
            raise
        record, remark = Record(doubtful=True), str(error)
    sha256 = hashlib.sha256(data).hexdigest() if settings.keep_pdfs else None
    path = None if pdf.is_temporary else pdf.location
    claim = Claim(
        key=f"pdf:{sha256}",
        method="extraction",
        source=pdf.source,
        record=record,
        path=path,
        pdf=sha256,
        companion=pdf.companion,
    )
    (result,) = normalize_and_classify([claim], settings.models)
    remark = None if result.claim.record.title else remark or "no title was found"
    return result._replace(pdf=data if settings.keep_pdfs else None, remark=remark)


def _contents(location: str) -> bytes:
    if is_location(location):
        from ontodoc.sources.locations import read_bytes

        data: bytes | None = read_bytes(location, MAX_BYTES + 1)
    else:
        data = Path(location).read_bytes() if Path(location).stat().st_size <= MAX_BYTES else None
    if data is None or len(data) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
    return data


def _header(data: bytes, settings: Settings) -> Record:
    from ontodoc.extraction import extract_pdf

    model = settings.models / "extractor.npz" if settings.models else None
    try:
        record = extract_pdf(data, reader=settings.reader, model=model if model and model.exists() else None)
    except (OntoDocError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"the reader failed on it ({type(error).__name__}: {error})") from error
    record.abstract = record.abstract and without_emails(record.abstract)  # a footnote that ran into it
    return record
