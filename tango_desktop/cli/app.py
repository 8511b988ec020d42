"""The list of commands."""

from typing import Annotated

import typer

from tango_core import __version__
from tango_desktop.cli import (
    activity,
    ask,
    brief,
    connect,
    costs,
    doctor,
    exports,
    history,
    imports,
    links,
    orders,
    plan_settings,
    planning,
    purchases,
    report,
    serve,
    shops,
    status,
    tokens,
    tray,
    updates,
)
from tango_desktop.cli.options import ShopName
from tango_desktop.cli.streams import has_a_screen
from tango_desktop.display.terminal import say

app = typer.Typer(
    help="Exact answers about your online shop, for you and for Claude, Cursor or any MCP client. "
    "Without a command, it opens the dashboard.",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    shop: ShopName = None,
) -> None:
    if version:
        print(f"tango {__version__}")
        raise typer.Exit
    if context.invoked_subcommand:
        if shop:
            raise typer.BadParameter(f"Put --shop after `{context.invoked_subcommand}`.")
    elif has_a_screen():
        from tango_desktop.dashboard.app import run_dashboard

        run_dashboard(shop)
    else:
        status.status(shop)
        say("\n`tango connect` connects Claude or another client. `tango --help` lists every command.")


_ANSWERS, _DATA, _FACTS = "Get answers", "Bring data in and out", "Tell Tango more"
_CLIENTS, _SHOPS = "Connect Claude and other clients", "Look after your shops"

app.command(rich_help_panel=_ANSWERS)(brief.brief)
app.command(rich_help_panel=_ANSWERS)(report.report)
app.command(rich_help_panel=_ANSWERS)(planning.forecast)
app.command(rich_help_panel=_ANSWERS)(planning.plan)
app.command(rich_help_panel=_ANSWERS)(ask.ask)
app.add_typer(orders.orders, name="orders", rich_help_panel=_ANSWERS)

app.command("import", rich_help_panel=_DATA)(imports.import_)
app.command(rich_help_panel=_DATA)(links.link)
app.command(rich_help_panel=_DATA)(links.sync)
app.command(rich_help_panel=_DATA)(links.unlink)
app.command(rich_help_panel=_DATA)(status.status)
app.command(rich_help_panel=_DATA)(exports.export)

app.command(rich_help_panel=_FACTS)(costs.cost)
app.command(rich_help_panel=_FACTS)(updates.update)
app.add_typer(plan_settings.planning, name="planning", rich_help_panel=_FACTS)
app.add_typer(purchases.purchase, name="purchase", rich_help_panel=_FACTS)

app.command(rich_help_panel=_CLIENTS)(connect.connect)
app.command(rich_help_panel=_CLIENTS)(connect.disconnect)
app.command(rich_help_panel=_CLIENTS)(activity.activity)
app.command(rich_help_panel=_CLIENTS)(serve.serve)
app.command(rich_help_panel=_CLIENTS)(serve.call)
app.add_typer(tokens.token, name="token", rich_help_panel=_CLIENTS)

app.command(rich_help_panel=_SHOPS)(tray.tray)
app.command(rich_help_panel=_SHOPS)(doctor.doctor)
app.command(rich_help_panel=_SHOPS)(shops.demo)
app.command(rich_help_panel=_SHOPS)(history.undo)
app.command(rich_help_panel=_SHOPS)(history.backup)
app.command(rich_help_panel=_SHOPS)(history.restore)
app.add_typer(shops.shop, name="shop", rich_help_panel=_SHOPS)
