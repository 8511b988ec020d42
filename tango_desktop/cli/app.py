"""The list of commands."""

from typing import Annotated

import typer

from tango_core import __version__
from tango_desktop.cli import activity, connect, tray

app = typer.Typer(
    help="Exact answers about your online shop, for you and for Claude, Cursor or any MCP client.",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"tango {__version__}")
        raise typer.Exit


app.command()(connect.connect)
app.command()(connect.disconnect)
app.command()(activity.activity)
app.command()(tray.tray)
