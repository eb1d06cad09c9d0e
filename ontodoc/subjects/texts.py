"""The papers to classify in a file or a pipe."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import msgspec

from ontodoc.errors import InputError
from ontodoc.json_lines import is_json_lines, lines_of, object_on
from ontodoc.record import Record

Text = tuple[Any, Record]  # what its source calls a paper, and the paper or its error


def read_texts(path: Path, extract: Callable[[Path], Iterable[Record]]) -> Iterator[Text]:
    """JSON lines in a file, a pipe or standard input ("-"). Any other file or folder is for `extract` to read."""
    if not (path.is_file() or path.is_dir()):  # a pipe can be read only once
        stream = nullcontext(sys.stdin.buffer) if path == Path("-") else path.open("rb")
        with stream as pipe, tempfile.TemporaryDirectory() as spool:
            with (copy := Path(spool, "input.jsonl")).open("wb") as out:
                shutil.copyfileobj(pipe, out)
            yield from _json_texts(copy, str(path))
    elif is_json_lines(path):
        yield from _json_texts(path, str(path))
    else:
        yield from ((record.file, record) for record in extract(path))


def _json_texts(path: Path, name: str) -> Iterator[Text]:
    """Each line's id with its text or its error. A line with no id goes by its file, or else by its number."""
    for number, line in lines_of(path):
        values: dict[str, Any] = {}
        try:
            values = object_on(line)
            if not values.keys() & {"title", "abstract"}:
                raise InputError("it has neither a title nor an abstract")
            record = msgspec.convert({key: values.get(key) for key in ("title", "abstract")}, Record)
        except (InputError, msgspec.ValidationError) as error:
            record = Record(file=name, error=f"line {number}: {error}")
        yield values.get("id", values.get("file") or number), record
