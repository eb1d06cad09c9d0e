"""Whether an extracted field is right."""

from rapidfuzz.distance import Levenshtein

from harvest.lexicon import SUFFIXES
from ontodoc.normalize.text import fold, squeeze
from ontodoc.record import Record

_SUFFIXES = set(map(fold, SUFFIXES))
_SIMILARITY = {"title": 0.95, "abstract": 0.90}


def name_key(name: str) -> tuple[str, str]:
    """First initial and last word, so that "J. Smith" and "John A. Smith" agree."""
    parts = [part for part in fold(name).split() if part not in _SUFFIXES]
    return (parts[0][0], parts[-1]) if parts else ("", "")


def is_right(field: str, truth: Record, found: Record) -> bool | None:
    """For the title, the whole list of authors or the abstract. None if the truth is not known."""
    if field == "authors":
        known, read = ([name_key(author.name) for author in record.authors] for record in (truth, found))
        return known == read if known or truth.title == "" else None
    if (text := getattr(truth, field)) is None:
        return None
    return Levenshtein.normalized_similarity(squeeze(text), squeeze(getattr(found, field) or "")) >= _SIMILARITY[field]
