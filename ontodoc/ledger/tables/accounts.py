"""Who may sign in: password hashes, sessions and API tokens."""

import hashlib
import re
import secrets
import unicodedata
from typing import Literal

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from msgspec import Struct

from ontodoc.errors import InputError, NotFoundError
from ontodoc.ledger.database import Database, now
from ontodoc.normalize.text import clean

Kind = Literal["session", "token"]

MIN_PASSWORD, MAX_PASSWORD = 8, 1000
SESSION_DAYS = 14
PREFIX = "od_"  # of every secret, so that one is recognised wherever it turns up
_NAME = re.compile(r"\w[\w.@+ -]{0,99}")
_ID = "substr(hash, 1, 8)"
_EXPIRED = f"kind = 'session' AND julianday('now') - julianday(created) > {SESSION_DAYS}"
_hasher = PasswordHasher()


class Token(Struct):
    """What is known of an API token. Its secret is shown once and never stored."""

    id: str
    account: str
    label: str
    created: str


class Accounts:
    def __init__(self, ledger: Database) -> None:
        self._ledger = ledger

    def names(self) -> list[str]:
        return self._ledger.column("SELECT name FROM accounts ORDER BY name")

    def add(self, name: str, password: str, *, only_first: bool = False) -> str:
        if not _NAME.fullmatch(name := clean(name)):
            raise InputError("an account's name is up to 100 letters, digits, spaces and . @ + _ -")
        hashed = _hashed(password)
        with self._ledger.transaction():
            if only_first and self.names():
                raise InputError("the first account has already been created")
            if not self._ledger.db.execute("INSERT OR IGNORE INTO accounts VALUES (?, ?)", (name, hashed)).rowcount:
                raise InputError(f"there is already an account called '{name}'")
        return name

    def set_password(self, name: str, password: str) -> None:
        """Also ends the account's sessions."""
        hashed = _hashed(password)
        with self._ledger.transaction():
            name = self._known(name)
            self._ledger.db.execute("UPDATE accounts SET password = ? WHERE name = ?", (hashed, name))
            self._ledger.db.execute("DELETE FROM credentials WHERE account = ? AND kind = 'session'", [name])

    def remove(self, name: str) -> None:
        with self._ledger.transaction():
            name = self._known(name)
            self._ledger.db.execute("DELETE FROM accounts WHERE name = ?", [name])
            self._ledger.db.execute("DELETE FROM credentials WHERE account = ?", [name])

    def verify(self, name: str, password: str) -> bool:
        hashed = self._ledger.value("SELECT password FROM accounts WHERE name = ?", clean(name))
        if not hashed:
            _hasher.hash(_composed(password))  # so that the time taken does not tell which names exist
            return False
        try:
            return _hasher.verify(hashed, _composed(password))
        except VerifyMismatchError:
            return False

    def issue(self, kind: Kind, name: str, label: str = "") -> str:
        """A new secret that stands for the account."""
        secret = PREFIX + secrets.token_urlsafe(32)
        with self._ledger.transaction():
            row = (_digest(secret), kind, self._known(name), clean(label)[:100], now())
            self._ledger.db.execute(f"DELETE FROM credentials WHERE {_EXPIRED}")
            self._ledger.db.execute("INSERT INTO credentials VALUES (?, ?, ?, ?, ?)", row)
        return secret

    def holder(self, kind: Kind, secret: str) -> str | None:
        """The account that a secret stands for, if it still does."""
        sql = f"SELECT account FROM credentials WHERE hash = ? AND kind = ? AND NOT ({_EXPIRED})"
        name: str | None = self._ledger.value(sql, _digest(secret), kind)
        return name

    def end_session(self, secret: str) -> None:
        with self._ledger.transaction():
            self._ledger.db.execute("DELETE FROM credentials WHERE hash = ?", [_digest(secret)])

    def tokens(self, name: str | None = None) -> list[Token]:
        rows = self._ledger.db.execute(
            f"SELECT {_ID}, account, label, created FROM credentials"
            " WHERE kind = 'token' AND account = coalesce(?, account) ORDER BY created",
            [name],
        )
        return [Token(*row) for row in rows]

    def revoke(self, token_id: str, name: str | None = None) -> None:
        """With a name, only a token of that account."""
        sql = f"DELETE FROM credentials WHERE kind = 'token' AND {_ID} = ? AND account = coalesce(?, account)"
        with self._ledger.transaction():
            if not self._ledger.db.execute(sql, (token_id, name)).rowcount:
                raise NotFoundError(f"no token has the id '{token_id}'")

    def _known(self, name: str) -> str:
        if not (known := self._ledger.value("SELECT name FROM accounts WHERE name = ?", clean(name))):
            raise NotFoundError(f"there is no account called '{name}'")
        return str(known)


def _hashed(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise InputError(f"a password has from {MIN_PASSWORD} to {MAX_PASSWORD:,} characters")
    return _hasher.hash(_composed(password))


def _composed(password: str) -> bytes:
    """Keyboards differ in how they type an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
