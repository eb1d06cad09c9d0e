"""Reading papers without a library."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from ontodoc.errors import InputError
from ontodoc.normalize.text import storable
from ontodoc.record import Claim, Record, with_inferred
from ontodoc.sources.items import Failure, Item, PdfFile, ReadOptions
from ontodoc.sources.preparing import ClassifiedClaim, Settings, prepare
from ontodoc.sources.targets import Target, checked_columns, expand, read_target


def extract(*targets: Target, reader: str = "pdfium", jobs: int | None = None, full: bool = False) -> list[Record]:
    """The records in PDFs, folders, pages, bibliographies, URLs or DOIs. One that fails has `file` and `error`.

    With `full`, they have their `references`, and those of PDFs their `sections` and `captions` too.
    """
    return list(extract_each(*targets, reader=reader, jobs=jobs, full=full))


def extract_each(
    *targets: Target,
    reader: str = "pdfium",
    jobs: int | None = None,
    scheduler: str | None = None,
    models: Path | None = None,
    rules: Path | None = None,
    full: bool = False,
    columns: Mapping[str, str] | None = None,
    on_notice: Callable[[str], None] | None = None,
) -> Iterator[Record]:
    """Like `extract`, one record at a time. `models` and `rules` are folders such as a library's own."""
    options = ReadOptions(rules, checked_columns(columns), on_notice)
    found = (item for target in expand(targets) for item in read_target(target, options))
    items = (item for item in found if not (isinstance(item, PdfFile) and item.companion))
    settings = Settings(reader, models and models.absolute(), whole=full, jobs=jobs, scheduler=scheduler)
    for result in prepare(items if full else map(_without_references, items), settings):
        if isinstance(result, Failure):
            yield Record(file=storable(result.source), error=result.cause)
        elif isinstance(result, ClassifiedClaim):
            claim = result.claim
            subjects = with_inferred(claim.record.subjects, result.predicted)
            record = replace(claim.record, file=storable(claim.path or claim.source), subjects=subjects)
            if body := result.body:
                record.references, record.sections, record.captions = body.references, body.sections, body.captions
            elif result.contents:
                record.references = result.contents.references
            elif result.warning and on_notice:
                on_notice(f"{record.file}: only the header was read ({result.warning})")
            yield record


def _without_references(item: Item) -> Item:
    return replace(item, record=replace(item.record, references=[])) if isinstance(item, Claim) else item


def extract_one(path: Path, models: Path) -> Record:
    records = list(extract_each(path, jobs=1, models=models))
    if len(records) != 1 or records[0].error:
        raise InputError(f"{path}: {records[0].error if len(records) == 1 else 'it must hold exactly one paper'}")
    return records[0]
