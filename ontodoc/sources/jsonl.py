"""Records as JSON lines: what `extract` prints, and what people's scripts write."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from ontodoc.errors import InputError
from ontodoc.graph.vocabulary import TERMS
from ontodoc.json_lines import lines_of, object_on
from ontodoc.normalize.dates import parse_date
from ontodoc.normalize.kinds import chosen_kind, guess_kind, kind_named
from ontodoc.normalize.names import parse_name, split_names
from ontodoc.normalize.placeholders import drop_placeholders, is_placeholder
from ontodoc.record import ROLES, Author, Record, Subject
from ontodoc.sources.items import Failure, Item, SourceFile
from ontodoc.subjects.schemes import area_subject

_SHAPE = frozenset(Record.__struct_fields__)
_KNOWN = _SHAPE | {"id", "iri", "state", "sources", "as_exported"}  # with what `show` and `export` add
_OF_SERVICES = frozenset(("authorships", "container-title", "issued", "message-type", "results"))
_WHOLE = ("text", "references", "sections", "captions")


def json_line(record: Record, whole: bool = False, /, **more: Any) -> bytes:
    """A record with every key present, so that scripts need not test for them. `whole` adds the body's."""
    line = more | msgspec.structs.asdict(record)
    for key in (*ROLES, "subjects"):
        line[key] = list(map(msgspec.structs.asdict, line[key]))
    for key in _WHOLE:
        if not (line[key] or (whole and key != "text")):
            del line[key]
    return msgspec.json.encode(line) + b"\n"


def read_lines(file: SourceFile) -> Iterator[Item]:
    unknown: dict[str, None] = {}
    for number, line in lines_of(file.path):
        try:
            values = object_on(line)
            if not _OF_SERVICES.isdisjoint(values) and _is_of_a_service(values):
                yield from _works(values, file, number)
                continue
            others = values.keys() - _KNOWN
            extra = {key: _as_text(values[key]) for key in sorted(others) if values[key]} if others else {}
            unknown.update(dict.fromkeys(extra))
            label = id_ if isinstance(id_ := values.get("id"), str) and "iri" in values else None  # a library's
            yield file.entry(number, "jsonl", record_from(values), extra=extra, label=label)
        except InputError as error:
            yield Failure(file.shown, f"line {number}: {error}")
    if unknown:
        file.notify(
            f"keys that were not understood, and are kept only in the papers' history: {', '.join(list(unknown)[:50])}"
        )


def _is_of_a_service(values: dict[str, Any]) -> bool:
    """A line of one's own may have a key such as "results" too."""
    has_their_shape = isinstance(values.get("issued"), dict) or "authorships" in values or "container-title" in values
    return "authors" not in values and (has_their_shape or "title" not in values)


def _works(values: dict[str, Any], file: SourceFile, number: int) -> list[Item]:
    """A line of CSL-JSON, or of a dump of Crossref or OpenAlex."""
    from harvest.bibliography.json import entries_in
    from ontodoc.sources.entries import item_of

    return [item_of(entry, file, number, "bibliography") for entry in entries_in(values, f"line {number}")]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def record_from(values: Mapping[str, Any]) -> Record:
    """A Record from a line's object, which must have a title."""
    record = convert(values)
    if record.error:
        raise InputError(f"{record.file or 'the record'} was not read: {record.error}")
    drop_placeholders(record)
    if not (record.title or "").strip():
        raise InputError("the record has no title")
    record.file, record.kind = None, record.kind and _kind(record.kind)
    return record


def convert(values: Mapping[str, Any]) -> Record:
    """A Record from loosely typed values: people, keywords and subjects may be plain strings."""
    values = {key: value for key, value in values.items() if key in _SHAPE and value not in (None, "")}
    for key in values.keys() & {"title", "date", "volume", "issue", "pages", "number", "isbn", "issn"}:
        if type(values[key]) is int:
            values[key] = str(values[key])
    if isinstance(year := values.get("year"), str) and is_placeholder(year):
        del values["year"]
    elif isinstance(year, str):
        if not (date := parse_date(year)):
            raise InputError(f"the year '{year}' is not a year")
        values = {"date": date} | values | {"year": int(date[:4])}
    for role in values.keys() & ROLES:
        if isinstance(names := values[role], str):
            values[role] = split_names(names)
    for key in values.keys() & {"keywords", "subjects", "isbn", "issn"}:
        if isinstance(text := values[key], str):
            values[key] = text.split(";" if ";" in text else ",")
    if isinstance(references := values.get("references"), list):
        values["references"] = [_reference(item) for item in references if item]
    try:
        for key in (*ROLES, "subjects"):
            if (items := values.get(key)) and isinstance(items, list):
                values[key] = [_subject(item) if key == "subjects" else _author(item) for item in items if item]
        record = msgspec.convert(values, Record, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None
    if unknown := record.terms.keys() - TERMS.keys():
        raise InputError(f"'{min(unknown)}' is not a Dublin Core property")
    return record


def _reference(item: Any) -> Any:
    """As printed, or as a record."""
    if isinstance(item, dict):
        return convert(item | {"references": None})
    return Record(text=item) if isinstance(item, str) else item


def _kind(text: str) -> str | None:
    """Scripts pass on what their own source calls a work."""
    return kind_named(text) or guess_kind(text) or (None if is_placeholder(text) else chosen_kind(text))


def _author(item: Any) -> Author:
    if isinstance(item, str):
        return parse_name(item)
    if isinstance(item, Author):
        return item
    author = msgspec.convert(_without_nulls(item), Author)
    if author.family or author.is_organization or "," not in author.name:
        return author
    parsed = parse_name(author.name)
    return msgspec.structs.replace(parsed, affiliations=author.affiliations, email=author.email, orcid=author.orcid)


def _subject(item: Any) -> Subject:
    if isinstance(item, str):
        item = {"iri": item.strip()} if "://" in item else area_subject(item) or {"label": item}
    if isinstance(item, dict) and item.get("score") is not None:
        item = {"origin": "predicted"} | item
    subject = msgspec.convert(_without_nulls(item), Subject)
    if subject.code and not subject.iri:
        if not (area := area_subject(subject.code)):
            raise InputError(f"'{subject.code}' is not an ACM CCS 1998 code")
        return msgspec.structs.replace(subject, code=area.code, label=area.label)
    return subject


def _without_nulls(item: Any) -> Any:
    if isinstance(item, dict) and None in item.values():
        return {key: value for key, value in item.items() if value is not None}
    return item
