"""From what a person types to a correction. Each value is stored as typed, or refused with the reason."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from ontodoc.errors import InputError
from ontodoc.graph.vocabulary import RECORD_FIELDS, TERMS
from ontodoc.normalize.dates import parse_date
from ontodoc.normalize.emails import find_email, without_emails
from ontodoc.normalize.identifiers import find_arxiv, find_doi, find_isbns, find_issns, find_orcid
from ontodoc.normalize.kinds import chosen_kind, guess_degree
from ontodoc.normalize.languages import language_code
from ontodoc.normalize.names import parse_name, split_names
from ontodoc.normalize.records import normalize
from ontodoc.normalize.text import clean
from ontodoc.record import DEGREES, FIELDS, ROLES, Author, Claim, Record, Value, fields_of
from ontodoc.resolve.papers.bylines import with_details
from ontodoc.sources.jsonl import convert

_SINGULARS = {plural.removesuffix("s"): plural for plural in (*ROLES, "keywords", "subjects")}
_NAMES = (
    {term.lower(): RECORD_FIELDS.get(term, f"terms.{term}") for term in TERMS}
    | {f"terms.{term.lower()}": f"terms.{term}" for term in TERMS}
    | {field: field for field in FIELDS}
    | _SINGULARS
)
_NUMBERS = {"isbn": find_isbns, "issn": find_issns}
_LISTS = {*_SINGULARS.values(), *_NUMBERS}
_IRI = re.compile(r"(https?://|urn:)\S+")
_NAME_WORD = re.compile(r"[^\s,]+")
_MONTH = re.compile(r"[^\W\d_]{3,}")


def field_named(name: str) -> str:
    """The record's field for a field's name or a Dublin Core property's, in any letter case."""
    if field := _NAMES.get(name.strip().lower().removeprefix("dcterms:").removeprefix("dc:")):
        return field
    raise InputError(f"'{name}' is neither a field ({', '.join(FIELDS)}) nor a Dublin Core property")


def correction(changes: Mapping[str, Any], current: Record) -> Claim:
    """A claim of the values given, which empties the fields that are given none. It has no key yet."""
    typed = {field_named(name): value for name, value in changes.items()}
    filled = {field: _checked(field, value) for field, value in typed.items() if not _is_blank(value)}
    terms = {field[6:]: values for field, values in filled.items() if field.startswith("terms.")}
    record = convert(filled | {"terms": terms})
    record.subjects = [replace(s, origin="confirmed", score=None) for s in record.subjects if s.origin != "topic"]
    if record.year and record.date and not record.date.startswith(str(record.year)):
        raise InputError(f"the date {record.date} is not in the year {record.year}")
    record = normalize(record, detect=False, keep_lines=True)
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
    for role in ROLES:
        if any(isinstance(person, str) for person in _items(typed.get(role))):  # a bare name keeps its details
            setattr(record, role, with_details(getattr(record, role), getattr(current, role)))
    is_exact = with_details(record.authors, current.authors) != record.authors
    return Claim(
        key="", method="correction", source="correction", record=record, cleared=sorted(cleared), is_exact=is_exact
    )


def typed_name(text: str) -> Author:
    """ "Family, Given" is turned round. Otherwise a name keeps its words, their order and their letter case."""
    name = clean(without_emails(text)).strip(" ,;")
    author = parse_name(name)
    if not author.is_organization and len(split_names(name)) > 1:
        raise InputError(f"'{text}' reads as several names: give each on its own, as Given Family")
    family, comma, given = (part.strip() for part in name.partition(","))
    if not author.is_organization and author.name != name:
        words = _NAME_WORD.findall(name)
        is_turned = comma and (sorted(words) == sorted(author.name.split()) or "".join(words) == author.name)
        author = (
            author
            if is_turned
            else Author(f"{given} {family}", family=family)
            if comma and "," not in given
            else Author(name)
        )
    return replace(author, email=find_email(text))


def _is_blank(value: Any) -> bool:
    return all(item is None or (isinstance(item, str) and not item.strip()) for item in _items(value))


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _checked(field: str, value: Any) -> Any:
    items = [item for item in _items(value) if not _is_blank(item)]
    if field.startswith("terms."):
        return [_term_value(field[6:], item) for item in items]
    if field in _LISTS:
        if isinstance(value, str):
            takes_commas = field in _NUMBERS or (field == "subjects" and ";" not in value)
            items = [item for item in re.split("[;,]" if takes_commas else ";", value) if item.strip()]
        if field in _NUMBERS:
            return [_standard_number(field, str(item)) for item in items]
        return list(map(_author, items)) if field in ROLES else items
    if len(items) > 1:
        raise InputError(f"{field} takes one value")
    return _CHECKS[field](clean(str(items[0]))) if field in _CHECKS else items[0]


def _author(item: Any) -> Any:
    if isinstance(item, str):
        return typed_name(item)
    try:
        author = (
            item
            if isinstance(item, Author)
            else msgspec.convert({k: v for k, v in dict(item).items() if v is not None}, Author)
        )
    except (msgspec.ValidationError, TypeError, ValueError) as error:
        raise InputError(f"'{item}' is not an author: {error}") from None
    if author.orcid and not find_orcid(author.orcid):
        raise InputError(f"'{author.orcid}' is not a valid ORCID")
    if not clean(without_emails(author.name)):
        raise InputError("an author needs a name")
    if "," in author.name and not (author.family or author.is_organization):
        turned = typed_name(author.name)
        return replace(author, name=turned.name, family=turned.family, is_organization=turned.is_organization)
    return author


def _date(text: str) -> str:
    """Every part that was typed must be in the date."""
    date = parse_date(text) or ""
    is_compact = text.isdecimal() and len(text) == 8
    parts = (
        3
        if is_compact
        else len(re.findall(r"\d+", text.partition("T")[0] if ":" in text else text)) + bool(_MONTH.search(text))
    )
    if not date or len(date.split("-")) < parts:
        raise InputError(f"'{text}' is not a valid date, or not a clear one: write it as 2008, 2008-03 or 2008-03-17")
    return date


def _year(text: str) -> int:
    if not re.fullmatch(r"[12]\d{3}(\.0)?", text):
        raise InputError(f"'{text}' is not a valid year")
    return int(text[:4])


def _degree(text: str) -> str:
    if not (degree := guess_degree(text)):
        raise InputError(f"'{text}' is not a degree; choose one of {', '.join(DEGREES)}")
    return degree


def _standard_number(field: str, text: str) -> str:
    found = _NUMBERS[field](text)
    if len(found) != 1 or re.sub(r"[\W_]", "", text.upper()).removeprefix(field.upper()) != found[0].replace("-", ""):
        raise InputError(f"'{text.strip()}' is not a valid {field.upper()}: check its digits")
    return found[0]


def _identifier(find: Callable[[str], str | None], name: str) -> Callable[[str], str]:
    def check(text: str) -> str:
        if not find(text) or " " in re.sub(r"^\w+: ", "", text):
            raise InputError(f"'{text}' is not a valid {name}")
        return text

    return check


_CHECKS: dict[str, Callable[[str], object]] = {
    "year": _year,
    "date": _date,
    "kind": chosen_kind,
    "degree": _degree,
    "doi": _identifier(find_doi, "DOI"),
    "arxiv": _identifier(find_arxiv, "arXiv id"),
}


def _term_value(term: str, item: Any) -> Any:
    if not isinstance(item, str):
        language = item.language if isinstance(item, Value) else isinstance(item, dict) and item.get("language")
        if language and not language_code(str(language)):
            raise InputError(f"'{language}' is not a language")
        return item
    item, kind = item.strip(), TERMS[term].kind
    if kind == "date":
        return Value(_date(item))
    if kind == "language":
        if not (code := language_code(item)):
            raise InputError(f"'{item}' is not a valid language for {term}")
        return Value(code)
    return Value(iri=item) if not TERMS[term].is_literal and _IRI.fullmatch(item) else Value(item)
