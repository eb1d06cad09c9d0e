"""How sure a reading of a PDF is, and why a person should look at it."""

import math

from ontodoc.record import Record

_HEADER, _IMPRINT = ("title", "authors", "abstract"), ("kind", "year")
_TRUSTED = {_HEADER: 0.85, _IMPRINT: 0.6}  # below these chances that all are right, a record is doubtful
_UNSURE = 0.8  # a field below this is worth a look
_DATED = {"article-journal", "paper-conference", "thesis", "report", "book"}


def is_doubtful(record: Record) -> bool:
    chances = _chances(record, is_read=True)
    return any(math.prod(chances[field] for field in fields) < least for fields, least in _TRUSTED.items())


def certainty(record: Record) -> float:
    """The chance that the title, the authors, the abstract, the kind and the year are all right."""
    return math.prod(_chances(record, is_read=record.doubtful).values())


def doubts(record: Record) -> dict[str, float]:
    """The fields to check, with the confidence in each. A doubtful record has at least its weakest."""
    chances = _chances(record, is_read=record.doubtful)
    weakest = min(chances, key=chances.__getitem__) if record.doubtful else None
    chances |= {field: found.confidence for field, found in record.evidence.items()}
    return {field: chance for field, chance in chances.items() if chance < _UNSURE or field == weakest}


def reasons(record: Record) -> list[str]:
    """Why a record is doubtful, such as "no authors" or "uncertain year", the gravest first."""
    if not record.doubtful:
        return []
    unsure = {field: chance for field, chance in doubts(record).items() if field in _HEADER + _IMPRINT}
    return [
        f"{'uncertain' if getattr(record, field) else 'no'} {field}" for field in sorted(unsure, key=unsure.__getitem__)
    ]


def _chances(record: Record, *, is_read: bool) -> dict[str, float]:
    """What no extractor read is certain. What it looked for in vain counts against it, if that should be there."""
    missing = {
        "title": 0.0,
        "authors": float(bool(record.editors)),
        "kind": 0.5 if record.title else 1.0,
        "year": 0.5 if record.kind in _DATED else 1.0,
    }
    chances = {field: missing[field] for field in missing if is_read and not getattr(record, field)}
    chances |= {field: found.confidence for field, found in record.evidence.items()}
    return {field: chances.get(field, 1.0) for field in _HEADER + _IMPRINT}
