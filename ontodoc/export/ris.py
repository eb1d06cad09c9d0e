"""RIS, as EndNote, Zotero and screening tools read it."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from ontodoc.export.citation import catalogue_name, given_subjects
from ontodoc.normalize.kinds import UNKNOWN, kind_of, kind_word
from ontodoc.record import Paper


def write(papers: Iterable[Paper], out: BinaryIO) -> None:
    for paper in papers:
        lines = (f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in _tags(paper) if value)
        out.write(f"{''.join(lines)}ER  - \r\n\r\n".encode())


def _tags(paper: Paper) -> Iterator[tuple[str, str | None]]:
    record, kind = paper.record, kind_of(paper.record.kind)
    first_page, _, last_page = (record.pages or "").partition("-")
    notes = {"arXiv": record.arxiv, "License": record.license, "ACM classes": "; ".join(given_subjects(record))}
    yield "TY", kind.ris
    yield "ID", paper.id
    yield "TI", record.title
    yield from (("AU", catalogue_name(author)) for author in record.authors)
    yield "AB", record.abstract
    is_lone_phrase = len(record.keywords) == 1 and "," in record.keywords[0]  # readers would take it for a list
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
    yield from (("N1", f"{label}: {note}") for label, note in notes.items() if note)
