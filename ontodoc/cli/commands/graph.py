"""The commands that read the graph: query, export, validate and store."""

import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontodoc.cli.common import library_option, main, open_library, say
from ontodoc.cli.table import print_table
from ontodoc.export import DSPACE_ROWS, FORMATS, format_of

if TYPE_CHECKING:
    from ontodoc.graph.validation import Problem
    from ontodoc.record import Paper

ANSWER_FORMATS = ("table", "csv", "tsv", "json", "xml", "turtle", "ntriples", "rdfxml", "jsonld")


def _pairs(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if wrong := [value for value in values if "=" not in value]:
        raise click.BadParameter(f"'{wrong[0]}' is not KEY=VALUE")
    return {key.strip().lstrip("?$"): value for key, value in (pair.split("=", 1) for pair in values)}


param_option = click.option(
    "-p", "--param", "params", multiple=True, metavar="KEY=VALUE", callback=_pairs, help="A parameter of the query."
)


@main.command()
@click.argument("source", metavar="[NAME|FILE|TEXT]", required=False)
@param_option
@click.option("--format", "format_", type=click.Choice(ANSWER_FORMATS), default="table")
@click.option("--timeout", type=click.FloatRange(0, min_open=True), metavar="SECONDS", help="Stop after this long.")
@click.option("--allow-network", is_flag=True, help="Let SERVICE clauses ask other servers.")
@click.option("--show", is_flag=True, help="Print the query's text instead of running it.")
@library_option
def query(
    source: str | None,
    params: dict[str, str],
    format_: str,
    timeout: float | None,
    allow_network: bool,
    show: bool,
    folder: Path,
) -> None:
    """Ask the library in SPARQL. Alone, list the stored queries.

    \b
    ontodoc query top-authors
    ontodoc query papers-by-author --param author="Helena Marwick" --format csv
    ontodoc query 'SELECT ?title { ?paper a od:Document ; dcterms:title ?title }'
    """
    from ontodoc.graph.query.results import from_json
    from ontodoc.graph.query.stored import find_query

    if source is None:
        _list_queries()
        return
    found = find_query(asked := query_in(source))
    if show:
        click.echo(found.text, nl=False)
        return
    library, rows = open_library(folder), None
    library.update_graph(progress=_bar)
    with _interruptible():
        if timeout:
            wanted = "json" if format_ == "table" else format_
            _, body = library.query_document(
                asked, params, format=wanted, timeout=timeout, max_bytes=1 << 30, allow_network=allow_network
            )
            if format_ == "table":
                rows = print_table(from_json(body))
            else:
                click.echo(body, nl=False)
        elif format_ == "table":
            rows = print_table(library.query(asked, params, allow_network=allow_network))
        else:
            library.write_query(asked, params, sys.stdout.buffer, format=format_, allow_network=allow_network)
    limit = next((parameter.default for parameter in found.parameters if parameter.name == "limit"), None)
    if limit and limit.isdigit() and "limit" not in params and rows in (None, int(limit)):
        say(f"At most {limit} rows are given; --param limit=all gives the rest.")


@main.command()
@click.argument("papers", nargs=-1)
@click.option("--format", "format_", type=click.Choice(list(FORMATS)), help="[default: by the file's name, or turtle]")
@click.option("-o", "--output", metavar="FILE|DIR/", help="oai_dc, qdc, saf and dc-csv also write into a folder.")
@click.option("--query", "source", metavar="NAME|FILE|TEXT", help="Export only the papers among its answers.")
@param_option
@click.option("--inferred", is_flag=True, help="Add what the ontology entails (RDF formats).")
@click.option("--collection", metavar="HANDLE", default="", help="The DSpace collection to deposit in (dc-csv, saf).")
@click.option("--pdfs/--no-pdfs", default=None, help="Take the PDFs along (bibtex, ris, saf).  [default: only for saf]")
@library_option
def export(
    papers: tuple[str, ...],
    format_: str | None,
    output: str | None,
    source: str | None,
    params: dict[str, str],
    folder: Path,
    **options: Any,
) -> None:
    """Write the library, or some PAPERS, as RDF, Dublin Core, a bibliography, a table or a DSpace deposit.

    \b
    ontodoc export -o library.owl
    ontodoc export -o papers.xlsx
    ontodoc export --format saf --collection 123456789/2 -o deposit.zip
    ontodoc export --format oai_dc -o records/
    ontodoc export --format bibtex --query papers-in-area --param area=H.3
    """
    if params and not source:
        raise click.UsageError("--param goes with --query")
    chosen = format_ or format_of(Path(output or "").suffix)
    if chosen in ("saf", "xlsx") and output is None and sys.stdout.isatty():
        raise click.UsageError(f"{chosen} is no text: name a file with -o")
    library = open_library(folder)
    if source:
        library.update_graph(progress=_bar)
    count = library.export(
        chosen,
        sys.stdout.buffer if output in (None, "-") else str(output),
        papers=papers or None,
        query=source and query_in(source),
        params=params,
        progress=_bar,
        **options,
    )
    say(f"Exported {count:,} paper{'s' * (count != 1)}.")
    if chosen == "dc-csv" and not format_:
        say("This is DSpace's CSV. For a table to correct papers in, give --format csv or write an .xlsx file.")
    if chosen == "dc-csv" and not options["collection"]:
        say("DSpace needs a collection in each row: --collection HANDLE fills that column.")
    if chosen == "dc-csv" and count > DSPACE_ROWS and not Path(output or "-").is_dir():
        say(f"By default DSpace takes {DSPACE_ROWS:,} rows at a time. With -o DIR/ they come in files of that size.")


@main.command()
@click.option("--reason", is_flag=True, help="Also ask HermiT whether the library is consistent. Needs Java.")
@library_option
def validate(reason: bool, folder: Path) -> None:
    """Check the graph against the SHACL shapes. A missing field is a warning; only a violation fails.

    \b
    ontodoc validate --reason
    """
    library = open_library(folder)
    library.update_graph(progress=_bar)
    found = library.validate(reason=reason)
    for problem in found.violations:
        _print_problem("Violation", problem, problem.examples)
    for problem in found.warnings:
        _print_problem("Warning", problem, problem.examples[:3])
    if reason:
        click.echo(f"HermiT finds the library {'consistent' if found.consistent else 'inconsistent'}.")
    violations, warnings = (sum(problem.nodes for problem in kind) for kind in (found.violations, found.warnings))
    verdict = "valid" if found.conforms else "not valid"
    click.echo(f"The library is {verdict}. Violations: {violations:,}. Warnings: {warnings:,}.")
    if not found.conforms:
        raise click.exceptions.Exit(1)


@main.command()
@click.argument("url", required=False)
@click.option("--update-url", metavar="URL", help="Where the server takes updates, if not at URL.")
@click.option("--embedded", is_flag=True, help="Keep the graph in the library's folder again.")
@click.option("--rebuild", is_flag=True, help="Build the graph again from the ledger.")
@library_option
def store(url: str | None, update_url: str | None, embedded: bool, rebuild: bool, folder: Path) -> None:
    """Bring the graph up to date and say where it is kept, or move it to the SPARQL 1.1 server at URL.

    Credentials come from ONTODOC_STORE_USER and ONTODOC_STORE_PASSWORD, or from ONTODOC_STORE_TOKEN.

    \b
    ontodoc store http://localhost:7878/query --update-url http://localhost:7878/update
    ontodoc store --rebuild
    """
    if (url and embedded) or (update_url and not url):
        raise click.UsageError("give either URL, with --update-url if the server needs it, or --embedded")
    library = open_library(folder, create=bool(url))
    if url or embedded:
        library.use_store(url, update_url, progress=_bar)
    library.update_graph(rebuild=rebuild, progress=_bar)
    remote = library.store
    click.echo(f"{remote['query_url']}, in the graph <{remote['graph']}>" if remote else library.path / "graph")


def query_in(source: str) -> str | Path:
    if source == "-":
        return sys.stdin.read()
    is_file = "{" not in source and len(source) < 250 and Path(source).is_file()
    return Path(source) if is_file else source


def _bar(papers: "Iterable[Paper]", total: int) -> "Iterable[Paper]":
    if total < 2000 or not sys.stderr.isatty():
        return papers
    from tqdm import tqdm

    return tqdm(papers, total=total, unit=" papers", leave=False)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Python hears of Ctrl-C only when Oxigraph returns, which a costly query may never do."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _list_queries() -> None:
    from ontodoc.graph.query.stored import stored_queries

    width = max(map(len, stored_queries())) + 2
    for name, stored in stored_queries().items():
        click.echo(f"{name:{width}}{stored.purpose}")
        for parameter in stored.parameters:
            default = f" (default: {parameter.default})" if parameter.default else ""
            click.echo(f"{'':{width}}  {parameter.name}: {parameter.help}{default}")


def _print_problem(severity: str, problem: "Problem", examples: list[str]) -> None:
    from ontodoc.graph.vocabulary import shorten

    click.echo(f"{severity}: {problem.message} ({shorten(problem.property)}): {problem.nodes:,}")
    for iri in examples:
        click.echo(f"  {iri}")
    if problem.nodes > len(examples):
        click.echo(f"  and {problem.nodes - len(examples):,} more")
