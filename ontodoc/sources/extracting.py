"""Reading papers without a library."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from ontodoc.errors import InputError
from ontodoc.normalize.text import storable
from ontodoc.record import Record, with_inferred
from ontodoc.sources.items import Failure, PdfFile, ReadOptions
from ontodoc.sources.preparing import ClassifiedClaim, Settings, prepare
from ontodoc.sources.targets import Target, checked_columns, expand, read_target


def extract(*targets: Target, reader: str = "pdfium", jobs: int | None = None) -> list[Record]:
    """The records in PDFs, folders, pages, bibliographies, URLs or DOIs. One that fails has `file` and `error`."""
    return list(extract_each(*targets, reader=reader, jobs=jobs))


def extract_each(
    *targets: Target,
    reader: str = "pdfium",
    jobs: int | None = None,
    scheduler: str | None = None,
    models: Path | None = None,
    rules: Path | None = None,
    columns: Mapping[str, str] | None = None,
    on_notice: Callable[[str], None] | None = None,
) -> Iterator[Record]:
    """Like `extract`, one record at a time. `models` and `rules` are folders such as a library's own."""
    options = ReadOptions(rules, checked_columns(columns), on_notice)
    found = (item for target in expand(targets) for item in read_target(target, options))
    items = (item for item in found if not (isinstance(item, PdfFile) and item.companion))
    for result in prepare(items, Settings(reader, models and models.absolute(), jobs=jobs, scheduler=scheduler)):
        if isinstance(result, Failure):
            yield Record(file=storable(result.source), error=result.cause)
        elif isinstance(result, ClassifiedClaim):
            claim = result.claim
            subjects = with_inferred(claim.record.subjects, result.predicted)
            yield replace(claim.record, file=storable(claim.path or claim.source), subjects=subjects)


def extract_one(path: Path, models: Path) -> Record:
    records = list(extract_each(path, jobs=1, models=models))
    if len(records) != 1 or records[0].error:
        raise InputError(f"{path}: {records[0].error if len(records) == 1 else 'it must hold exactly one paper'}")
    return records[0]
