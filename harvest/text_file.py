"""A file of text in any encoding, read a piece at a time and as often as a reader needs."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from harvest.entry import HarvestError
from harvest.text import encoding_of

MAX_BYTES = 500_000_000
_CHUNK = 1 << 16
_HEAD = 1 << 20
_LINE_END = re.compile(r"\r+\n?")


@dataclass
class TextFile:
    path: Path
    columns: Mapping[str, str] = field(default_factory=dict, kw_only=True)  # a table's own headings, and their fields
    listener: Callable[[str], None] | None = field(default=None, kw_only=True)

    def notify(self, message: str) -> None:
        """Tell the user of something that was left out, though nothing failed."""
        if self.listener:
            self.listener(message)

    def chunks(self) -> Iterator[str]:
        """Whatever ends a line in the file, here it is a line feed."""
        with self.path.open(encoding=self.encoding, errors="replace", newline="") as stream:
            chunk = stream.read(_CHUNK).lstrip("\ufeff")
            while chunk:
                while chunk.endswith("\r") and (more := stream.read(16)):
                    chunk += more
                yield _LINE_END.sub("\n", chunk) if "\r" in chunk else chunk
                chunk = stream.read(_CHUNK)

    def lines(self) -> Iterator[str]:
        """Without their ends."""
        unfinished: list[str] = []
        for chunk in self.chunks():
            first, *others = chunk.split("\n")
            unfinished.append(first)
            if others:
                yield "".join(unfinished)
                unfinished = [others.pop()]
                yield from others
        if last := "".join(unfinished):
            yield last

    def text(self) -> str:
        return "".join(self.chunks())

    @cached_property
    def head(self) -> str:
        """Enough to tell the format by."""
        head = ""
        for chunk in self.chunks():
            if len(head := head + chunk) >= _HEAD:
                return head
        if not head.strip():
            raise HarvestError("the file is empty")
        return head

    @cached_property
    def encoding(self) -> str:
        """Told from the file's start and its first lines beyond ASCII, however far down they are."""
        if self.path.stat().st_size > MAX_BYTES:
            raise HarvestError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
        with self.path.open("rb") as stream:
            sample = stream.read(_CHUNK)
            if b"\0" in sample[:100]:  # UTF-16, whose lines do not end at a byte
                return encoding_of(sample)
            sample += stream.readline(_HEAD)
            while len(sample) < _HEAD and (block := stream.read(_CHUNK) + stream.readline(_HEAD)):
                sample += b"" if block.isascii() else block
        return encoding_of(sample)
