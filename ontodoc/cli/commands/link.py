"""`link`."""

from pathlib import Path

import click

from ontodoc.cli.common import jobs_option, library_option, main, open_library, say
from ontodoc.cli.progress import progress


@main.command()
@click.argument("papers", metavar="[PAPER]...", nargs=-1)
@library_option
@jobs_option
@click.option("--again", is_flag=True, help="Also read the PDFs that have been read before.")
def link(papers: tuple[str, ...], folder: Path, jobs: int | None, again: bool) -> None:
    """Read the text and the references of PDFs of which only the header has been read.

    That is so after 'add --header-only', and in older libraries. It names the PDFs in which it finds no list.
    With a PAPER, reads only that one and prints its entries, each after the id of the paper that it cites.

    \b
    Example:
      ontodoc link && ontodoc query most-cited
    """
    library = open_library(folder)
    with progress() as step:
        report = library.link(*papers, again=again, jobs=jobs, on_pdf=step)
    for paper in papers:
        for reference in library.references(paper):
            click.echo(f"{reference.paper.id if reference.paper else '-':12}\t{reference.text}")
    lacking = f"; no reference list was found in {report.without_list:,}" if report.without_list else ""
    say(
        f"Read {report.pdfs:,} PDF{'s' * (report.pdfs != 1)}{lacking}. "
        f"References in the library: {report.entries:,}, with {report.linked:,} linked to its own papers."
    )
    if report.failures:
        raise click.exceptions.Exit(1)
