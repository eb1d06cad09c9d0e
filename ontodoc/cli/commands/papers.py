"""`show`, `attach`, `confirm`, `remove` and `restore`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontodoc.cli.common import format_option, library_option, main, open_library, say
from ontodoc.cli.describe import describe_paper, untitled
from ontodoc.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from ontodoc.ledger.tables.steps import Kind
    from ontodoc.library import Library

papers_argument = click.argument("papers", metavar="PAPER...", nargs=-1, required=True)


@main.command()
@click.argument("paper", required=False)
@library_option
@format_option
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
            click.echo(describe_paper(found, library.disagreements(found)))
        else:
            click.echo(f"{found.id}  {found.record.year or '    '}  {found.record.title or untitled(found)}")


@main.command()
@click.argument("paper")
@click.argument("pdf", type=click.Path(dir_okay=False, path_type=Path))
@library_option
def attach(paper: str, pdf: Path, folder: Path) -> None:
    """Give a paper its PDF. What is read off the PDF only fills the paper's gaps.

    \b
    Example:
      ontodoc attach "Notes on Skip Lists" scan.pdf
    """
    attached = open_library(folder).attach(paper, pdf)
    say(f"Attached {pdf} to {attached.id}: {attached.record.title}")


@main.command()
@papers_argument
@library_option
def confirm(papers: tuple[str, ...], folder: Path) -> None:
    """Vouch for papers as they are shown, and publish drafts.

    \b
    Example:
      ontodoc confirm skip-lists.pdf
    """
    _each(open_library(folder), "confirm", papers, "Confirmed {id}: {title}")


@main.command()
@papers_argument
@click.option("--purge", is_flag=True, help="Erase them for good, with their history and the library's PDFs.")
@click.option("--yes", "-y", is_flag=True, help="Purge without asking.")
@library_option
def remove(papers: tuple[str, ...], purge: bool, yes: bool, folder: Path) -> None:
    """Take papers out of the graph. Your files are not touched.

    \b
    Example:
      ontodoc remove 10.1145/361219.361220
    """
    if purge:
        _purge(open_library(folder), papers, yes)
    else:
        _each(open_library(folder), "remove", papers, "Removed {title} (undo with 'ontodoc restore {id}')")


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
    _each(open_library(folder), "restore", papers, "Restored {id}: {title}")


def _purge(library: "Library", names: tuple[str, ...], is_sure: bool) -> None:
    papers = [library.show(name) for name in names]
    for paper in papers:
        say(f"{paper.id}  {paper.record.title or ''}")
    if not is_sure:
        click.confirm(
            f"Erase {'these' if papers[1:] else 'this'} for good, with all history and PDFs?", abort=True, err=True
        )
    library.purge(*papers)
    say("Erased. Backups and exports that were made earlier still hold what they held.")


def _each(library: "Library", kind: "Kind", names: tuple[str, ...], done: str) -> None:
    """The papers are one step, though one that fails does not stop the others."""
    failed = False
    with library.step(kind, f"{done.split()[0].lower()} {len(names):,} papers" if names[1:] else ""):
        for name in names:
            try:
                paper = getattr(library, kind)(name)
                say(done.format(id=paper.id, title=paper.record.title))
            except (InputError, NotFoundError) as error:
                say(f"Error: {error}")
                failed = True
    if failed:
        raise click.exceptions.Exit(1)
