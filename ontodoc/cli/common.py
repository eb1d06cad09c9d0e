"""The command group, and the options and messages that commands share."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontodoc.errors import OntoDocError

if TYPE_CHECKING:
    from ontodoc.library import Library


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has left
        except (OntoDocError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="ontodoc")
def main() -> None:
    """Turn a pile of papers into a knowledge graph."""
    gc.set_threshold(50_000)  # batches hold many objects and few cycles: collecting often only costs time


library_option = click.option(
    "--library",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="ontodoc-library",
    envvar="ONTODOC_LIBRARY",
    show_envvar=True,
    help="The library's folder.",
)
format_option = click.option("--format", "format_", type=click.Choice(["text", "jsonl"]), default="text")
jobs_option = click.option("--jobs", type=click.IntRange(min=1), help="Processes to use.  [default: all cores]")


def open_library(folder: Path, *, create: bool = False, base: str | None = None) -> "Library":
    """Open a library until the command ends. Only commands that bring papers in should create one."""
    from ontodoc.library import Library

    return click.get_current_context().with_resource(Library(folder, create=create, base=base))


def say(message: str) -> None:
    """Tell the user something that is not a result."""
    click.echo(message, err=True)
