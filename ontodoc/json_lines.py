"""Files with a JSON object on each line, packed or not."""

import bz2
import gzip
import json
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import Any, TextIO

import msgspec

from ontodoc.errors import InputError

MAX_LINE = 10_000_000
_OPENERS: dict[str, Callable[..., Any]] = {".xz": lzma.open, ".gz": gzip.open, ".bz2": bz2.open}


def is_json_lines(path: Path) -> bool:
    inner = path.with_suffix("") if path.suffix.lower() in _OPENERS else path
    return inner.suffix.lower() in (".jsonl", ".ndjson")


@contextmanager
def unpacked(path: Path) -> Iterator[BufferedReader]:
    with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
        try:
            yield stream
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"cannot read {path}: {error}") from error


def lines_of(path: Path) -> Iterator[tuple[int, str]]:
    """JSON is always Unicode, and the standard library tells which form, so a stray byte costs only its line."""
    with unpacked(path) as stream:
        text = TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), "surrogateescape")
        yield from numbered(text)


def numbered(text: TextIO) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE), ""), 1):
        if len(line) == MAX_LINE:
            raise InputError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
        if line := line.strip("\ufeff\x1a \t\r\n"):
            yield number, line


def object_on(line: str) -> dict[str, Any]:
    """With its keys in lower case."""
    try:
        values = msgspec.json.decode(line)
    except UnicodeError:
        raise InputError("not UTF-8, which JSON must be") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"not one JSON object on a line ({error})") from None
    if not isinstance(values, dict):
        raise InputError("not a JSON object")
    return {key.strip().lower(): value for key, value in values.items()}
