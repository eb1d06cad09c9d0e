"""Titles and abstracts to classify, as JSON lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from ontodoc.errors import InputError
from ontodoc.json_lines import lines_of, object_on
from ontodoc.record import Record


def read_texts(path: Path) -> Iterator[tuple[Any, Record]]:
    """Each line's id with its text or its error. A line with no id goes by its file, or else by its number."""
    for number, line in lines_of(path):
        values: dict[str, Any] = {}
        try:
            values = object_on(line)
            if not values.keys() & {"title", "abstract"}:
                raise InputError("it has neither a title nor an abstract")
            record = msgspec.convert({key: values.get(key) for key in ("title", "abstract")}, Record)
        except (InputError, msgspec.ValidationError) as error:
            record = Record(error=f"line {number}: {error}")
        yield values.get("id", values.get("file") or number), record
