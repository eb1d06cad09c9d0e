"""What the server has its workers do. Workers import this module, so it stays light."""

import io
import re
from hashlib import md5
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ontodoc
from ontodoc.record import Paper

if TYPE_CHECKING:
    from ontodoc.ingest.uploads import Upload
    from ontodoc.ledger.tables.steps import Step

TEI, BIBTEX = "application/xml", "application/x-bibtex"


def header_document(pdf: bytes, media: str, raw_affiliations: bool) -> bytes:
    """What GROBID would answer for a PDF: nothing, if no header is found."""
    from ontodoc.export import bibtex, tei
    from ontodoc.extraction import extract_pdf
    from ontodoc.normalize.records import normalize

    record = normalize(extract_pdf(pdf))
    if not (record.title or record.authors or record.abstract):
        return b""
    if media == TEI:
        return tei.tei_header(
            record, md5=md5(pdf, usedforsecurity=False).hexdigest(), raw_affiliations=raw_affiliations
        )
    bibtex.write([Paper(id="", iri="", record=record)], entry := io.BytesIO())
    return re.sub(rb"\{[^,]*,", b"{-1,", entry.getvalue(), count=1)  # GROBID's key for every entry


def export(folder: Path, format_: str, out: Path, iris: list[str] | None, words: str, filters: Any) -> None:
    """Write these papers, or else what a search finds, or with no words and no filters the whole library."""
    with ontodoc.Library(folder, create=False) as library:
        if iris is not None:
            library.export(format_, out, papers=library.lookup_all(iris).values(), pdfs=False)
        else:
            is_search = words or any(filters.values())
            found = library.search_all(words, **filters) if is_search else None
            library.export(format_, out, papers=found, pdfs=False)


def upload(folder: Path, name: str, content: bytes, step: int | None) -> list["Upload"]:
    """In the server, a write would wait for the interpreter behind every reader while it held the ledger."""
    with ontodoc.Library(folder, create=False) as library:
        return library.upload(name, io.BytesIO(content), step=step)


def publish_confident(folder: Path) -> tuple[int, int | None]:
    """How many drafts, and the step that undoes it."""
    with (
        ontodoc.Library(folder, create=False) as library,
        library.step("publish", "published the confident drafts") as step,
    ):
        return library.publish_confident(), step.number


def undo(folder: Path, number: int) -> "Step":
    with ontodoc.Library(folder, create=False) as library:
        return library.undo(number)


def redo(folder: Path, number: int) -> "Step":
    with ontodoc.Library(folder, create=False) as library:
        return library.redo(number)


def find_topics(folder: Path, k: int | None) -> None:
    with ontodoc.Library(folder, create=False) as library:
        library.find_topics(k=k)
        library.search(limit=0)  # the index catches up here, and not in the server


def update_graph(folder: Path) -> None:
    with ontodoc.Library(folder, create=False) as library:
        library.update_graph()
