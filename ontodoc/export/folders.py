"""Exports that fill a folder. What an earlier one left there of papers that are no longer live is deleted."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from ontodoc.batches import batched
from ontodoc.errors import InputError
from ontodoc.export import DSPACE_ROWS
from ontodoc.export.dspace import archive, batch_csv
from ontodoc.export.dublin_core import DECLARATION, RECORDS
from ontodoc.files import refuse_library_file, replacing
from ontodoc.ledger import Ledger
from ontodoc.record import Paper


def write_folder(ledger: Ledger, format_: str, papers: Iterable[Paper], folder: Path, settings: dict[str, Any]) -> None:
    """`settings` are those of the format's writer."""
    if format_ not in (*RECORDS, "saf", "dc-csv"):
        raise InputError(f"{folder} is a folder, and only {', '.join(RECORDS)}, saf and dc-csv write into one")
    folder.mkdir(parents=True, exist_ok=True)
    if format_ == "saf":
        _write_items(ledger, papers, folder, **settings)
    elif format_ == "dc-csv":
        _write_batches(papers, folder, **settings)
    else:
        for paper in papers:
            _write(folder / f"{paper.id}.xml", (DECLARATION + RECORDS[format_](paper)).encode())
        for path in _no_longer_live(ledger, folder, ".xml"):
            path.unlink()


def pdf_copier(ledger: Ledger, bibliography: Path) -> Callable[[Paper], str | None]:
    """A function that copies a paper's PDF beside the bibliography, and gives its path from there."""
    folder = bibliography.with_name(f"{bibliography.stem}_files")
    for path in _no_longer_live(ledger, folder, ".pdf"):
        path.unlink()

    def copy(paper: Paper) -> str | None:
        if not (pdf := ledger.pdf_of(paper)):
            return None
        folder.mkdir(parents=True, exist_ok=True)
        _write(folder / f"{paper.id}.pdf", pdf)
        return f"{folder.name}/{paper.id}.pdf"

    return copy


def _write_items(
    ledger: Ledger,
    papers: Iterable[Paper],
    folder: Path,
    collection: str = "",
    pdf_of: Callable[[Paper], Path | None] | None = None,
) -> None:
    for paper in papers:
        (item := folder / paper.id).mkdir(exist_ok=True)
        files = archive.item_files(paper, collection, pdf_of(paper) if pdf_of else None)
        for name in archive.ITEM_FILES:
            if name in files:
                _write(item / name, files[name])
            else:
                (item / name).unlink(missing_ok=True)
    for item in filter(Path.is_dir, _no_longer_live(ledger, folder, "")):
        for name in archive.ITEM_FILES:
            (item / name).unlink(missing_ok=True)
        with suppress(OSError):  # it holds the user's own files
            item.rmdir()


def _write_batches(papers: Iterable[Paper], folder: Path, collection: str = "") -> None:
    paths = (folder / f"dspace-{number:04}.csv" for number in count(1))
    for batch in batched(papers, DSPACE_ROWS):
        with replacing(next(paths)) as stream:
            batch_csv.write(batch, stream, collection=collection)
    while (path := next(paths)).exists():
        path.unlink()


def _write(path: Path, content: bytes | Path) -> None:
    if path.is_symlink():
        refuse_library_file(path)
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        shutil.copyfile(content, path)


def _no_longer_live(ledger: Ledger, folder: Path, suffix: str) -> Iterator[Path]:
    """Only what is named by an id of this library, so nobody else's file is touched."""
    for path in sorted(folder.glob(f"*{suffix}")):
        if re.fullmatch("[0-9a-f]{12}", id_ := path.name.removesuffix(suffix)):
            number = ledger.papers.by_iri(id_, follow_merges=False)
            if number and ledger.papers.state(number) != "live":
                yield path
