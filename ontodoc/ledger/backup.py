"""A copy of a library that is whole, though the library is being written."""

import shutil
import sqlite3
import uuid
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ontodoc.errors import InputError
from ontodoc.files import LEDGER
from ontodoc.ledger.database import Database

_KEPT = ("pdfs", "models", "rules", "pages")  # the graph and the search index are derived again


def back_up(ledger: Database, destination: Path) -> None:
    if destination.exists() and (destination.is_file() or any(destination.iterdir())):
        raise InputError(f"{destination} is already there: name a new folder")
    if destination.resolve().is_relative_to(ledger.folder.resolve()):
        raise InputError(f"{destination} is inside the library")
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".partial", ".", destination.parent) as scratch:
        copy = Path(scratch, "library")
        copy.mkdir()
        ledger.copy_to(copy / LEDGER)
        with ledger.translate_errors(), closing(sqlite3.connect(copy / LEDGER)) as twin, twin:
            twin.execute("UPDATE settings SET value = ? WHERE key = 'identity'", [str(uuid.uuid4())])
        # A PDF is stored before the ledger names it, so copying them second misses none.
        for file in (file for name in _KEPT for file in (ledger.folder / name).rglob("*")):
            if file.is_file() and file.suffix != ".partial":
                target = copy / file.relative_to(ledger.folder)
                target.parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileNotFoundError):  # purged meanwhile
                    shutil.copyfile(file, target)  # without its mode, so that a read-only library's copy can be changed
        copy.replace(destination)
