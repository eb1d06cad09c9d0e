"""Works in JSON: CSL items, and the saved replies of Crossref and OpenAlex."""

import json
from collections.abc import Iterator
from typing import Any

from harvest.bibliography.json.csl import csl_entry
from harvest.bibliography.json.openalex import openalex_entry
from harvest.bibliography.json.streaming import values_in
from harvest.entry import Entry, HarvestError
from harvest.text_file import TextFile

_WRAPPERS = ("message", "items", "results")


def read_json(file: TextFile) -> Iterator[Entry]:
    works = (work for value in values_in(file) for work in _works_in(value))
    return (_entry(work, f"item {number}") for number, work in enumerate(works, 1))


def entries_in(value: Any, place: str) -> list[Entry]:
    """Of one work or one reply."""
    return [_entry(work, place) for work in _works_in(value)]


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise HarvestError(f"not valid JSON: {error}") from error


def _works_in(value: Any) -> list[Any]:
    for key in _WRAPPERS:
        if isinstance(value, dict) and isinstance(value.get(key), dict | list) and "title" not in value:
            value = value[key]
    return value if isinstance(value, list) else [value]


def _entry(work: Any, place: str) -> Entry:
    try:
        is_openalex = "authorships" in work or "openalex.org/" in str(work.get("id"))
        entry = openalex_entry(work) if is_openalex else csl_entry(work)
    except (AttributeError, TypeError, LookupError, RecursionError):
        return Entry(error=f"{place} is not a work in CSL-JSON, or as Crossref or OpenAlex give it")
    entry.place = place
    return entry
