"""What every capability of a library stands on: its folder, its ledger and its write transactions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Self

from ontodoc.errors import InputError
from ontodoc.ledger import Change, Ledger
from ontodoc.normalize.text import storable
from ontodoc.record import Claim, Paper

PaperName = Paper | str | PathLike[str]  # a paper, or its id, IRI, DOI, arXiv id, URL, PDF file or title

_BASE = re.compile(r"[a-z][a-z0-9+.-]*://[^\s<>\"{}|\\^`#?]+")


class LibraryCore:
    """One object serves one thread at a time. Opening is cheap, and any number may be open on one folder."""

    def __init__(self, path: str | PathLike[str], *, create: bool = True, base: str | None = None) -> None:
        """Open the library in a folder. `base` is the IRI that a new library mints its own under."""
        if base and not _BASE.fullmatch(base):
            raise InputError(f"'{base}' is not a base IRI such as https://example.org/library/")
        self.path = Path(path).absolute()
        self.models = self.path / "models"
        self.ledger = Ledger(self.path, create=create)
        if base:
            self._choose_base(base.removesuffix("/") + "/")

    def close(self) -> None:
        self.ledger.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def pdf_path(self, paper: Paper) -> Path | None:
        """The library's copy of a paper's PDF."""
        copies = (self._pdf_file(source.pdf) for source in paper.sources if source.pdf)
        return next((copy for copy in copies if copy.exists()), None)

    def backup(self, destination: str | PathLike[str]) -> None:
        """Copy the library, also while others write to it. The copy is a library: open it, or move it back."""
        from ontodoc.ledger.backup import back_up

        back_up(self.ledger, Path(destination).absolute())

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, in which everything derived from the changed papers is brought up to date."""
        with self.ledger.transaction():
            yield
            self._settle()

    def _settle(self) -> None:
        while changes := self.ledger.settle():
            self._follow(changes)

    def _follow(self, changes: list[Change]) -> None:
        """A capability that derives something from papers extends this, and calls super()."""

    def _advise(self, claims: list[Claim]) -> None:
        """May settle doubtful readings of PDFs that are about to be stored."""

    def _while_adding(self) -> None:
        """May start on an index, when a large batch is on disk and more are likely to come."""

    def _after_adding(self) -> None:
        """May bring an index up to date, once new papers are on disk."""

    def _number(self, paper: PaperName) -> int:
        """The ledger's number for a paper, or for whatever people call it by."""
        if isinstance(paper, Paper):
            return self.ledger.find(paper.iri)
        pdf = self.ledger.value("SELECT pdf FROM files WHERE path = ?", storable(str(Path(paper).absolute())))
        return (pdf and self.ledger.paper_of(f"pdf:{pdf}")) or self.ledger.find(str(paper))

    def _pdf_file(self, sha256: str) -> Path:
        return self.path / "pdfs" / sha256[:2] / f"{sha256}.pdf"

    def _choose_base(self, base: str) -> None:
        with self.ledger.transaction():
            if base != self.ledger.base and self.ledger.value("SELECT 1 FROM papers"):
                raise InputError(f"{self.path} already mints its IRIs under {self.ledger.base}")
            self.ledger.set_setting("base", base)
