"""`history`, `undo`, `redo` and `backup`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontodoc.cli.common import format_option, library_option, main, open_library, say
from ontodoc.cli.describe import describe_paper

if TYPE_CHECKING:
    from ontodoc.curation.history import Entry

_NUMBER = click.IntRange(1, 10**12)


@main.command()
@click.argument("paper")
@click.option("--take-back", type=_NUMBER, metavar="CLAIM", help="Stop counting the claim with this number.")
@click.option("--bring-back", type=_NUMBER, metavar="CLAIM", help="Count the claim with this number again.")
@format_option
@library_option
def history(paper: str, take_back: int | None, bring_back: int | None, format_: str, folder: Path) -> None:
    """List all that was said and decided about a paper, oldest first, superseded claims too.

    A claim or a correction is taken back by its number. A decision is a step, which 'ontodoc undo' takes back.

    \b
    Examples:
      ontodoc history skip-lists.pdf
      ontodoc history skip-lists.pdf --take-back 12
    """
    from msgspec import json

    if take_back and bring_back:
        raise click.UsageError("give either --take-back or --bring-back")
    library = open_library(folder)
    if claim := take_back or bring_back:
        click.echo(describe_paper((library.take_back if take_back else library.bring_back)(paper, claim)))
        return
    for entry in library.history(paper):
        click.echo(json.encode(entry) if format_ == "jsonl" else _describe(entry))


@main.command()
@click.argument("number", type=_NUMBER, required=False)
@click.option("--list", "listing", is_flag=True, help="List the steps that stand, and undo nothing.")
@library_option
def undo(number: int | None, listing: bool, folder: Path) -> None:
    """Take back the latest step, or the one with this NUMBER: a whole add, an edit, a merge and so on.

    \b
    Example:
      ontodoc undo --list
      ontodoc undo 3
    """
    if listing:
        _list(folder, undone=False)
    else:
        step = open_library(folder).undo(number)
        say(f"Undone: {step.summary} (bring it back with 'ontodoc redo {step.number}')")


@main.command()
@click.argument("number", type=_NUMBER, required=False)
@click.option("--list", "listing", is_flag=True, help="List the steps that are undone, and redo nothing.")
@library_option
def redo(number: int | None, listing: bool, folder: Path) -> None:
    """Bring back the step that was undone last, or the one with this NUMBER.

    \b
    Example:
      ontodoc redo 3
    """
    if listing:
        _list(folder, undone=True)
    else:
        say(f"Done again: {open_library(folder).redo(number).summary}")


@main.command()
@click.argument("destination", type=click.Path(path_type=Path))
@library_option
def backup(destination: Path, folder: Path) -> None:
    """Copy the library, also while it is in use.

    The copy is a library itself. To restore it, move it to where the library was.

    \b
    Example:
      ontodoc backup backups/2027-01-02
    """
    open_library(folder).backup(destination)
    say(f"Copied the library to {destination}.")


def _list(folder: Path, *, undone: bool) -> None:
    for step in open_library(folder).steps():
        if bool(step.undone) == undone:
            click.echo(f"{step.number}  {step.time}  {step.summary}")


def _describe(entry: "Entry") -> str:
    from ontodoc.record import fields_of, gist

    step = f"step {entry.step}" if entry.step else "no step"
    if not (claim := entry.claim):
        return f"{step}, {entry.time}, {entry.status}: {entry.summary}"
    source = f"{claim.path or claim.source} ({claim.method})" if claim.is_source else claim.method
    head = f"claim {entry.number} ({step}), {entry.time}, {entry.status}{', unreviewed' * claim.is_draft}: {source}"
    values = {field: gist(value) for field, value in fields_of(claim.record).items()} | dict.fromkeys(
        claim.cleared, "(emptied)"
    )
    values |= {f"also {name}": " ".join(text.split()) for name, text in claim.extra.items()}
    return "\n".join(
        [head, *(textwrap.indent(f"{field.removeprefix('terms.')}: {text}", "  ") for field, text in values.items())]
    )
