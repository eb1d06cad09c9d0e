"""Formats with a tag at the start of each line."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from harvest.text_file import TextFile

Tagged = list[tuple[str, list[str]]]  # in the file's order: each tag in lower case, with the lines of its value


class Syntax(NamedTuple):
    """`line` has two groups, the tag and its value. `substance` are the tags that show a record which lacks `start`."""

    line: re.Pattern[str]
    start: str
    end: str = ""
    substance: Collection[str] = ()


def records_in(file: TextFile, syntax: Syntax) -> Iterator[tuple[str, Tagged]]:
    """Each record with its place. One without its end neither vanishes nor swallows the next."""
    record: Tagged = []
    first, is_started, has_substance = 0, False, False
    for number, line in enumerate(file.lines(), 1):
        if not (match := syntax.line.match(line)):
            if record and (text := line.strip()):
                record[-1][1].append(text)
            continue
        tag = match[1].lower()
        if tag == syntax.end or (tag == syntax.start and (is_started or not has_substance)):
            if is_started or has_substance:
                yield f"line {first}", record
            record, is_started, has_substance = [], False, False
        if tag != syntax.end:
            first = first if record else number
            record.append((tag, [match[2].strip()]))
            is_started, has_substance = is_started or tag == syntax.start, has_substance or tag in syntax.substance
    if is_started or has_substance:
        yield f"line {first}", record


def fields_of(record: Tagged, listing: Collection[str] = ()) -> dict[str, list[str]]:
    """A value goes on over its lines, except under the tags in `listing`, where each line is a value."""
    fields: dict[str, list[str]] = {}
    for tag, lines in record:
        fields.setdefault(tag, []).extend(lines if tag in listing else [" ".join(lines)])
    return fields
