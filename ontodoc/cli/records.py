"""What `extract` prints, in each of its formats."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

import click

from ontodoc.cli.describe import Row, describe
from ontodoc.record import Record
from ontodoc.sources.jsonl import json_line


@contextmanager
def printer(format_: str, whole: bool) -> Iterator[Callable[[Record], None]]:
    """Call what this gives with each record. Only JSON lines show those that failed."""
    if format_ == "tei":
        from ontodoc.export.tei import corpus

        with corpus(sys.stdout.buffer) as write:
            yield lambda record: None if record.error else write(record)
    else:
        yield lambda record: _print(record, format_, whole)


def print_references(references: Iterable[Record], format_: str) -> None:
    if format_ == "tei":
        from ontodoc.export.tei import tei_references

        sys.stdout.buffer.write(tei_references(list(references), raw_citations=True))
    elif format_ == "markdown":
        _print(Record(references=list(references)), format_, True)
    else:
        for record in references:
            if format_ == "jsonl":
                sys.stdout.buffer.write(json_line(record))
            elif record.text:
                click.echo(describe(record, [("Entry", record.text)], [("Year", record.year)]) + "\n")


def _print(record: Record, format_: str, whole: bool) -> None:
    if format_ == "jsonl":
        sys.stdout.buffer.write(json_line(record, whole))
    elif format_ == "markdown" and not record.error:
        from ontodoc.export.markdown import markdown

        click.echo(markdown(record))
    elif not record.error:
        click.echo(describe(record, [("File", record.file)], _body(record)) + "\n")


def _body(record: Record) -> list[Row]:
    sections = ([("Section", each.heading), *(("", text) for text in each.paragraphs)] for each in record.sections)
    captions = [("Caption", caption) for caption in record.captions]
    return [*chain(*sections), *captions, *(("Reference", entry.text) for entry in record.references)]
