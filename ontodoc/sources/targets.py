"""What each thing that a user names is, and the items that it holds."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from harvest.entry import HarvestError
from ontodoc.errors import OntoDocError
from ontodoc.files import LEDGER
from ontodoc.sources.formats import is_worth_reading, read_file
from ontodoc.sources.items import Failure, Item, SourceFile, is_location

Target = str | os.PathLike[str]

READING_ERRORS = (OntoDocError, HarvestError, OSError, UnicodeError)
_REMOTE = re.compile(r"\w\w+(://|::)|doi:|arxiv:|10\.\d{4,9}/|(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(v\d+)?$", re.IGNORECASE)


def expand(targets: Iterable[Target]) -> Iterator[Path | str]:
    """Each file, folders opened; a URL, DOI or arXiv id stays a string."""
    for target in targets:
        path = Path(target)
        if isinstance(target, str) and _REMOTE.match(target) and not os.path.exists(target):  # noqa: PTH110
            yield target
        elif path.is_dir():
            yield from list(_walk(path)) or [path]
        else:
            yield path


def read_target(target: Path | str, rules: Path | None = None) -> Iterator[Item]:
    """What a file or an address holds. Whatever goes wrong ends it with a Failure."""
    if isinstance(target, Path):
        return until_failure(target, lambda: read_file(SourceFile.at(target, rules)))
    if is_location(target):
        return _read_location(target, rules)
    from ontodoc.sources.remote import fetch

    return until_failure(target, lambda: fetch(target, rules))


def until_failure(source: Path | str, read: Callable[[], Iterable[Item]]) -> Iterator[Item]:
    try:
        yield from read()
    except READING_ERRORS as error:
        yield Failure.of(source, error)


def _read_location(location: str, rules: Path | None) -> Iterator[Item]:
    from ontodoc.sources.locations import list_location

    def items() -> Iterator[Item]:
        for address, read in list_location(location, rules):
            yield from until_failure(address, read)

    return until_failure(location, items)


def _walk(folder: Path) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        if LEDGER in names:  # a library's own copies are not new papers
            folders.clear()
            continue
        # Browsers save a page's frames and images in a folder beside it.
        saved = {f"{Path(name).stem}_files" for name in names} if folders else set()
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in saved)
        yield from filter(_is_source, (Path(parent, name) for name in sorted(names) if not name.startswith(".")))
    yield from (Path(error.filename) for error in unreadable)


def _is_source(path: Path) -> bool:
    with suppress(PermissionError):
        return is_worth_reading(SourceFile.at(path))
    return False
