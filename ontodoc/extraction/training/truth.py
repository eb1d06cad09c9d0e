"""Papers with known metadata, read for training."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ontodoc import workers
from ontodoc.errors import InputError, OntoDocError
from ontodoc.extraction.front.pages import LAST_PAGE
from ontodoc.extraction.training.examples import KnownPaper
from ontodoc.json_lines import lines_of, object_on
from ontodoc.normalize.dates import parse_date
from ontodoc.normalize.kinds import kind_named
from ontodoc.normalize.names import parse_name, split_names
from ontodoc.pdf import Document
from ontodoc.pdf.words import Page
from ontodoc.record import Author, Record, Value

_TEXTS = ("venue", "volume", "issue", "pages", "publisher", "degree", "number")


class TruthEntry(NamedTuple):
    """A paper to learn from. Its record's `file` names it in messages."""

    record: Record
    source: str
    pdf: Path


class _TruthLine(msgspec.Struct):
    id: str | int | None = None
    file: str | None = None
    source: str | None = None
    title: str | None = None
    authors: list[str | Author] | str | None = None
    abstract: str | None = None
    editors: list[str | Author] | None = None
    advisors: list[str | Author] | None = None
    kind: str | None = None
    year: int | str | None = None
    venue: str | None = None
    venue_also: list[str] | None = None
    volume: int | str | None = None
    issue: int | str | None = None
    pages: str | None = None
    publisher: str | None = None
    degree: str | None = None
    number: int | str | None = None


def read_truth(path: Path) -> list[TruthEntry]:
    """JSON lines, each naming a PDF by its `file` or by an `id` that is the stem of a PDF under the same folder."""
    beside = {pdf.stem: pdf for pdf in path.parent.rglob("*") if pdf.suffix.lower() == ".pdf"}
    entries = []
    for number, text in lines_of(path):
        try:
            line = msgspec.convert(object_on(text), _TruthLine)
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"{path}, line {number}: not a JSON object of a paper's metadata ({error})") from None
        if line.id is None and not line.file:
            raise InputError(f"{path}, line {number}: neither 'file' nor 'id' names the paper's PDF")
        named = path.parent / (line.file or f"{line.id}.pdf")
        pdf = named if named.exists() else beside.get(named.stem, named)
        names = split_names(line.authors) if isinstance(line.authors, str) else line.authors or []
        authors = [_author(name) for name in names]
        title = (line.title or None) if authors else line.title  # with authors, an empty title is only unknown
        record = Record(file=pdf.name, title=title, authors=authors, abstract=line.abstract, **_imprint(line))
        entries.append(TruthEntry(record, line.source or pdf.stem, pdf.absolute()))
    return entries


def _imprint(line: _TruthLine) -> dict[str, Any]:
    texts = {name: str(value) for name in _TEXTS if (value := getattr(line, name)) is not None}
    return texts | {
        "editors": list(map(_author, line.editors or [])),
        "advisors": list(map(_author, line.advisors or [])),
        "kind": line.kind and kind_named(line.kind),
        "year": 0 if line.year == "" else int(date[:4]) if (date := parse_date(str(line.year))) else None,
        "terms": {"venue also": list(map(Value, line.venue_also))} if line.venue_also else {},
    }


def _author(name: str | Author) -> Author:
    return name if isinstance(name, Author) else parse_name(name) if "," in name else Author(name)


def load(entries: Iterable[TruthEntry], jobs: int | None, on_skip: Callable[[str], None]) -> Iterator[KnownPaper]:
    """The papers with their first pages, read in workers. One that cannot be read costs only itself."""

    def read(paper: TruthEntry) -> KnownPaper | str:
        try:
            return KnownPaper(paper.record, paper.source, *workers.run(first_pages, paper.pdf))
        except (OntoDocError, OSError) as error:
            return f"{paper.record.file}: {getattr(error, 'strerror', None) or error}"

    for result in workers.in_order(read, entries, jobs):
        if isinstance(result, str):
            on_skip(result)
        else:
            yield result


def first_pages(pdf: Path) -> tuple[list[Page], int, dict[str, str]]:
    with Document(pdf.read_bytes()) as document:
        return [document.page(number) for number in document.page_numbers[:LAST_PAGE]], len(document), document.metadata
