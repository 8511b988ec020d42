"""`tango token`."""

from typing import Annotated, Any

import typer

from tango_core.domain.text import counted
from tango_desktop.cli.options import AsJson
from tango_desktop.display.columns import Column
from tango_desktop.display.terminal import print_json, print_table, say, say_answer, warn

token = typer.Typer(help="Create, list and revoke the tokens that `tango serve --http` asks for.")
Name = Annotated[str, typer.Argument(help="Whose it is. The activity log and the journal show it.")]


@token.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_(as_json)


@token.command()
def create(
    name: Name,
    read_only: Annotated[bool, typer.Option("--read-only", help="It can change nothing.")] = False,
) -> None:
    """Print a new token, this once. Only its hash is kept."""
    from tango_desktop.http.tokens import create_token

    print(create_token(name, read_only), flush=True)
    kind = "read-only token" if read_only else "token"
    warn(f"Created the {kind} '{name}'. Copy it now: Tango cannot show it again.")


@token.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the tokens by name."""
    from tango_desktop.http.tokens import list_tokens

    listed = list_tokens()
    if as_json:
        print_json(listed)
    elif listed.tokens:
        columns: list[Column[Any]] = [
            Column("Name", "name"),
            Column("Access", lambda each: "read-only" if each.read_only else "read and write"),
            Column("Created", lambda each: each.created_at.astimezone().date()),
        ]
        say_answer(f"{counted(len(listed.tokens), 'token')} can use the server.")
        print_table(columns, listed.tokens)
    else:
        say("There are no tokens. `tango token create NAME` makes one.")


@token.command()
def revoke(name: Name) -> None:
    """Withdraw a token. A running server refuses its next request."""
    from tango_desktop.http.tokens import revoke_token

    revoke_token(name)
    say(f"Revoked '{name}'.")
