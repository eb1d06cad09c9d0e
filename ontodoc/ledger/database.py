"""The SQLite file: its creation, its format version and its transactions."""

import json
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ontodoc.errors import LibraryError, NotFoundError

FORMAT = 1
FILE_NAME = "ledger.sqlite"
DEFAULT_BASE = "http://localhost:8070/"
WAIT_SECONDS = 120
AMONG = "IN (SELECT value FROM json_each(?))"  # one parameter, however many values


def among(values: Iterable[int | str]) -> str:
    """The parameter that goes with AMONG."""
    return json.dumps(list(values))


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, folder: Path, *, create: bool) -> None:
        self.folder = folder
        if not (folder / FILE_NAME).exists():
            if not create:
                raise NotFoundError(f"there is no library at {folder}: 'ontodoc add' creates one")
            folder.mkdir(parents=True, exist_ok=True)
        with self.explained():
            self.db = self._connect(FILE_NAME)
            try:
                self._prepare()
            except BaseException:
                self.db.close()
                raise

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. One opened inside another is part of it."""
        if self.db.in_transaction:
            yield
            return
        with self.explained(), self.db:
            self.db.execute("PRAGMA cache_size = -131072")  # KiB, for the hash indexes; a reader does without
            with self._turnstile():
                self.db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside see one state of the ledger, whatever is written meanwhile."""
        if self.db.in_transaction:
            yield
            return
        with self.explained(), self.db:
            self.db.execute("BEGIN")
            yield

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn what SQLite says of the disk and of other writers into the user's terms."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                raise LibraryError(f"{self.folder}: another command has been writing for {WAIT_SECONDS} s") from error
            if name.removeprefix("SQLITE_").startswith(("FULL", "IOERR", "CANTOPEN", "READONLY", "CORRUPT", "NOTADB")):
                raise LibraryError(f"{self.folder / FILE_NAME}: {error}") from error
            raise

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first column of the first row, or None."""
        row = self.db.execute(sql, parameters).fetchone()
        return row[0] if row else None

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.db.execute(sql, parameters)]

    def setting(self, key: str) -> str | None:
        value: str | None = self.value("SELECT value FROM settings WHERE key = ?", key)
        return value

    def set_setting(self, key: str, value: str) -> None:
        with self.transaction():
            self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, value))

    @property
    def base(self) -> str:
        """The IRI under which the library mints its own."""
        return self.setting("base") or DEFAULT_BASE

    @property
    def sequence(self) -> int:
        """Grows with every transaction that changes what the graph should hold."""
        return int(self.setting("sequence") or 0)

    def _connect(self, name: str) -> sqlite3.Connection:
        return sqlite3.connect(self.folder / name, WAIT_SECONDS, isolation_level=None, check_same_thread=False)

    @contextmanager
    def _turnstile(self) -> Iterator[None]:
        """Held while waiting to write, so that a bulk writer cannot start its next batch ahead of the queue."""
        with closing(self._connect("turnstile")) as turnstile:
            turnstile.execute("PRAGMA journal_mode = OFF")
            turnstile.execute("BEGIN IMMEDIATE")
            yield

    def _prepare(self) -> None:
        version = self.value("PRAGMA user_version")
        if version > FORMAT:
            raise LibraryError(
                f"{self.folder} has format {version}, and this OntoDoc reads up to {FORMAT}: upgrade OntoDoc"
            )
        if version == 0:
            self._create()
        self.db.execute("PRAGMA wal_autocheckpoint = 16384")  # pages: several batches share one write-back

    def _create(self) -> None:
        with self._turnstile():
            if self.value("PRAGMA user_version"):
                return  # another process was first
            files = sorted(Path(__file__).with_name("schema").glob("*.sql"))
            schema = "\n".join(file.read_text(encoding="utf-8") for file in files)
            identity = f"INSERT INTO settings VALUES ('identity', '{uuid.uuid4()}');"
            self.db.execute("PRAGMA journal_mode = WAL")
            self.db.executescript(f"BEGIN IMMEDIATE; {schema} {identity} PRAGMA user_version = {FORMAT}; COMMIT;")
