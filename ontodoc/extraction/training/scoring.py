"""Whether an extracted field is right."""

import re

from rapidfuzz.distance import Levenshtein

from ontodoc.normalize.names import name_key
from ontodoc.normalize.text import fold, squeeze
from ontodoc.record import Record

FRONT_FIELDS = (
    "kind",
    "year",
    "venue",
    "volume",
    "issue",
    "pages",
    "publisher",
    "degree",
    "number",
    "editors",
    "advisors",
)
_SIMILARITY = {"title": 0.95, "abstract": 0.90, "venue": 0.85, "publisher": 0.85}
_MINOR_WORDS = {"the", "of", "and", "for", "in", "on", "de", "la", "fur", "und"}


def is_right(field: str, truth: Record, found: Record) -> bool | None:
    """None if the truth is not known. An empty text, or the year 0, is known not to be printed."""
    known, value = getattr(truth, field), getattr(found, field)
    if isinstance(known, list):
        keys = [[name_key(person.name) for person in people] for people in (known, value)]
        return keys[0] == keys[1] if known or (truth.title == "" and field == "authors") else None
    if known is None:
        return None
    return is_value(field, truth, str(value)) if known and value else bool(known) == bool(value)


def is_value(field: str, truth: Record, text: str) -> bool:
    """The truth's `terms` may hold other spellings of a field, under its name."""
    spellings = [str(getattr(truth, field)), *(value.text or "" for value in truth.terms.get(f"{field} also", []))]
    return any(_is_same(field, known, text) for known in spellings)


def _is_same(field: str, known: str, text: str) -> bool:
    if field in ("pages", "year"):
        known, text = (re.split("[-–,]", value)[0] for value in (known, text))
    if field not in _SIMILARITY:
        return squeeze(known).lstrip("0") == squeeze(text).lstrip("0")
    if Levenshtein.normalized_similarity(squeeze(known), squeeze(text)) >= _SIMILARITY[field]:
        return True
    return field in ("venue", "publisher") and (_is_most_of(squeeze(known), squeeze(text)) or _abbreviates(text, known))


def _is_most_of(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    return short in long and len(short) > 0.7 * len(long)


def _abbreviates(short: str, long: str) -> bool:
    """As "J. Mol. Biol." does "Journal of Molecular Biology"."""
    a, b = ([word for word in fold(text).split() if word not in _MINOR_WORDS] for text in (short, long))
    return len(a) == len(b) > 1 and all(y.startswith(x) or x.startswith(y) for x, y in zip(a, b, strict=True))
