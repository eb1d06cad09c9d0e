"""Files that other people send."""

import shutil
from itertools import chain, repeat
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import BinaryIO

from msgspec import Struct

from ontodoc import workers
from ontodoc.errors import OntoDocError
from ontodoc.ingest.pipeline import running
from ontodoc.ingest.report import Outcome, Report, Status
from ontodoc.ledger import Ledger
from ontodoc.normalize.text import clean
from ontodoc.sources.formats import PDF, read_file
from ontodoc.sources.items import Failure, Item, SourceFile
from ontodoc.sources.targets import until_failure

UPLOAD_SECONDS = 300


class Upload(Struct):
    """What became of one paper in an uploaded file: its id and title, or the error. `step` undoes the upload."""

    source: str
    status: Status
    paper: str | None
    title: str | None
    error: str | None
    step: int | None = None
    notices: list[str] = []  # with a file's first paper: what was left out of the file, though nothing failed


def upload(ledger: Ledger, name: str, content: BinaryIO, step: int | None) -> list[Upload]:
    name = clean(PureWindowsPath(name).name).replace("::", ":").lstrip(".")
    name = name.encode()[-200:].decode(errors="ignore") or "upload"
    outcomes: list[Outcome] = []
    report = Report(listener=outcomes.append)
    with (
        TemporaryDirectory() as folder,
        running(ledger, "add", f"uploaded {name}", report, step=step, draft=True) as pipeline,
    ):
        with (path := Path(folder, name)).open("wb") as copy:
            shutil.copyfileobj(content, copy)
        items, notices = _items(SourceFile(path, name, None, ledger.folder / "rules"))
        pipeline.add_items(items)
    notices += report.notices + [f"only the header was read ({each.warning})" for each in outcomes if each.warning]
    numbers = {each.paper: ledger.papers.by_iri(each.paper) or 0 for each in outcomes if each.paper}
    records = ledger.records.stated(numbers.values())
    titles = {id_: records[number].title for id_, number in numbers.items()}
    return [
        Upload(name, each.status, each.paper, titles.get(each.paper or ""), each.error, report.step, said)
        for each, said in zip(outcomes, chain([notices], repeat([])), strict=False)
    ]


def _items(file: SourceFile) -> tuple[list[Item], list[str]]:
    try:
        return _read(file) if PDF.test(file) else workers.run(_read, file, seconds=UPLOAD_SECONDS)
    except OntoDocError as error:
        return [Failure.of(file.source, error)], []
    except Exception as error:  # whatever a file does to its reader, the next file goes on
        return [Failure(file.source, f"the reader failed on it ({type(error).__name__}: {error})")], []


def _read(file: SourceFile) -> tuple[list[Item], list[str]]:
    """The notices travel with the items, since this may run in a worker."""
    notices: list[str] = []
    file.listener = lambda message: notices.append(clean(message))
    return list(until_failure(file.source, lambda: read_file(file))), notices
