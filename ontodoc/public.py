"""What anyone may see of a paper. Every page, feed, export, index and query gets its papers through `public`.

A field is private until it is listed here.
"""

from typing import Any

from msgspec import Struct, json

from ontodoc.normalize.emails import may_hold_email, without_emails
from ontodoc.record import Agent, Author, Paper, Record, Source, Subject, Value

_PUBLIC: dict[Any, str] = {
    Paper: "id iri record state revision datestamp sources creators organizations aliases",
    Record: "title authors abstract keywords doi arxiv year date venue volume issue pages publisher kind language"
    " editors advisors degree number isbn issn license url pdf_url subjects terms evidence doubtful text",
    Author: "name affiliations orcid family is_organization",
    Subject: "code label score origin iri",
    Value: "text language iri",
    Source: "name method time fields pdf",
    Agent: "iri name orcid is_organization aliases",
}
_FIELDS = {kind: tuple(names.split()) for kind, names in _PUBLIC.items()}
_PRIVATE_KEYS = [
    f'"{name}":' for kind, public in _FIELDS.items() for name in kind.__struct_fields__ if name not in public
]
_ADDRESSES = {"doi", "url", "pdf_url", "iri"}  # of no use once a piece is cut out


def public(paper: Paper) -> Paper:
    """A live paper without its private fields and without any e-mail address.

    Of any other, only its address and its ACM areas, by which harvesters of an area hear of a deletion.
    """
    if paper.state != "live":
        areas = Record(subjects=[Subject(subject.code) for subject in paper.record.subjects if subject.code])
        return Paper(id=paper.id, iri=paper.iri, state="removed", datestamp=paper.datestamp, record=areas)
    return paper if _is_public(paper) else _projected(paper)


def public_record(record: Record) -> Record:
    return record if _is_public(record) else _projected(record)


def public_agent(agent: Agent) -> Agent:
    return agent if _is_public(agent) else _projected(agent)


def _is_public(value: Struct) -> bool:
    """Most papers are, and searching their JSON is many times quicker than rebuilding them."""
    text = json.encode(value).decode()
    return not (may_hold_email(text) or any(key in text for key in _PRIVATE_KEYS))


def _projected(value: Any, field: str = "") -> Any:
    if isinstance(value, str):
        bare = without_emails(value)
        return value if bare == value or field == "aliases" else None if field in _ADDRESSES else bare
    if isinstance(value, list | tuple):
        return type(value)(item for item in (_projected(item, field) for item in value) if not _is_blank(item))
    if isinstance(value, dict):
        items = ((without_emails(key), _projected(item)) for key, item in value.items())
        return {key: item for key, item in items if item}
    if (fields := _FIELDS.get(type(value))) is None:
        return value
    projected = {name: _projected(getattr(value, name), name) for name in fields}
    if isinstance(value, Paper | Agent):
        projected["iri"] = value.iri
    return type(value)(**projected)


def _is_blank(item: Any) -> bool:
    if isinstance(item, Value):
        return not (item.text or item.iri)
    return not item.key if isinstance(item, Subject) else item == ""
