"""What people did to the library, each with the events that undo it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct, json

from ontodoc.errors import NotFoundError
from ontodoc.ledger.database import AMONG, among, now
from ontodoc.ledger.events import Event
from ontodoc.ledger.tables.table import Table

Kind = Literal[
    "add",
    "harvest",
    "edit",
    "confirm",
    "publish",
    "remove",
    "restore",
    "merge",
    "split",
    "take back",
    "bring back",
    "attach",
]

_COLUMNS = "number, time, summary, kind, undone"
_NEXT_WRITE = "(SELECT coalesce(max(last_write), 0) + 1 FROM steps)"
decode_event = json.Decoder(Event).decode


class Step(Struct):
    """One thing that a person did, such as an `add` or a merge. `undone` is the time at which it was taken back."""

    number: int
    time: str
    summary: str
    kind: Kind
    undone: str | None = None


@dataclass
class OpenStep:
    """It gets its number with its first change, so a step that changes nothing leaves no trace."""

    kind: Kind
    summary: str
    number: int | None = None


class Steps(Table):
    current: OpenStep | None = None
    _is_stamped = False

    @contextmanager
    def open(self, kind: Kind, summary: str, number: int | None = None) -> Iterator[OpenStep]:
        """All that is written inside is one step, or with `number` more of an earlier one. The outermost counts."""
        if self.current:
            yield self.current
            return
        self.current, self._is_stamped = OpenStep(kind, summary, number), False
        try:
            yield self.current
        finally:
            self.current = None

    @contextmanager
    def rolled_back_together(self) -> Iterator[None]:
        """Around a transaction: if it fails, the open step gives up a number that it got there."""
        step, self._is_stamped = self.current, False
        number = step.number if step else None
        try:
            yield
        except BaseException:
            if step:
                step.number = number
            raise

    def number(self) -> int | None:
        """Of the open step, which is about to change something."""
        if (step := self.current) is None:
            return None
        if step.number is None:
            sql = f"INSERT INTO steps VALUES (NULL, ?, ?, ?, NULL, NULL, {_NEXT_WRITE}, {_NEXT_WRITE}) RETURNING number"
            (step.number,) = self.column(sql, now(), step.kind, step.summary)
        elif not self._is_stamped:
            self.db.execute(f"UPDATE steps SET last_write = {_NEXT_WRITE} WHERE number = ?", [step.number])
        self._is_stamped = True
        return step.number

    def summarize(self, summary: str) -> Step:
        """Word the open step, where that could not be done before it began."""
        self.db.execute("UPDATE steps SET summary = ? WHERE number = ? AND summary = ''", (summary, self.number()))
        return self.get(self.number())

    def log(self, *events: Event) -> None:
        if events and (step := self.number()):
            rows = [(step, getattr(event, "paper", None), json.encode(event)) for event in events]
            self.db.executemany("INSERT INTO events VALUES (NULL, ?, ?, ?)", rows)

    def take_events(self, step: int) -> list[Event]:
        """Latest first. Those of reversing them take their place."""
        rows = self.rows("DELETE FROM events WHERE step = ? RETURNING number, event", step)
        return [decode_event(event) for _, event in sorted(rows, reverse=True)]

    def set_undone(self, step: int, is_undone: bool) -> None:
        sql = f"UPDATE steps SET undone = ?, last_write = {_NEXT_WRITE} WHERE number = ?"
        self.db.execute(sql, (now() if is_undone else None, step))

    def get(self, number: int | None) -> Step:
        if not (rows := self.rows(f"SELECT {_COLUMNS} FROM steps WHERE number = ?", number)):
            raise NotFoundError(f"there is no step number {number}")
        return Step(*rows[0])

    def latest(self, *, undone: bool) -> Step:
        """The last step that stands, or the one that was undone last."""
        choice = "IS NOT NULL ORDER BY last_write" if undone else "IS NULL ORDER BY number"
        if not (number := self.value(f"SELECT number FROM steps WHERE undone {choice} DESC LIMIT 1")):
            raise NotFoundError(f"there is nothing to {'redo' if undone else 'undo'}")
        return self.get(number)

    def is_last_word(self, step: int) -> bool:
        """Whether all that was done since this step began has been undone, or nothing has followed its undoing."""
        sql = """
            SELECT first_write AND NOT EXISTS (
                SELECT 1 FROM steps other WHERE other.number != own.number
                AND other.last_write > iif(own.undone IS NULL, own.first_write, own.last_write)
                AND (other.undone IS NULL OR other.first_write < own.last_write)
            ) FROM steps own WHERE number = ?"""
        return bool(self.value(sql, step))

    def all(self, kinds: Iterable[Kind] | None = None) -> list[Step]:
        where, parameters = ("", []) if kinds is None else (f"WHERE kind {AMONG}", [among(kinds)])
        return [Step(*row) for row in self.rows(f"SELECT {_COLUMNS} FROM steps {where} ORDER BY number", *parameters)]

    def about(self, papers: Iterable[int]) -> list[Step]:
        """Those with an event that concerns one of these papers."""
        steps = f"SELECT step FROM events WHERE paper {AMONG}"
        sql = f"SELECT {_COLUMNS} FROM steps WHERE number IN ({steps}) ORDER BY number"
        return [Step(*row) for row in self.rows(sql, among(papers))]
