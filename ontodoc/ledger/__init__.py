"""Claims, decisions and the records that they add up to. No other package knows the ledger's tables."""

import re
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ontodoc.errors import InputError
from ontodoc.ledger.database import Database, now
from ontodoc.ledger.hashes import digest, mint
from ontodoc.ledger.tables.agents import Agents
from ontodoc.ledger.tables.citations import Citations
from ontodoc.ledger.tables.claims import Claims
from ontodoc.ledger.tables.inferences import Inferences
from ontodoc.ledger.tables.links import Links
from ontodoc.ledger.tables.matches import Matches
from ontodoc.ledger.tables.mentions import Mentions
from ontodoc.ledger.tables.papers import Papers
from ontodoc.ledger.tables.records import Change, Records
from ontodoc.ledger.tables.reviews import Reviews
from ontodoc.ledger.tables.statements import Statements
from ontodoc.ledger.tables.steps import Steps
from ontodoc.ledger.tables.texts import Texts
from ontodoc.ledger.tables.works import Works
from ontodoc.record import Claim, Paper

__all__ = ["Change", "Ledger", "digest", "mint"]

_BASE = re.compile(r"[a-z][a-z0-9+.-]*://[^\s<>\"{}|\\^`#?]+")


class Ledger(Database):
    """The truth of a library. Inside it a paper goes by its number, which means nothing outside."""

    def __init__(
        self,
        folder: Path,
        *,
        create: bool,
        base: str | None = None,
        after_migrating: Callable[["Ledger"], None] | None = None,
    ) -> None:
        """`after_migrating` mends what an earlier format derived wrongly, in the migration's own transaction."""
        if base and not _BASE.fullmatch(base):
            raise InputError(f"'{base}' is not a base IRI such as https://example.org/library/")
        super().__init__(folder, create=create)
        self.is_public = False  # whether papers are read as anyone may see them
        self.steps, self.claims, self.matches = Steps(self), Claims(self), Matches(self)
        self.papers, self.records, self.reviews = Papers(self), Records(self), Reviews(self)
        self.agents, self.mentions = Agents(self), Mentions(self)
        self.links, self.citations = Links(self), Citations(self)
        self.works, self.texts = Works(self), Texts(self)
        self.inferences, self.statements = Inferences(self), Statements(self)
        self._forget_changes()
        with self.closed_on_error():
            if self.is_outdated:
                with self.migrating() as has_data:
                    if has_data and after_migrating:
                        after_migrating(self)
                        self._advance_sequence()
            if base:
                self._choose_base(base.removesuffix("/") + "/")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Before it ends, the records that it invalidated must have been derived again."""
        if self.db.in_transaction:
            yield
            return
        self._forget_changes()
        with self.steps.rolled_back_together(), super().transaction():
            self.minting_base, self.time = self.base, now()
            yield
            if self.stale_records:
                raise RuntimeError("a transaction changed claims and did not derive their records")
            self._advance_sequence()

    def invalidate_records(self, papers: Iterable[int]) -> None:
        self.stale_records |= dict.fromkeys(papers)

    def invalidate_graph(self, papers: Iterable[int]) -> None:
        """These papers look different though their records may stand, as when an author is merged."""
        self._stale_papers.update(papers)

    @property
    def sequence(self) -> int:
        """Grows with every transaction that changes what the graph and the search index should hold."""
        return int(self.value("SELECT max(sequence) FROM sequences") or 0)

    def has_passed(self, sequence: int) -> bool:
        """Whether this ledger was ever at a sequence. One that was put back from a copy has lost the later ones."""
        return not sequence or bool(self.value("SELECT 1 FROM sequences WHERE sequence = ?", sequence))

    @property
    def derived_folder(self) -> Path:
        """Where the graph and the search index lie."""
        if not self.is_read_only:
            return self.folder
        from platformdirs import user_cache_path

        folder = user_cache_path("ontodoc") / "libraries" / mint(f"{self.setting('identity')}")
        folder.mkdir(0o700, parents=True, exist_ok=True)
        return folder

    def checkpoint(self, name: str) -> str | None:
        value: str | None = self.value("SELECT value FROM checkpoints WHERE name = ?", name)
        return value

    def set_checkpoints(self, values: dict[str, str]) -> None:
        with self.transaction():
            self.db.executemany("INSERT OR REPLACE INTO checkpoints VALUES (?, ?)", values.items())

    def drop_checkpoints(self) -> None:
        self.db.execute("DELETE FROM checkpoints")

    def pdf_path(self, sha256: str) -> Path:
        return self.folder / "pdfs" / sha256[:2] / f"{sha256}.pdf"

    def pdf_of(self, paper: Paper) -> Path | None:
        copies = (self.pdf_path(source.pdf) for source in paper.sources if source.pdf)
        return next((copy for copy in copies if copy.exists()), None)

    def _choose_base(self, base: str) -> None:
        if base != self.setting("base"):
            with self.transaction():
                if base != self.base and self.papers.last_number():
                    raise InputError(f"{self.folder} already mints its IRIs under {self.base}")
                self.set_setting("base", base)

    def _forget_changes(self) -> None:
        self.stale_records: dict[int, list[Claim] | None] = {}  # with a new paper's claims, which need no reading back
        self.stale_agents: set[int] = set()  # whose names may no longer be those that their live papers give
        self.stale_subjects: set[str] = set()  # of statements
        self._stale_papers: set[int] = set()

    def _advance_sequence(self) -> None:
        """By a random amount, so that two copies of a ledger that go separate ways never meet again."""
        if self._stale_papers or self.stale_subjects:
            sequence = self.sequence + 1 + secrets.randbits(28)
            self.db.execute("INSERT INTO sequences VALUES (?)", [sequence])
            self.papers.stamp(self._stale_papers, sequence)
            self.statements.stamp(self.stale_subjects, sequence)
