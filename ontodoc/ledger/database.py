"""The SQLite file: opening it, bringing it to today's format, and its transactions."""

import json
import os
import shutil
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ontodoc.errors import LibraryError, NotFoundError
from ontodoc.files import LEDGER
from ontodoc.ledger.migrations import FORMAT, migrate

DEFAULT_BASE = "http://localhost:8070/"
WAIT_SECONDS = 120
AMONG = "IN (SELECT value FROM json_each(?))"  # one parameter, however many values
SAFETY_COPY = "ledger.format-{}.sqlite"


def among(values: Iterable[int | str]) -> str:
    """The parameter that goes with AMONG."""
    return json.dumps(list(values))


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, folder: Path, *, create: bool) -> None:
        self.folder = folder
        if not (folder / LEDGER).exists():
            if not create:
                raise NotFoundError(f"there is no library at {folder}: 'ontodoc add' creates one")
            folder.mkdir(parents=True, exist_ok=True)
        self.is_read_only = not all(os.access(path, os.W_OK) for path in (folder, *folder.glob(LEDGER)))
        self._resources = ExitStack()
        with self.translate_errors(), self.closed_on_error():
            self.db = self._resources.enter_context(closing(self._open()))
            if (version := self.value("PRAGMA user_version")) > FORMAT:
                raise LibraryError(
                    f"{folder} has format {version}, and this OntoDoc reads up to {FORMAT}: upgrade OntoDoc"
                )
            self.is_outdated = version < FORMAT
            if self.is_outdated and self.is_read_only:  # then a copy is brought up to date
                scratch = Path(self._resources.enter_context(TemporaryDirectory(prefix="ontodoc-")), LEDGER)
                self.copy_to(scratch)
                self.db = self._resources.enter_context(closing(_connect(scratch)))
            self.db.execute("PRAGMA wal_autocheckpoint = 16384")  # pages: several batches share one write-back

    @contextmanager
    def closed_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._resources.close()

    def check_writable(self) -> None:
        if self.is_read_only:
            raise LibraryError(f"{self.folder} is read-only: 'ontodoc backup' makes a copy that can be changed")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. One opened inside another is part of it."""
        if self.db.in_transaction:
            yield
            return
        self.check_writable()
        with self.translate_errors(), self.db:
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
        with self.translate_errors(), self.db:
            self.db.execute("BEGIN")
            yield

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Turn what SQLite says of the disk and of other writers into the user's terms."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                raise LibraryError(f"{self.folder}: another command has been writing for {WAIT_SECONDS} s") from error
            if name.removeprefix("SQLITE_").startswith(("FULL", "IOERR", "CANTOPEN", "READONLY", "CORRUPT", "NOTADB")):
                raise LibraryError(f"{self.folder / LEDGER}: {error}") from error
            raise

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first column of the first row, or None."""
        row = self.db.execute(sql, parameters).fetchone()
        return row[0] if row else None

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.db.execute(sql, parameters)]

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        return self.db.execute(sql, parameters).fetchall()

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

    def copy_to(self, path: Path) -> None:
        with self.translate_errors(), closing(sqlite3.connect(path)) as copy:
            self.db.backup(copy)

    def _open(self) -> sqlite3.Connection:
        if not self.is_read_only:
            return _connect(self.folder / LEDGER)
        # Reading a database in WAL mode creates files beside it, unless they are there or it is said never to change.
        mode = "mode=ro" if (self.folder / f"{LEDGER}-wal").exists() else "immutable=1"
        return _connect(f"{(self.folder / LEDGER).as_uri()}?{mode}")

    @contextmanager
    def _turnstile(self) -> Iterator[None]:
        """Held while waiting to write, so that a bulk writer cannot start its next batch ahead of the queue."""
        with closing(_connect(self.folder / "turnstile")) as turnstile:
            turnstile.execute("PRAGMA journal_mode = OFF")
            turnstile.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def migrating(self) -> Iterator[bool]:
        """One transaction that begins with the migrations, after a safety copy. Gives whether there was any data."""
        with self.translate_errors(), nullcontext() if self.is_read_only else self._turnstile():
            version = self.value("PRAGMA user_version")  # another process may have been first
            if 0 < version < FORMAT and not self.is_read_only:
                self._keep_safety_copy(version)
            self.db.execute("PRAGMA journal_mode = WAL")
            with self.db:
                self.db.execute("BEGIN IMMEDIATE")
                migrate(self.db, self.folder)
                self.db.execute("INSERT OR IGNORE INTO settings VALUES ('identity', ?)", [str(uuid.uuid4())])
                yield 0 < version < FORMAT

    def _keep_safety_copy(self, version: int) -> None:
        partial = self.folder / "ledger.partial"
        partial.unlink(missing_ok=True)
        try:
            self.copy_to(partial)
            partial.replace(self.folder / SAFETY_COPY.format(version))
        finally:
            partial.unlink(missing_ok=True)
        for derived in ("graph", "search"):
            shutil.rmtree(self.folder / derived, ignore_errors=True)


def _connect(name: Path | str) -> sqlite3.Connection:
    is_uri = isinstance(name, str)
    return sqlite3.connect(name, WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=is_uri)
