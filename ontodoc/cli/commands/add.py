"""`add` and `extract`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontodoc.cli.common import jobs_option, library_option, main, open_library, say
from ontodoc.cli.progress import conclude, progress, remark

if TYPE_CHECKING:
    from ontodoc.ingest.report import Outcome
    from ontodoc.record import Record

targets_argument = click.argument("targets", metavar="PATH|URL|DOI...", nargs=-1, required=True)
reader_option = click.option(
    "--reader", type=click.Choice(["pdfium", "pdfminer"]), default="pdfium", help="What reads the PDFs."
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Read the PDFs on this Dask cluster.")


def _columns(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"'{wrong[0]}' is not HEADING=FIELD")
    return {heading: field for heading, _, field in (pair.rpartition("=") for pair in pairs)}


column_option = click.option(
    "--column",
    "columns",
    metavar="HEADING=FIELD",
    multiple=True,
    callback=_columns,
    help="Say what a table's column holds, as in 'Pub Year=year'.",
)


@main.command()
@targets_argument
@column_option
@library_option
@jobs_option
@scheduler_option
@reader_option
@click.option("--base", metavar="IRI", help="Where a new library mints its IRIs.  [default: http://localhost:8070/]")
@click.option("--draft", is_flag=True, help="Keep new papers out of the graph until they are confirmed.")
@click.option("--header-only", is_flag=True, help="Leave the text and the references of PDFs for 'link'. Quicker.")
@click.option("-v", "--verbose", is_flag=True, help="List each paper once it is stored, and the files passed over.")
def add(targets: tuple[str, ...], folder: Path, base: str | None, verbose: bool, **options: Any) -> None:
    """Add papers to the library.

    Takes PDFs, folders, saved pages, bibliographies, JSON lines, RDF, URLs, DOIs and arXiv ids.

    \b
    Example:
      ontodoc add papers/ references.bib 10.1145/361219.361220
    """
    library = open_library(folder, create=True, base=base)
    with progress(_expected(targets)) as step:

        def tell(outcome: "Outcome") -> None:
            step(remark(outcome))
            if verbose and outcome.paper:
                click.echo(f"{outcome.status}\t{outcome.paper}\t{outcome.source}")

        report = library.add(*targets, **options, on_outcome=tell)
    for path in report.passed_over if verbose else ():
        click.echo(f"passed over\t\t{click.format_filename(path)}")
    for notice in report.notices:
        say(notice)
    if report.passed_over and not verbose:
        say("--verbose lists the files that were passed over.")
    conclude(report, library.count())


@main.command()
@targets_argument
@column_option
@click.option("--full", is_flag=True, help="Read whole papers: their sections, captions and references too.")
@click.option("--citations", is_flag=True, help="Parse text files with a reference on each line; - is standard input.")
@click.option("--format", "format_", type=click.Choice(["text", "jsonl", "markdown", "tei"]), default="text")
@jobs_option
@scheduler_option
@reader_option
@click.option(
    "--explain",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.png",
    help="Draw one PDF's page with the fields marked.",
)
@click.option("--models", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A library's models/.")
@click.option("--rules", type=click.Path(exists=True, path_type=Path), help="Your own site rules.")
def extract(targets: tuple[str, ...], citations: bool, format_: str, explain: Path | None, **options: Any) -> None:
    """Print what OntoDoc reads, touching no library.

    \b
    Examples:
      ontodoc extract papers/ --format jsonl > records.jsonl
      ontodoc extract --full paper.pdf --format markdown
    """
    from ontodoc.cli.records import printer
    from ontodoc.sources.extracting import extract_each

    if citations:
        _print_citations(targets, format_)
        return
    if explain and not (len(targets) == 1 and Path(targets[0]).is_file()):
        raise click.UsageError("--explain takes one PDF")
    failed = False
    with progress(_expected(targets)) as step, printer(format_, options["full"]) as show:
        for record in extract_each(*targets, **options, on_notice=say):
            failed |= bool(record.error)
            step(record.error and f"{record.file}: {record.error}")
            show(record)
            if explain and not record.error:
                _draw(Path(targets[0]), record, explain)
    if failed:
        raise click.exceptions.Exit(1)


def _print_citations(files: tuple[str, ...], format_: str) -> None:
    from ontodoc.cli.records import print_references
    from ontodoc.extraction.references.parsing import parse_list

    for file in files:
        try:
            text = (sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()).decode("utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise click.ClickException(f"{file} cannot be read as UTF-8 text: {error}") from error
        print_references(parse_list(text), format_)


def _draw(pdf: Path, record: "Record", picture: Path) -> None:
    from ontodoc.extraction.explain import explain

    explain(pdf.read_bytes(), record).save(picture, "PNG")


def _expected(targets: tuple[str, ...]) -> int | None:
    """How many papers the bar should expect, which only PDFs tell beforehand."""
    from ontodoc.sources.targets import expand

    if not sys.stderr.isatty():
        return None
    pdfs = [str(target).lower().endswith(".pdf") for target in expand(targets)]
    return len(pdfs) if all(pdfs) else None
