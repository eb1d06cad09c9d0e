"""`show`, `edit`, `confirm`, `remove` and `restore`."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontodoc.cli.common import library_option, main, open_library, say
from ontodoc.cli.describe import describe_paper
from ontodoc.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from ontodoc.record import Paper

papers_argument = click.argument("papers", metavar="PAPER...", nargs=-1, required=True)


@main.command()
@click.argument("paper", required=False)
@library_option
@click.option("--format", "format_", type=click.Choice(["text", "jsonl"]), default="text")
@click.option("--state", type=click.Choice(["live", "draft", "removed"]), default="live", help="Which papers to list.")
def show(paper: str | None, folder: Path, format_: str, state: str) -> None:
    """Show a paper and its sources, or list all papers.

    PAPER is an id, IRI, DOI, arXiv id, URL, PDF file or title.

    \b
    Example:
      ontodoc show skip-lists.pdf
    """
    from ontodoc.sources.jsonl import json_line

    library = open_library(folder)
    for found in [library.show(paper)] if paper else library.papers(state):  # type: ignore[arg-type]
        if format_ == "jsonl":
            extra = {"id": found.id, "iri": found.iri, "state": found.state, "sources": found.sources}
            click.echo(json_line(found.record, **extra), nl=False)
        elif paper:
            click.echo(describe_paper(found))
        else:
            click.echo(f"{found.id}  {found.record.year or '    '}  {found.record.title}")


@main.command()
@click.argument("paper")
@click.argument("changes", metavar="FIELD=VALUE...", nargs=-1, required=True)
@library_option
def edit(paper: str, changes: tuple[str, ...], folder: Path) -> None:
    """Correct a paper. A correction outranks every source.

    FIELD is one of the record's fields or any Dublin Core property. Repeat it for a list, and give no value to
    empty it.

    \b
    Example:
      ontodoc edit skip-lists.pdf year=2008 author="Ana Silva" author="Wei Wang" subject=H.3.3 venue=
    """
    from ontodoc.sources.corrections import field_named

    values = defaultdict(list)
    for change in changes:
        name, equals, value = change.partition("=")
        if not equals:
            raise click.UsageError(f"'{change}' is not FIELD=VALUE")
        values[field_named(name)].append(value)
    typed = {field: given if len(given) > 1 else given[0] for field, given in values.items()}
    click.echo(describe_paper(open_library(folder).edit(paper, typed)))


@main.command()
@papers_argument
@library_option
def confirm(papers: tuple[str, ...], folder: Path) -> None:
    """Vouch for papers as they are shown, and publish drafts.

    \b
    Example:
      ontodoc confirm skip-lists.pdf
    """
    _each(papers, open_library(folder).confirm, "Confirmed {id}: {title}")


@main.command()
@papers_argument
@library_option
def remove(papers: tuple[str, ...], folder: Path) -> None:
    """Take papers out of the graph. Your files are not touched.

    \b
    Example:
      ontodoc remove 10.1145/361219.361220
    """
    _each(papers, open_library(folder).remove, "Removed {title} (undo with 'ontodoc restore {id}')")


@main.command()
@papers_argument
@library_option
def restore(papers: tuple[str, ...], folder: Path) -> None:
    """Bring removed papers back.

    \b
    Example:
      ontodoc show --state removed
      ontodoc restore 5f1c0a9be2d4
    """
    _each(papers, open_library(folder).restore, "Restored {id}: {title}")


def _each(references: tuple[str, ...], act: Callable[[str], "Paper"], done: str) -> None:
    failed = False
    for reference in references:
        try:
            paper = act(reference)
            say(done.format(id=paper.id, title=paper.record.title))
        except (InputError, NotFoundError) as error:
            say(f"Error: {error}")
            failed = True
    if failed:
        raise click.exceptions.Exit(1)
