"""`search` and `reviewers`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontodoc.cli.common import format_option, library_option, main, open_library, say

if TYPE_CHECKING:
    from ontodoc.record import Paper
    from ontodoc.search.results import Results

limit_option = click.option("--limit", "-n", type=click.IntRange(min=1), default=10, help="How many to show.")


@main.command()
@click.argument("words", nargs=-1)
@click.option("--year", help="A year, or a span such as 2005-2010, 2005- or -2010.")
@click.option("--area", help="An ACM code or label, with the areas below it, or a subject's IRI.")
@click.option("--author", help="A name, a surname, or a person's id or IRI.")
@click.option("--like", metavar="PAPER", help="Rank by likeness to a paper of the library or to a PDF.")
@limit_option
@click.option("--offset", type=click.IntRange(min=0), default=0, help="How many to skip.")
@click.option("--rebuild", is_flag=True, help="Make the index anew first.")
@format_option
@library_option
def search(
    words: tuple[str, ...],
    year: str | None,
    area: str | None,
    author: str | None,
    like: str | None,
    limit: int,
    offset: int,
    rebuild: bool,
    format_: str,
    folder: Path,
) -> None:
    """Search titles, abstracts, names, keywords and the text of PDFs, blind to case and accents.

    A paper must have all the WORDS. Write '"a phrase"' in quotes, a prefix* with a star, and -unwanted after '--'.

    \b
    Examples:
      ontodoc search skip lists --year 2005-2010 --area H.2
      ontodoc search --like skip-lists.pdf
    """
    has_query = bool(words or year or area or author or like)
    if not has_query and not rebuild:
        raise click.UsageError("give some words, a filter or --like")
    library = open_library(folder)
    if rebuild:
        library.reindex()
        say(f"Indexed {library.count():,} papers.")
    if has_query:
        text = " ".join(words)
        found = library.search(text, year=year, area=area, author=author, like=like, limit=limit, offset=offset)
        _print_hits(found, format_)
        say(f"{len(found.hits):,} of {found.total:,} papers." if found.total else "No paper matches.")


@main.command()
@click.argument("paper")
@limit_option
@click.option("--conflicts/--no-conflicts", default=True, help="Leave out its authors, co-authors and colleagues.")
@click.option("--years", type=click.IntRange(min=0), default=5, help="For how long a shared paper or post counts.")
@format_option
@library_option
def reviewers(paper: str, limit: int, conflicts: bool, years: int, format_: str, folder: Path) -> None:
    """Suggest reviewers from the library's people, each with the papers that speak for them.

    PAPER is a paper of the library or a PDF, which is read but not added.

    \b
    Example:
      ontodoc reviewers submission.pdf --limit 5
    """
    from msgspec import json

    found = open_library(folder).reviewers(paper, limit=limit, conflicts=conflicts, years=years)
    for rank, reviewer in enumerate(found, 1):
        person, place = reviewer.person, reviewer.institution
        if format_ == "jsonl":
            papers = [
                {"id": p.id, "iri": p.iri, "title": p.record.title, "year": p.record.year} for p in reviewer.papers
            ]
            line = {"name": person.name, "iri": person.iri, "institution": place, "score": reviewer.score}
            click.echo(json.encode(line | {"papers": papers}))
        else:
            click.echo(f"{rank}. {person.name}{f' ({place})' if place else ''}  {reviewer.score:.2f}")
            click.echo("\n".join(f"     {_heading(evidence)}" for evidence in reviewer.papers))
    if not found:
        say("Nobody without a conflict has written anything like it." if conflicts else "No paper is like it.")


def _print_hits(found: "Results", format_: str) -> None:
    from ontodoc.sources.jsonl import json_line

    for hit in found.hits:
        paper = hit.paper
        if format_ == "jsonl":
            more = {"id": paper.id, "iri": paper.iri, "score": round(hit.score, 4), "passage": hit.passage}
            click.echo(json_line(paper.record, False, **more), nl=False)
            continue
        click.echo(_heading(paper))
        if names := [author.name for author in paper.record.authors]:
            click.echo(f"{'':20}{', '.join(names[:5])}{' et al.' if len(names) > 5 else ''}")
        if hit.passage:
            marked = (click.style(text, bold=True) if is_match else text for text, is_match in hit.passage.pieces())
            click.echo(f"{'':20}p. {hit.passage.page}: …{''.join(marked)}…")


def _heading(paper: "Paper") -> str:
    return f"{paper.id}  {paper.record.year or '    '}  {paper.record.title}"
