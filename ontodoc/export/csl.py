"""CSL-JSON, for Zotero, Pandoc and citation processors."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from ontodoc.export.citation import given_subjects
from ontodoc.normalize.languages import language_tag
from ontodoc.normalize.names import name_parts, name_suffix
from ontodoc.record import Author, Paper


def write(papers: Iterable[Paper], out: BinaryIO) -> None:
    out.write(b"[")
    for number, paper in enumerate(papers):
        out.write((",\n" if number else "\n").encode() + json.dumps(_item(paper), ensure_ascii=False).encode())
    out.write(b"\n]\n")


def _item(paper: Paper) -> dict[str, Any]:
    record = paper.record
    keywords = "; ".join(record.keywords)
    is_ambiguous = any(sign in word for word in record.keywords for sign in ",;|·•")
    details = [_present(affiliation=author.affiliations, orcid=author.orcid) for author in record.authors]
    custom = _present(  # the schema allows no other keys of our own
        arxiv=record.arxiv,
        license=record.license,
        pdf=record.pdf_url,
        acm=given_subjects(record),
        keywords=is_ambiguous and record.keywords,
        authors=any(details) and details,
    )
    return _present(
        id=paper.id,
        type=record.kind or "document",
        title=record.title,
        author=list(map(_name, record.authors)),
        issued=record.date and {"date-parts": [list(map(int, record.date.split("-")))]},
        **{"container-title": record.venue},
        volume=record.volume,
        issue=record.issue,
        page=record.pages,
        publisher=record.publisher,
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
