"""`duplicates`, `merge` and `split`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontodoc.cli.common import format_option, library_option, main, open_library, say

if TYPE_CHECKING:
    from ontodoc.ledger.tables.steps import Step
    from ontodoc.record import Record
    from ontodoc.resolve.duplicates import Duplicate, Kind, Suspect
    from ontodoc.resolve.papers.merges import SourceCount, UnsureMerge


@main.command()
@click.option("--kind", type=click.Choice(["paper", "person", "organization"]), help="Only this kind.")
@click.option("--limit", "-n", type=click.IntRange(min=0), default=50, help="How many of each kind; 0 for all.")
@click.option("--merged", is_flag=True, help="List the papers that were merged on little evidence instead.")
@click.option("--sources", is_flag=True, help="Count each source's records, and those that were merged, instead.")
@format_option
@library_option
def duplicates(kind: "Kind | None", limit: int, merged: bool, sources: bool, format_: str, folder: Path) -> None:
    """List the papers, people and organizations that may be one, with reasons.

    Settle a pair with 'ontodoc merge A B' or 'ontodoc split A B'.

    \b
    Examples:
      ontodoc duplicates --kind person
      ontodoc duplicates --merged
    """
    from msgspec import json

    if merged + sources + bool(kind) > 1:
        raise click.UsageError("give only one of --kind, --merged and --sources")
    library = open_library(folder)
    if sources:
        found = list(map(_source_count, library.source_counts()))
    elif merged:
        found = list(map(_unsure_merge, library.unsure_merges()[: limit or None]))
    else:
        found = list(map(_doubtful_pair, library.duplicates(kind, limit=limit or None)))
    for data, text in found:
        click.echo(json.encode(data) if format_ == "jsonl" else text)
    if not found:
        say("No sources." if sources else "No merge is in doubt." if merged else "No doubtful pairs.")


@main.command()
@click.argument("survivor")
@click.argument("others", metavar="OTHER...", nargs=-1, required=True)
@library_option
def merge(survivor: str, others: tuple[str, ...], folder: Path) -> None:
    """Make papers, people or organizations one. 'ontodoc undo' takes it back.

    Name each by its id or IRI, or by a DOI, file, title, ORCID or name that fits only one. The OTHERs' IRIs keep
    leading to the SURVIVOR.

    \b
    Example:
      ontodoc merge "Ana Silva" "A. Silva"
    """
    _report(open_library(folder).merge(survivor, *others))


@main.command()
@click.argument("one")
@click.argument("other", required=False)
@click.option(
    "--source", "sources", multiple=True, help="A source of the paper ONE, as 'show' names it or 'history' numbers it."
)
@click.option("--paper", "papers", multiple=True, help="A paper of the person or organization ONE.")
@library_option
def split(one: str, other: str | None, sources: tuple[str, ...], papers: tuple[str, ...], folder: Path) -> None:
    """Keep two things apart for good, or take one apart. 'ontodoc undo' takes it back.

    Two that were merged are named by their ids from before. A paper named alone becomes one paper per source.

    \b
    Examples:
      ontodoc split 5f1c0a9be2d4 90be11c2aa07
      ontodoc split "Skip Lists" --source skip-lists.pdf
      ontodoc split "Wei Wang" --paper 10.1145/361219.361220
    """
    _report(open_library(folder).split(one, other, sources=sources, papers=papers))


def _report(decision: "Step") -> None:
    say(f"Done: {decision.summary} (take it back with 'ontodoc undo {decision.number}')")


def _doubtful_pair(pair: "Duplicate") -> tuple[object, str]:
    one, other = ({"id": side.id, "iri": side.iri, "name": side.name} for side in (pair.one, pair.other))
    data = {"kind": pair.kind, "one": one, "other": other, "reason": pair.reason}
    return data, f"{pair.kind}: {pair.reason}\n  {_describe(pair.one)}\n  {_describe(pair.other)}"


def _unsure_merge(merge: "UnsureMerge") -> tuple[object, str]:
    sides = merge.one, merge.other
    one, other = ({"claim": side.claim, "source": side.source, "title": side.record.title} for side in sides)
    lines = [f"{side.source}: {side.record.title} ({_details(side.record)})" for side in sides]
    lines.append(f"to part them: ontodoc split {merge.paper.id} --source {merge.other.claim}")
    data = {"paper": merge.paper.id, "one": one, "other": other, "reason": merge.reason}
    return data, "\n  ".join([f"{merge.paper.id}: {merge.reason}", *lines])


def _source_count(count: "SourceCount") -> tuple[object, str]:
    return count, f"{count.records:7,} records {count.merged:7,} merged  {count.source}"


def _describe(suspect: "Suspect") -> str:
    record = suspect.paper.record
    if suspect.agent:
        count = f"{suspect.papers:,} papers, such as" if suspect.papers > 1 else "1 paper:"
        return f"{suspect.id}  {suspect.name} ({count} {record.title})"
    return f"{suspect.id}  {suspect.name} ({_details(record)})"


def _details(record: "Record") -> str:
    authors = ", ".join(author.name for author in record.authors[:3])
    return "; ".join(str(detail) for detail in (authors, record.venue, record.year, record.pages, record.doi) if detail)
