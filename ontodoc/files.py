"""Writing files so that a crash or a full disk never leaves half of one, and no library is written over."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ontodoc.errors import InputError

LEDGER = "ledger.sqlite"
_LIBRARY_ENTRIES = {"turnstile", "pdfs", "models", "rules", "pages", "graph", "search"}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes become the file only if the block ends well. The file keeps its permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("wb") as stream:
            with suppress(FileNotFoundError):
                partial.chmod(path.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Hold a lock that other processes respect."""
    from portalocker import LockFlags, lock

    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file:
        flags = LockFlags.SHARED if shared else LockFlags.EXCLUSIVE
        lock(file, flags if wait else flags | LockFlags.NON_BLOCKING)
        yield


def refuse_library_file(path: Path) -> None:
    """Call this before writing to a path that a user gave. A library's folder may hold the user's files too."""
    real = path.resolve()
    for entry in (real, *real.parents):
        name = entry.name.lower()
        if (name in _LIBRARY_ENTRIES or name.startswith("ledger.")) and (entry.parent / LEDGER).exists():
            raise InputError(f"{path} belongs to the library in {entry.parent}: write somewhere else")
