"""The numbered steps from an empty file to today's format. Each is a file N.sql, and may have a function after it."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

FORMAT = 2


def migrate(db: sqlite3.Connection, folder: Path) -> None:
    """Call it inside a transaction, so that a kill leaves the earlier format whole."""
    from ontodoc.ledger.migrations.format_2 import to_format_2

    (version,) = db.execute("PRAGMA user_version").fetchone()
    for number in range(version + 1, FORMAT + 1):
        for statement in _statements(Path(__file__).with_name(f"{number}.sql")):
            db.execute(statement)
        if finish := {2: to_format_2}.get(number):
            finish(db, folder)
    db.execute(f"PRAGMA user_version = {FORMAT}")


def _statements(script: Path) -> Iterator[str]:
    """`executescript` would commit first."""
    statement = ""
    for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            yield statement
            statement = ""
