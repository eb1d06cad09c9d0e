"""Titles and abstracts to classify, as JSON lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from ontodoc.errors import InputError
from ontodoc.record import Record
from ontodoc.sources.jsonl import numbered_lines, parsed


def read_texts(path: Path) -> Iterator[tuple[Any, Record]]:
    """Each line's id with its text or its error. A line with no id goes by its file, or else by its number."""
    for number, line in numbered_lines(path):
        values: dict[str, Any] = {}
        try:
            values = {key.strip().lower(): value for key, value in msgspec.convert(parsed(line), dict).items()}
            if not values.keys() & {"title", "abstract"}:
                raise InputError("it has neither a title nor an abstract")
            record = msgspec.convert({key: values.get(key) for key in ("title", "abstract")}, Record)
        except (InputError, msgspec.ValidationError) as error:
            record = Record(error=f"line {number}: {error}")
        yield values.get("id", values.get("file") or number), record
