"""`backup`."""

from pathlib import Path

import click

from ontodoc.cli.common import library_option, main, open_library, say


@main.command()
@click.argument("destination", type=click.Path(path_type=Path))
@library_option
def backup(destination: Path, folder: Path) -> None:
    """Copy the library, also while it is in use.

    The copy is a library itself. To restore it, move it to where the library was.

    \b
    Example:
      ontodoc backup backups/2027-01-02
    """
    open_library(folder).backup(destination)
    say(f"Copied the library to {destination}.")
