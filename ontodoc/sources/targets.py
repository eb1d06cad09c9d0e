"""What each thing that a user names is, and the items that it holds."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from harvest.entry import HarvestError
from ontodoc.errors import InputError, OntoDocError
from ontodoc.files import LEDGER
from ontodoc.normalize.text import clean
from ontodoc.sources.formats import is_worth_reading, read_file
from ontodoc.sources.items import Failure, Item, ReadOptions, SourceFile, is_location

Target = str | os.PathLike[str]

READING_ERRORS = (OntoDocError, HarvestError, OSError, UnicodeError)
_REMOTE = re.compile(r"\w\w+(://|::)|doi:|arxiv:|10\.\d{4,9}/|(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(v\d+)?$", re.IGNORECASE)
_OF_DSPACE_ITEM = re.compile(r"metadata_.*\.xml|contents|collections|handle")


def expand(targets: Iterable[Target], passed_over: list[Path] | None = None) -> Iterator[Path | str]:
    """Each file, folders opened; a URL, DOI or arXiv id stays a string. A folder's other files go to `passed_over`."""
    for target in targets:
        path = Path(target)
        if isinstance(target, str) and _REMOTE.match(target) and not os.path.exists(target):  # noqa: PTH110
            yield target
        elif path.is_dir():
            yield from list(_walk(path, [] if passed_over is None else passed_over)) or [path]
        else:
            yield path


def checked_columns(columns: Mapping[str, str] | None) -> dict[str, str]:
    """Headings with the fields that they hold. One with no field is left unread."""
    if not columns:
        return {}
    from harvest.bibliography.tables.headings import FIELDS

    spellings = {spelling: field for field in FIELDS for spelling in (field, field.removesuffix("s"))} | {"": ""}
    for field in columns.values():
        if field.strip().lower() not in spellings:
            raise InputError(f"'{field}' is not a field that a column can hold; choose one of {', '.join(FIELDS)}")
    return {heading: spellings[field.strip().lower()] for heading, field in columns.items()}


def read_target(target: Path | str, options: ReadOptions) -> Iterator[Item]:
    """What a file or an address holds. Whatever goes wrong ends it with a Failure."""
    if isinstance(target, Path):
        return until_failure(target, lambda: read_file(options.file(target, clean(target.name), str(target))))
    if is_location(target):
        return _read_location(target, options)
    from ontodoc.sources.remote import fetch

    return until_failure(target, lambda: fetch(target, options))


def until_failure(source: Path | str, read: Callable[[], Iterable[Item]]) -> Iterator[Item]:
    try:
        yield from read()
    except READING_ERRORS as error:
        yield Failure.of(source, error)


def _read_location(location: str, options: ReadOptions) -> Iterator[Item]:
    from ontodoc.sources.locations import list_location

    def items() -> Iterator[Item]:
        for address, read in list_location(location, options):
            yield from until_failure(address, read)

    return until_failure(location, items)


def _walk(folder: Path, passed_over: list[Path]) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        if LEDGER in names:  # a library's own copies are not new papers
            folders.clear()
            continue
        # Browsers save a page's frames and images in a folder beside it.
        saved = {f"{Path(name).stem}_files" for name in names} if folders else set()
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in saved)
        if "dublin_core.xml" in names:  # its reader takes these along
            names = [name for name in names if not _OF_DSPACE_ITEM.fullmatch(name)]
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))):
            if _is_source(path):
                yield path
            else:
                passed_over.append(path)
    yield from (Path(error.filename) for error in unreadable)


def _is_source(path: Path) -> bool:
    with suppress(PermissionError):
        return is_worth_reading(SourceFile.at(path))
    return False
