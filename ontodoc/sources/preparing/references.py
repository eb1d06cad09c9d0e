"""The reference list that came with a record, made ready to be stored apart from it."""

from hashlib import sha256

from msgspec import json

from ontodoc.extraction.references.parsing import parse_reference
from ontodoc.normalize.emails import without_emails
from ontodoc.normalize.records import normalize
from ontodoc.normalize.text import clean
from ontodoc.public import public_record
from ontodoc.record import Contents, Record, gist


def listed(references: list[Record]) -> Contents:
    """It goes by a hash of what was given, so that a better parser does not make it another list."""
    given = [record for record in map(_cleaned, references) if record.text]
    records = [parse_reference(record.text or "") if _is_bare(record) else record for record in given]
    return Contents(sha256(json.encode(given)).hexdigest()[:32], records, None)


def _is_bare(record: Record) -> bool:
    return not (record.title or record.authors or record.year or record.doi or record.venue)


def _cleaned(record: Record) -> Record:
    """One that has fields and no printed text is given one, since papers are looked for in that."""
    if _is_bare(record):
        return Record(text=without_emails(clean(record.text or "")))
    record = public_record(normalize(record, detect=False))
    place = " ".join(filter(None, (record.venue, record.volume)))
    parts = gist(record.authors), record.year, record.title, ", ".join(filter(None, (place, record.pages))), record.doi
    record.text = without_emails(clean(record.text or ". ".join(str(part) for part in parts if part)))
    record.date = None
    return record
