"""A query's answer as a table for a terminal."""

import shutil
import sys
from typing import TYPE_CHECKING, Any

import click

from ontodoc.cli.common import say

if TYPE_CHECKING:
    from ontodoc.graph.query.results import Rows


def print_table(answer: "Rows | bool") -> int:
    """Returns the number of rows. In a terminal, the widest columns give way until the table fits."""
    if isinstance(answer, bool):
        click.echo(str(answer).lower())
        return 1
    rows = [answer.columns, *([_cell(value) for value in row.values()] for row in answer)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    while room and sum(widths) + 2 * len(widths) > room and max(widths) > 14:
        widths[widths.index(max(widths))] -= 1
    rows.insert(1, ["-" * width for width in widths])
    click.echo("\n".join("  ".join(map(_fit, row, widths)).rstrip() for row in rows))
    if not answer:
        say("No rows.")
    return len(answer)


def _cell(value: Any) -> str:
    from ontodoc.normalize.text import clean

    return "" if value is None else clean(f"{value:.4g}" if isinstance(value, float) and value < 1 else str(value))


def _fit(text: str, width: int) -> str:
    """An IRI keeps its end, which is the id that other commands take."""
    if len(text) <= width:
        return text.ljust(width)
    return f"…{text[1 - width :]}" if text.startswith(("http://", "https://")) else f"{text[: width - 1]}…"
