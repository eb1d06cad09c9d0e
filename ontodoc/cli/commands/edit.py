"""`edit` and `create`."""

from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontodoc.cli.commands.graph import param_option, query_in
from ontodoc.cli.common import library_option, main, open_library, say
from ontodoc.cli.describe import describe_paper, describe_value

if TYPE_CHECKING:
    from ontodoc.curation.bulk import Corrections

_SHOWN = 200  # characters of a value


@main.command()
@click.argument("arguments", metavar="[PAPER] FIELD=VALUE...", nargs=-1)
@click.option(
    "--from", "edited", type=click.Path(dir_okay=False, path_type=Path), help="An export that you have edited."
)
@click.option("--query", "source", metavar="NAME|FILE|TEXT", help="Correct all the papers among its answers.")
@param_option
@click.option("--dry-run", is_flag=True, help="Show the differences, and change nothing.")
@library_option
def edit(
    arguments: tuple[str, ...],
    edited: Path | None,
    source: str | None,
    params: dict[str, str],
    dry_run: bool,
    folder: Path,
) -> None:
    """Correct a paper, the papers of a query, or those in an edited table. A correction outranks every source.

    FIELD is one of the record's fields or any Dublin Core property. Repeat it for a list, and give no value to
    empty it. One 'undo' takes back the whole command.

    \b
    Examples:
      ontodoc edit skip-lists.pdf year=2008 author="Ana Silva" author="Wei Wang" subject=H.3.3 venue=
      ontodoc edit --query papers-in-venue --param venue=JACM venue="Journal of the ACM"
      ontodoc export -o papers.xlsx
      ontodoc edit --from papers.xlsx --dry-run
    """
    if params and not source:
        raise click.UsageError("--param goes with --query")
    if edited and (arguments or source):
        raise click.UsageError("--from takes no papers and no fields: the file has them")
    if not edited and len(arguments) < (1 if source else 2):
        raise click.UsageError("give a PAPER or --query, and at least one FIELD=VALUE; or give --from")
    changes = _typed(arguments if source else arguments[1:])
    library = open_library(folder)
    if edited:
        done = library.edit_from(edited, dry_run=dry_run)
    elif source:
        done = library.edit_many(changes, query=query_in(source), params=params, dry_run=dry_run)
    elif dry_run:
        done = library.edit_many(changes, papers=arguments[:1], dry_run=True)
    else:
        click.echo(describe_paper(library.edit(arguments[0], changes)))
        return
    _tell(done, f"{edited}: " if edited else "", dry_run)


@main.command()
@click.argument("values", metavar="FIELD=VALUE...", nargs=-1, required=True)
@click.option("--draft", is_flag=True, help="Keep it out of the graph until it is confirmed.")
@library_option
def create(values: tuple[str, ...], draft: bool, folder: Path) -> None:
    """Make a paper with no file. The fields are those of 'edit', and a title is needed.

    \b
    Example:
      ontodoc create title="Notes on Skip Lists" author="Ana Silva" year=2008 kind=report
    """
    typed = _typed(values)
    click.echo(describe_paper(open_library(folder, create=True).create(typed, draft=draft)))


def _typed(changes: tuple[str, ...]) -> dict[str, str | list[str]]:
    from ontodoc.curation.typed import field_named

    values = defaultdict(list)
    for change in changes:
        name, equals, value = change.partition("=")
        if not equals:
            raise click.UsageError(f"'{change}' is not FIELD=VALUE")
        values[field_named(name)].append(value)
    return {field: given if len(given) > 1 else given[0] for field, given in values.items()}


def _tell(done: "Corrections", prefix: str, dry_run: bool) -> None:
    for (id_, title), differences in groupby(done.differences, lambda each: (each.paper, each.title)):
        click.echo(f"{id_}  {title or '(untitled)'}")
        for each in differences:
            click.echo(f"  {each.field.removeprefix('terms.')}: {' → '.join(_contrasted(each.before, each.after))}")
    for message in done.failures + done.notices:
        say(prefix + message)
    summary = f"{'Would correct' if dry_run else 'Corrected'} {done.corrected:,} paper{'s' * (done.corrected != 1)}"
    summary += f", {done.unchanged:,} unchanged" + f", {len(done.failures):,} refused" * bool(done.failures)
    say(summary + ("; 'ontodoc undo' takes it back." if done.step else "."))
    if done.failures:
        raise click.exceptions.Exit(1)


def _contrasted(before: Any, after: Any) -> list[str]:
    """Long values from a little before where they part."""
    texts = [describe_value(value) or "(empty)" for value in (before, after)]
    common = next(
        (index for index, pair in enumerate(zip(*texts, strict=False)) if pair[0] != pair[1]), min(map(len, texts))
    )
    start = common - 30 if common > _SHOWN // 2 else 0
    return ["…" * bool(start) + text[start : start + _SHOWN] + "…" * (len(text) > start + _SHOWN) for text in texts]
