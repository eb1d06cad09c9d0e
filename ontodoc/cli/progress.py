"""The progress bar and the closing summary of commands that bring papers in."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from ontodoc.cli.common import say

if TYPE_CHECKING:
    from ontodoc.ingest.report import Outcome, Report


@contextmanager
def progress(total: int | None = None) -> Iterator[Callable[[str | None], None]]:
    """Call what this gives once per paper, with anything that should be said of it. Only a terminal gets a bar."""
    if not sys.stderr.isatty():
        yield lambda message: say(message) if message else None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=" papers", leave=False) as bar:

        def step(message: str | None) -> None:
            bar.update()
            if message:
                bar.write(message, sys.stderr)

        yield step


def remark(outcome: "Outcome") -> str | None:
    if outcome.status == "removed":
        return f"{outcome.source}: this paper was removed; 'ontodoc restore {outcome.paper}' brings it back"
    if outcome.untitled:
        return f"{outcome.source}: kept as the untitled draft {outcome.paper}, to be filled in ({outcome.untitled})"
    if outcome.warning:
        return f"{outcome.source}: only the header was read ({outcome.warning})"
    return outcome.error and f"{outcome.source}: {outcome.error}"


def conclude(report: "Report", papers: int) -> None:
    say(f"{str(report).capitalize()}. The library holds {papers:,} paper{'s' * (papers != 1)}.")
    if report.doubtful:
        why = ", ".join(f"{reason} ({count:,})" for reason, count in report.doubts.most_common())
        say(f"{report.doubtful:,} to check: {why}.")
    if report.failures:
        raise click.exceptions.Exit(1)
