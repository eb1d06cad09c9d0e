"""What databases and spreadsheets write where they have no value. A person's typing is never taken for one."""

import re
from operator import attrgetter

from ontodoc.record import ROLES, Record

_SURE = (
    r"#?n/a|#(?:name\?|ref!|value!|null!)|[-–—?.]+|\[?no (?:\w+ ){0,2}(?:available|provided|given|listed|found)\.?\]?"
    r"|\[?(?:(?:abstract|title|author) )?(?:not |un)(?:available|applicable|specified|provided)\.?\]?"
    r"|\[?no (?:abstract|title|authors?)\.?\]?"
)
_TITLE = re.compile(rf"(?i:{_SURE})|NA|nan|NULL")
_VALUE = re.compile(rf"(?i:{_SURE}|none|null|unknown|\[?anonymous\]?|n\.a\.?|no-specified|\[\])|NA|nan|NaN")
_TEXTS = ("abstract", "venue", "volume", "issue", "pages", "publisher", "number", "license", "url", "pdf_url")
_texts_of = attrgetter(*_TEXTS)
_LONGEST = 40


def is_placeholder(text: str) -> bool:
    return len(text) < _LONGEST and _VALUE.fullmatch(text.strip()) is not None


def drop_placeholders(record: Record) -> None:
    """A title may well be "Unknown", and one keyword of several "NaN"."""
    if record.title and len(record.title) < _LONGEST and _TITLE.fullmatch(record.title.strip()):
        record.title = None
    for field, text in zip(_TEXTS, _texts_of(record), strict=True):
        if text and is_placeholder(text):
            setattr(record, field, None)
    for role in ROLES:
        if len(people := getattr(record, role)) == 1 and is_placeholder(people[0].name):
            setattr(record, role, [])
    if len(record.keywords) == 1 and is_placeholder(record.keywords[0]):
        record.keywords = []
