"""Reading papers without a library."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ontodoc.ledger.reading import with_inferred
from ontodoc.normalize.text import storable
from ontodoc.record import Record
from ontodoc.sources.reading import Settings, complete
from ontodoc.sources.targets import Target, claims_of, expand, is_unread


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
) -> Iterator[Record]:
    """Like `extract`, one record at a time. `models` and `rules` are folders such as a library's own."""
    found = (claim for target in expand(targets) for claim in claims_of(target, rules=rules))
    claims = (claim for claim in found if not (claim.withdrawn or (claim.companion and is_unread(claim))))
    settings = Settings(reader, models and models.absolute(), jobs=jobs, scheduler=scheduler)
    for claim, predicted, _ in complete(claims, settings):
        subjects = with_inferred(claim.record.subjects, predicted)
        yield replace(claim.record, file=storable(claim.path or claim.source), subjects=subjects)
