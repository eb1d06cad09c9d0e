"""`harvest`."""

from pathlib import Path
from typing import Any

import click

from ontodoc.cli.common import jobs_option, library_option, main, open_library, say
from ontodoc.cli.progress import conclude, progress, remark


@main.command()
@click.argument("url")
@library_option
@jobs_option
@click.option("--pdfs", is_flag=True, help="Download each paper's PDF too.")
@click.option("--limit", type=click.IntRange(min=1), help="Stop after this many papers; the next run goes on.")
@click.option(
    "--delay", type=click.FloatRange(0, 600), help="Seconds between requests.  [default: 1 for pages, 0 for OAI-PMH]"
)
@click.option("--full", is_flag=True, help="Start from the beginning, whatever earlier runs have done.")
@click.option("--set", metavar="SPEC", help="OAI-PMH: only this set.")
@click.option("--from", "from_", metavar="DATE", help="OAI-PMH: only records changed on or after this day.")
@click.option("--until", metavar="DATE", help="OAI-PMH: only records changed on or before this day.")
@click.option("--prefix", help="OAI-PMH: the Dublin Core format to ask for, such as qdc.  [default: oai_dc]")
def harvest(url: str, folder: Path, **options: Any) -> None:
    """Crawl a site's result pages, or an OAI-PMH endpoint.

    Run it again to resume after an interruption, or to fetch what is new.

    \b
    Examples:
      ontodoc harvest https://example.org/proceedings/2024 --pdfs --limit 50
      ontodoc harvest https://example.org/oai/request --set theses --from 2024-01-01
    """
    if not url.lower().startswith(("http://", "https://")):
        raise click.BadParameter("it must start with http:// or https://; 'ontodoc add' reads files", param_hint="URL")
    library = open_library(folder, create=True)
    with progress() as step:
        report = library.harvest(url, **options, on_outcome=lambda outcome: step(remark(outcome)), on_message=say)
    say("Reached the end." if report.complete else "Stopped before the end: run the same command again to go on.")
    conclude(report, library.count())
