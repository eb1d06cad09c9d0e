"""CSL-JSON, for Zotero, Pandoc and citation processors."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from ontodoc.export.bibliography import given_subjects, thesis_name
from ontodoc.normalize.kinds import kind_word
from ontodoc.normalize.languages import language_tag
from ontodoc.normalize.names import name_parts, name_suffix
from ontodoc.record import ROLES, Author, Paper

# Zotero refuses a whole file for one of the types that CSL 1.0.2 added, so each is written as the nearest older one.
_OLDER_TYPES = {
    "classic": "book", "collection": "manuscript", "document": "article", "event": "speech", "hearing": "bill",
    "performance": "speech", "periodical": "book", "regulation": "legislation", "software": "book",
    "standard": "report",
}  # fmt: skip


def write(papers: Iterable[Paper], out: BinaryIO) -> None:
    out.write(b"[")
    for number, paper in enumerate(papers):
        out.write((",\n" if number else "\n").encode() + json.dumps(_item(paper), ensure_ascii=False).encode())
    out.write(b"\n]\n")


def _item(paper: Paper) -> dict[str, Any]:
    record = paper.record
    keywords = "; ".join(record.keywords)
    is_ambiguous = any(sign in word for word in record.keywords for sign in ",;|·•")
    kind = record.kind or "document"
    details = {
        role: [_present(affiliation=person.affiliations, orcid=person.orcid) for person in getattr(record, role)]
        for role in ROLES
    }
    custom = _present(  # the schema allows no other keys of our own
        arxiv=record.arxiv,
        license=record.license,
        pdf=record.pdf_url,
        acm=given_subjects(record),
        keywords=is_ambiguous and record.keywords,
        type=kind in _OLDER_TYPES and (kind_word(record.kind) or kind),
        degree=kind != "thesis" and record.degree,
        advisor=list(map(_name, record.advisors)),
        **{role: people for role, people in details.items() if any(people)},
    )
    return _present(
        id=paper.id,
        type=_OLDER_TYPES.get(kind, kind),
        note=kind in _OLDER_TYPES and f"Type: {kind}",  # where Zotero and citeproc look for the real one
        genre=kind == "thesis" and record.degree and thesis_name(record),
        title=record.title,
        author=list(map(_name, record.authors)),
        editor=list(map(_name, record.editors)),
        issued=record.date and {"date-parts": [list(map(int, record.date.split("-")))]},
        **{"container-title": record.venue},
        volume=record.volume,
        issue=record.issue,
        page=record.pages,
        publisher=record.publisher,
        number=record.number,
        ISBN=", ".join(record.isbn),
        ISSN=", ".join(record.issn),
        DOI=record.doi,
        URL=record.url,
        abstract=record.abstract,
        keyword=keywords,
        language=record.language and language_tag(record.language),
        custom=custom,
    )


def _name(author: Author) -> dict[str, Any]:
    given, family = name_parts(author)
    return (
        {"literal": family}
        if author.is_organization
        else _present(family=family, given=given, suffix=name_suffix(author))
    )


def _present(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}
