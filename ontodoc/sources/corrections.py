"""From what a person types to a correction."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from ontodoc.errors import InputError
from ontodoc.graph.vocabulary import RECORD_FIELDS, TERMS
from ontodoc.ledger.derive import FIELDS, fields_of, with_details
from ontodoc.normalize.dates import parse_date
from ontodoc.normalize.languages import language_code
from ontodoc.normalize.records import normalize
from ontodoc.record import Author, Record, Value
from ontodoc.sources.jsonl import convert

_SINGULARS = {"author": "authors", "keyword": "keywords", "subject": "subjects"}
_NAMES = (
    {term.lower(): RECORD_FIELDS.get(term, f"terms.{term}") for term in TERMS}
    | {f"terms.{term.lower()}": f"terms.{term}" for term in TERMS}
    | {field: field for field in FIELDS}
    | _SINGULARS
)
_LISTS = set(_SINGULARS.values())
_IRI = re.compile(r"(https?://|urn:)\S+")


def field_named(name: str) -> str:
    """The record's field for a field's name or a Dublin Core property's, in any letter case."""
    if field := _NAMES.get(name.strip().lower().removeprefix("dcterms:").removeprefix("dc:")):
        return field
    raise InputError(f"'{name}' is neither a field ({', '.join(FIELDS)}) nor a Dublin Core property")


def correction(changes: Mapping[str, Any], current: Record) -> tuple[Record, list[str]]:
    """The values to claim and the fields to clear. A value that cannot be read is refused, never dropped."""
    typed = {field_named(name): value for name, value in changes.items()}
    filled = {field: _shaped(field, value) for field, value in typed.items() if not _is_blank(value)}
    terms = {field[6:]: values for field, values in filled.items() if field.startswith("terms.")}
    record = convert(filled | {"terms": terms})
    if any(not isinstance(author, Author | dict) for author in filled.get("authors", [])):
        record.authors = with_details(record.authors, current.authors)
    record.subjects = [replace(s, origin="confirmed", score=None) for s in record.subjects if s.origin != "topic"]
    record = normalize(record, detect=False)
    stated = fields_of(record)
    for field in filled.keys() - stated.keys() - {"subjects"}:
        raise InputError(f"'{typed[field]}' is not a valid {field.removeprefix('terms.')}")
    if "date" not in filled and record.year == current.year:
        record.date = current.date if record.year else None
    cleared = typed.keys() - stated.keys()
    if "title" in cleared:
        raise InputError("a paper needs a title")
    if not record.year and cleared & {"year", "date"}:
        cleared |= {"year", "date"}
    return record, sorted(cleared)


def _is_blank(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_blank, value))
    return value is None or (isinstance(value, str) and not value.strip())


def _shaped(field: str, value: Any) -> Any:
    items = [item for item in value if not _is_blank(item)] if isinstance(value, list | tuple) else None
    if field.startswith("terms."):
        return [_term_value(field[6:], item) for item in items or [value]]
    if items is None:
        return value
    if field in _LISTS:
        return items
    if len(items) > 1:
        raise InputError(f"{field} takes one value")
    return items[0]


def _term_value(term: str, item: Any) -> Any:
    if not isinstance(item, str):
        return item
    item, kind = item.strip(), TERMS[term].kind
    if kind in ("date", "language"):
        if not (standard := parse_date(item) if kind == "date" else language_code(item)):
            raise InputError(f"'{item}' is not a valid {kind} for {term}")
        return Value(standard)
    return Value(iri=item) if not TERMS[term].is_literal and _IRI.fullmatch(item) else Value(item)
