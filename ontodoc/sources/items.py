"""What reading a source gives: claims, PDFs that are still to be read, deletions and failures."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from harvest.text_file import TextFile
from ontodoc.normalize.text import clean, storable
from ontodoc.record import Claim, Method, Record

_LOCATION = re.compile(r"(?!https?:)\w\w+(://|::)", re.IGNORECASE)


class PdfFile(NamedTuple):
    """A PDF to read: a path or an fsspec location, its public name, and the key of the claim that links to it."""

    location: str
    source: str
    companion: str | None = None
    is_temporary: bool = False  # a download or an upload, whose path means nothing

    @classmethod
    def at(cls, location: Path | str, companion: str | None = None) -> "PdfFile":
        return cls(str(location), clean(Path(str(location).partition("::")[0]).name), companion)

    @property
    def shown(self) -> str:
        return self.source if self.is_temporary else self.location


class Deletion(NamedTuple):
    """A repository says that it has deleted the record with this key."""

    key: str


class Failure(NamedTuple):
    source: str
    cause: str

    @classmethod
    def of(cls, source: Path | str, error: Exception) -> "Failure":
        cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
        return cls(storable(str(source)), cause.removeprefix(f"{source}: ").removeprefix(f"{Path(source).name}: "))


Item = Claim | PdfFile | Deletion | Failure


@dataclass
class SourceFile(TextFile):
    """A file to tell the format of and to read."""

    source: str  # its public name
    address: str | None  # where it came from: its own path, a URL or a location. An upload has none
    rules: Path | None = None  # for pages
    media_type: str = ""  # as a server declared it

    @classmethod
    def at(cls, path: Path, rules: Path | None = None) -> "SourceFile":
        return cls(path, clean(path.name), str(path), rules)

    @property
    def is_local(self) -> bool:
        """Only then are the files that it links to opened."""
        return self.address == str(self.path)

    @property
    def shown(self) -> str:
        return storable(self.address or self.source)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def opening(self) -> bytes:
        """Without the zeros of UTF-16."""
        with self.path.open("rb") as stream:
            return stream.read(8192).replace(b"\0", b"")

    def entry(self, position: int, method: Method, record: Record, **more: Any) -> Claim:
        """Its key serves only the PDFs that follow it: the library gives it a lasting one."""
        path = self.address
        return Claim(
            key=f"entry {position}", method=method, source=self.source, path=path, record=record, is_entry=True, **more
        )


class ReadOptions(NamedTuple):
    """What a user says of how files are to be read."""

    rules: Path | None = None  # for pages
    columns: Mapping[str, str] | None = None  # for tables: headings, and the fields that their columns hold
    on_notice: Callable[[str], None] | None = None  # hears of what was left out, though nothing failed

    def file(self, path: Path, source: str, address: str, media_type: str = "") -> SourceFile:
        listener = partial(self._notify, storable(address))
        return SourceFile(path, source, address, self.rules, media_type, columns=self.columns or {}, listener=listener)

    def _notify(self, address: str, message: str) -> None:
        if self.on_notice:
            self.on_notice(f"{address}: {clean(message)}")


def as_pdf(file: SourceFile) -> list[Item]:
    return [PdfFile(str(file.path), file.source, is_temporary=not file.is_local)]


def is_location(target: str) -> bool:
    """Whether fsspec reads this, rather than the disk or the harvester."""
    return bool(_LOCATION.match(target))


def absolute(location: str) -> str:
    return location if is_location(location) else str(Path(location).absolute())
