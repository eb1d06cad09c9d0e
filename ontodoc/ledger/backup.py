"""A copy of a library that is whole, though the library is being written."""

import shutil
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from ontodoc.errors import InputError
from ontodoc.ledger.database import FILE_NAME, Database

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
        with ledger.explained(), closing(sqlite3.connect(copy / FILE_NAME)) as twin:
            ledger.db.backup(twin)
            with twin:  # an index built from the original's later writes must not pass for the copy's
                twin.execute("UPDATE settings SET value = ? WHERE key = 'identity'", [str(uuid.uuid4())])
        # A PDF is stored before the ledger names it and never deleted, so copying them second misses none.
        for name in _KEPT:
            if (ledger.folder / name).is_dir():
                shutil.copytree(ledger.folder / name, copy / name, ignore=shutil.ignore_patterns("*.partial"))
        copy.replace(destination)
