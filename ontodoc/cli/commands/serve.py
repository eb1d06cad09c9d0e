"""`serve` and `users`."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ontodoc.cli.common import jobs_option, library_option, main, open_library, say


def _matching(pattern: str, example: str) -> Any:
    def check(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
        if text is not None and not re.fullmatch(pattern, text):
            raise click.BadParameter(f"give one such as {example}")
        return text

    return check


@main.command()
@library_option
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8070, help="0 takes any free one.")
@click.option("--public", is_flag=True, help="Let anyone read the confirmed records, without signing in.")
@click.option(
    "--url",
    callback=_matching(r"https?://[\w.:\[\]-]+(/[\w./~-]*)?", "https://library.example.org/"),
    help="The address that visitors use, behind a proxy or under a host name.",
)
@click.option("--name", default="OntoDoc", help="The library's name, on its pages and for harvesters.")
@click.option(
    "--admin-email",
    default="admin@localhost.invalid",
    callback=_matching(r"\S+@(\S+\.)+\S+", "librarian@example.org"),
    help="Whom harvesters may write to.",
)
@click.option("--query-seconds", type=click.FloatRange(0.1, 3600), default=30.0, help="When a SPARQL query is stopped.")
@click.option("--max-upload", type=click.IntRange(1, 500), default=100, metavar="MB", help="The largest upload.")
@jobs_option
def serve(folder: Path, host: str, port: int, max_upload: int, **settings: Any) -> None:
    """Serve the library: pages, SPARQL, OAI-PMH, a JSON API and GROBID's header API.

    The first start prints a one-time link that creates the first account.

    \b
    Example:
      ontodoc serve --public --name "Northmere Papers"
    """
    from ontodoc.web import server
    from ontodoc.web.site import Site, is_loopback

    with server.listen(host, port) as listener, suppress(KeyboardInterrupt):
        if not is_loopback(host) and not (settings["url"] or "").startswith("https:"):
            say("Warning: passwords cross the network in the clear unless a TLS proxy stands in front (see --url).")
        server.serve(Site(folder=folder, host=host, max_upload=max_upload * 10**6, **settings), listener, say)


@main.group(invoke_without_command=True)
@library_option
@click.pass_context
def users(context: click.Context, folder: Path) -> None:
    """Manage who may sign in, and their API tokens. Alone, lists the accounts.

    \b
    Example:
      ontodoc users add helena
      ontodoc users token helena --label "nightly harvest"
    """
    context.default_map = {name: {"folder": folder} for name in users.commands}  # --library may come before or after
    if context.invoked_subcommand is None:
        context.invoke(list_users, folder=folder)


@users.command("list")
@library_option
def list_users(folder: Path) -> None:
    """List the accounts and their tokens."""
    book = open_library(folder).users
    for name in book.names():
        click.echo(name)
        for token in book.tokens(name):
            click.echo(f"  token {token.id}  {token.created[:10]}  {token.label}".rstrip())
    if not book.names():
        say("There are no accounts: 'ontodoc users add NAME' creates one.")


@users.command("add")
@click.argument("name")
@library_option
def add_user(name: str, folder: Path) -> None:
    """Create an account. The password is asked for, or read from standard input."""
    say(f"Created the account {open_library(folder, create=True).users.add(name, _new_password())}")


@users.command("password")
@click.argument("name")
@library_option
def set_password(name: str, folder: Path) -> None:
    """Give an account a new password, and sign it out everywhere."""
    open_library(folder).users.set_password(name, _new_password())
    say(f"Changed the password of {name}")


@users.command("remove")
@click.argument("name")
@library_option
def remove_user(name: str, folder: Path) -> None:
    """Delete an account, with its sessions and tokens."""
    open_library(folder).users.remove(name)
    say(f"Removed the account {name}")


@users.command("token")
@click.argument("name")
@click.option("--label", default="", help="What the token is for.")
@library_option
def create_token(name: str, label: str, folder: Path) -> None:
    """Print a new API token. It is not shown again."""
    click.echo(open_library(folder).users.issue("token", name, label))


@users.command("revoke")
@click.argument("token_id", metavar="ID")
@library_option
def revoke_token(token_id: str, folder: Path) -> None:
    """End an API token, by the id that 'ontodoc users' shows."""
    open_library(folder).users.revoke(token_id)
    say(f"Revoked the token {token_id}")


def _new_password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
