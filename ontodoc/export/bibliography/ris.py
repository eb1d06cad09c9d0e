"""RIS, as EndNote, Zotero and screening tools read it."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from ontodoc.export.bibliography import catalogue_name, given_subjects, page_ends, thesis_name
from ontodoc.normalize.kinds import UNKNOWN, kind_of, kind_word
from ontodoc.record import Paper, Record


def write(papers: Iterable[Paper], out: BinaryIO, *, link_to_pdf: Callable[[Paper], str | None] | None = None) -> None:
    for paper in papers:
        tags = (*_tags(paper), ("L1", link_to_pdf and link_to_pdf(paper)))
        lines = (f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in tags if value)
        out.write(f"{''.join(lines)}ER  - \r\n\r\n".encode())


def _tags(paper: Paper) -> Iterator[tuple[str, str | None]]:
    record, kind = paper.record, kind_of(paper.record.kind)
    first_page, last_page = page_ends(record)
    yield "TY", kind.ris
    yield "ID", paper.id
    yield "TI", record.title
    yield from (("AU", catalogue_name(author)) for author in record.authors)
    yield from (("A2" if kind.is_in_book else "ED", catalogue_name(editor)) for editor in record.editors)
    yield "AB", record.abstract
    is_lone_phrase = len(record.keywords) == 1 and not set(",|·•").isdisjoint(record.keywords[0])  # like a list
    yield from (("KW", keyword + ";" * is_lone_phrase) for keyword in record.keywords)
    yield from (
        ("T2", record.venue),
        ("VL", record.volume),
        ("IS", record.issue),
        ("SP", first_page),
        ("EP", last_page),
    )
    yield "PY", str(record.year or "")
    yield "DA", record.date and "/".join([*record.date.split("-"), "", "", ""][:4])
    yield from (("PB", record.publisher), ("DO", record.doi), ("UR", record.url), ("L1", record.pdf_url))
    yield "LA", record.language
    yield "M3", kind_word(record.kind) if kind.ris == UNKNOWN.ris else None
    yield from _by_kind(record)
    notes = {"arXiv": record.arxiv, "License": record.license, "ACM classes": "; ".join(given_subjects(record))}
    yield from (_note(label, text) for label, text in notes.items())


def _by_kind(record: Record) -> Iterator[tuple[str, str | None]]:
    """These tags mean something else for other kinds, which get notes instead."""
    advisors = map(catalogue_name, record.advisors)
    if record.kind == "thesis":
        yield "M3", record.degree and thesis_name(record)
        yield from (("A3", name) for name in advisors)
    else:
        yield _note("Degree", record.degree)
        yield from (_note("Advisor", name) for name in advisors)
    if record.kind == "report":
        yield "SN", record.number
        yield from (_note("ISBN", "; ".join(record.isbn)), _note("ISSN", "; ".join(record.issn)))
    else:
        yield from (("SN", number) for number in record.isbn + record.issn)
        yield _note("Number", record.number)


def _note(label: str, text: str | None) -> tuple[str, str | None]:
    return "N1", text and f"{label}: {text}"
