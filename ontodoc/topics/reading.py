"""A collection from a file of JSON lines, each with an `id` and a `text`."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from harvest.text import decode
from ontodoc.errors import InputError

MAX_BYTES = 1_000_000_000
_OPENERS: dict[str, Callable[..., Any]] = {".xz": lzma.open, ".gz": gzip.open, ".bz2": bz2.open}


class Texts(NamedTuple):
    by_id: dict[str, str]
    problems: list[str]  # one for each line that was left out


def read_texts(path: Path) -> Texts:
    """A line with no `text` gives its `title` and `abstract`; one with no `id`, its `file` or its line number."""
    texts = Texts({}, [])
    for number, line in enumerate(_content(path).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not (line := line.strip("\ufeff\x1a \t")):
            continue
        try:
            name, text = _document(line, number)
            if texts.by_id.setdefault(name, text) != text:
                raise InputError(f"an earlier line has the id {name!r}")
        except InputError as error:
            texts.problems.append(f"{path}: line {number}: {error}")
    if not texts.by_id:
        cause = texts.problems[0] if texts.problems else f"{path} is empty"
        raise InputError(f'{cause}. Each line should look like {{"id": "a1", "text": "..."}}')
    return texts


def _content(path: Path) -> str:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} holds more than the limit of {MAX_BYTES:,} bytes")
    return decode(data)


def _document(line: str, number: int) -> tuple[str, str]:
    try:
        fields = {key.strip().lower(): value for key, value in msgspec.json.decode(line, type=dict).items()}
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"not one JSON object on a line ({error})") from None
    parts = [fields.get(key) for key in (["text"] if "text" in fields else ["title", "abstract"])]
    if not any(isinstance(part, str) for part in parts):
        raise InputError("no text, title or abstract")
    name = next(value for value in (fields.get("id"), fields.get("file"), number) if value not in (None, ""))
    return str(name), ". ".join(part for part in parts if isinstance(part, str))
